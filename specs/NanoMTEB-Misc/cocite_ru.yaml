# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: cocite_ru
language: ru
family: Citation prediction
description: From a Russian paper's title and abstract, find the papers that others cite together with it.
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
mean_chars: {query: 961.8, document: 908.8846}
profiles:
  bm25: {ndcg@10: 0.3920323427, hit@10: 0.73, recall@100: 0.596}
  dense: {ndcg@10: 0.4249331349, hit@10: 0.755, recall@100: 0.662}
  reranking_hybrid: {ndcg@10: 0.4346494972, hit@10: 0.755, recall@100: 0.681, safeguard_rows: 18, mean_candidates: 100.09}
references:
- title: 'RuSciBench: Open Benchmark for Russian and English Scientific Document Representations'
  url: https://doi.org/10.1134/S1064562424602191
  year: 2024
  paper: true
- title: mlsa-iai-msu-lab/ru_sci_bench_cocite_retrieval
  url: https://huggingface.co/datasets/mlsa-iai-msu-lab/ru_sci_bench_cocite_retrieval
- title: ru_sci_bench_mteb
  url: https://github.com/mlsa-iai-msu-lab/ru_sci_bench_mteb
