# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: cite_ru
language: ru
family: Citation prediction
description: From a Russian paper's title and abstract, find the papers that a citation links it to.
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: russian
      versions: {pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 10000, positive_qrels: 1000}
positives_per_query: {mean: 5.0, min: 5, median: 5.0, max: 5, multi_positive_queries: 200}
mean_chars: {query: 1399.06, document: 926.864}
profiles:
  bm25: {ndcg@10: 0.5566434597, hit@10: 0.895, recall@100: 0.784}
  dense: {ndcg@10: 0.6181543485, hit@10: 0.935, recall@100: 0.826}
  reranking_hybrid: {ndcg@10: 0.6133874043, hit@10: 0.92, recall@100: 0.84, safeguard_rows: 3, mean_candidates: 100.015}
references:
- title: 'RuSciBench: Open Benchmark for Russian and English Scientific Document Representations'
  url: https://doi.org/10.1134/S1064562424602191
  year: 2024
  paper: true
- title: mlsa-iai-msu-lab/ru_sci_bench_cite_retrieval
  url: https://huggingface.co/datasets/mlsa-iai-msu-lab/ru_sci_bench_cite_retrieval
- title: ru_sci_bench_mteb
  url: https://github.com/mlsa-iai-msu-lab/ru_sci_bench_mteb
