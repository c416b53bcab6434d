# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: mkqa_th
family: Answer retrieval
description: >-
  MKQA's open-domain questions in Thai, against bare answers of {{ mean_chars.document }} characters on average, with
  no passage around them.
counts: {queries: 200, documents: 6652, positive_qrels: 300}
positives_per_query: {mean: 1.5, min: 1, median: 1.0, max: 6, multi_positive_queries: 49}
mean_chars: {query: 40.205, document: 13.403939}
profiles:
  bm25: {ndcg@10: 0.0181743733, hit@10: 0.045, recall@100: 0.0566666667}
  dense: {ndcg@10: 0.0359432439, hit@10: 0.075, recall@100: 0.1433333333}
  reranking_hybrid: {ndcg@10: 0.0272070309, hit@10: 0.055, recall@100: 0.1266666667, safeguard_rows: 168, mean_candidates: 100.84}
claims:
- {profile: dense, leads: ndcg@10}
references:
- title: 'MKQA: A Linguistically Diverse Benchmark for Multilingual Open Domain Question Answering'
  url: https://arxiv.org/abs/2007.15207
  year: 2020
  paper: true
- title: apple/ml-mkqa
  url: https://github.com/apple/ml-mkqa
  year: 2020
- title: mteb/MKQARetrieval
  url: https://huggingface.co/datasets/mteb/MKQARetrieval
