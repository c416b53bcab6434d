# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: en_science
family: Fact retrieval
description: English questions about nature and the body, most of which several short passages answer.
counts: {queries: 24, documents: 120, positive_qrels: 54}
positives_per_query: {mean: 2.25, min: 1, median: 2, max: 5, multi_positive_queries: 20}
mean_chars: {query: 41.88, document: 142.28}
profiles:
  bm25: {ndcg@10: 0.3645, hit@10: 0.4583, recall@100: 0.4074, ceiling_ndcg@10: 0.4696}
  dense: {ndcg@10: 0.8068, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.4705, hit@10: 0.7500, recall@100: 0.7963, ceiling_ndcg@10: 0.8791, safeguard_rows: 0}
hashes:
  corpus: sha256:96ca4ca5a41382661554405f0f7964ce09f1ba0d178f24d39274a09c62ef565e
  queries: sha256:5fb120ec4ccd81e98c3a79fba3d15e079a59d53fbd122f24281b9bbda47b5eec
  qrels: sha256:dd69a8ee5153e9105ad8668c370c321cb27842ffeb3ffe2f0e30ff34bd6a5f7c
  bm25: sha256:f7dcbbf4ac76a71c3e6a73b98c9e66207c7a6930dc4e44dad087402caa009db7
  dense: sha256:5b6d2d383b2339e32b60a44518c36e7c8edff2cad328e208f32861220c2b773b
  reranking_hybrid: sha256:885a02fed7bd4d7b054e26a560ddd217e2d112dedb23acb2a9e8617b17af3355
claims:
- {profile: dense, leads: ndcg@10}
prose:
  overview: >-
    This is the sample's multi-positive task: {{ positives_per_query.multi_positive_share }} of the queries have more
    than one positive, so pooled recall and per-query recall differ.
examples:
- query_id: q01
  document_id: d052
  query: health problems from a long stay on a space station
  document: Without the usual load on their skeletons, astronauts lose about one percent of the mineral in their weight-bearing bones for each month in orbit.
- query_id: q02
  document_id: d009
  query: what causes the northern lights
  document: Auroras glow when charged particles, guided by Earth's magnetic field, strike gases high above the polar regions. Oxygen gives the familiar green.
- query_id: q03
  document_id: d013
  query: zooxanthellae
  document: During marine heatwaves, stressed corals expel their zooxanthellae and turn white. Bleached colonies may starve unless the water cools within a few weeks.
