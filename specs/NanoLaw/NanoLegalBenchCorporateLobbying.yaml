# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoLegalBenchCorporateLobbying
family: Legal retrieval
description: Match a short statement of a United States bill's purpose to that bill's summary.
counts: {queries: 200, documents: 319, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 179.67, document: 1157.213166}
profiles:
  bm25: {ndcg@10: 0.8955364489, hit@10: 0.98, recall@100: 1.0}
  dense: {ndcg@10: 0.9108104527, hit@10: 0.975, recall@100: 0.98}
  reranking_hybrid: {ndcg@10: 0.9068404209, hit@10: 0.97, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
training:
  original_train_split: available
  evaluation_split: legalbench_corporate_lobbying_retrieval
  multi_positive_training: single_positive
references:
- title: 'LegalBench: A Collaboratively Built Benchmark for Measuring Legal Reasoning in Large Language Models'
  url: https://arxiv.org/abs/2308.11462
  year: 2023
  doi: 10.48550/arXiv.2308.11462
  paper: true
- title: corporate_lobbying
  url: https://hazyresearch.stanford.edu/legalbench/tasks/corporate_lobbying.html
  year: 2023
- title: MTEB legalbench_corporate_lobbying
  url: https://huggingface.co/datasets/mteb/legalbench_corporate_lobbying
