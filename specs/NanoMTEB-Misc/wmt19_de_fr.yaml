# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: wmt19_de_fr
language: fr
document_language: de
family: Cross-lingual retrieval
description: Find the German translation of a French news sentence of WMT19, among near copies whose meaning differs.
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: french
      versions: {pystemmer: 3.0.0}
      normalize: false
counts: {queries: 200, documents: 7364, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 159.085, document: 147.491716}
profiles:
  bm25: {ndcg@10: 0.220381268, hit@10: 0.345, recall@100: 0.615}
  dense: {ndcg@10: 0.9151277631, hit@10: 0.965, recall@100: 0.965}
  reranking_hybrid: {ndcg@10: 0.5447341678, hit@10: 0.77, recall@100: 0.98, safeguard_rows: 4, mean_candidates: 100.02}
references:
- title: Cross-Lingual Semantic Discrimination for Building Better Multilingual Embeddings
  url: https://arxiv.org/abs/2502.08638
  year: 2025
  paper: true
- title: Andrianos/clsd_wmt19_21
  url: https://huggingface.co/datasets/Andrianos/clsd_wmt19_21
- title: MTEB retrieval task listing
  url: https://embeddings-benchmark.github.io/mteb/overview/available_tasks/retrieval/
