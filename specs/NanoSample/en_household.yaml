# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: en_household
family: Question answering
description: English questions about repairs, cooking and other household matters, each with one short answer.
counts: {queries: 30, documents: 120, positive_qrels: 30}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 40.83, document: 132.97}
profiles:
  bm25: {ndcg@10: 0.4544, hit@10: 0.5333, recall@100: 0.7000, ceiling_ndcg@10: 0.7000}
  dense: {ndcg@10: 0.6405, hit@10: 0.7667, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.5772, hit@10: 0.7000, recall@100: 0.8000, ceiling_ndcg@10: 0.8000, safeguard_rows: 6}
claims:
- {profile: dense, leads: ndcg@10}
prose:
  overview: >-
    Some queries describe a symptom in everyday words, and others name a rare term. The first kind gives term matching
    little to work with: BM25 scores {{ profiles.bm25.ndcg }} nDCG@10, and the dense model {{ profiles.dense.ndcg }}.
examples:
- query_id: q01
  document_id: d120
  query: my rice always ends up as a gluey lump
  document: Rinse rice until the water runs almost clear before cooking. Washing away the loose surface starch keeps the grains separate and fluffy.
- query_id: q02
  document_id: d111
  query: I reach the office with a brown stripe up the back of my jacket
  document: Full length mudguards catch the spray thrown up by the tyres on wet roads, keeping both the rider and the drivetrain much cleaner.
- query_id: q03
  document_id: d021
  query: PTFE tape direction
  document: Wrap PTFE tape clockwise around the male thread several times before screwing on a fitting. It helps tapered pipe joints tighten fully and seal.
