# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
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
