# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: 2022_fa
language: fa
family: News retrieval
description: Topics of TREC NeuCLIR 2022 in Persian, against Persian news articles.
subsets:
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.04
      document_prompt: ''
      similarity: cosine
counts: {queries: 45, documents: 8882, positive_qrels: 1131}
positives_per_query: {mean: 25.133333, min: 1, median: 12.0, max: 100, multi_positive_queries: 42}
mean_chars: {query: 83.133333, document: 2818.756474}
profiles:
  bm25: {ndcg@10: 0.260034606, hit@10: 0.5777777778, recall@100: 0.5207780725}
  dense: {ndcg@10: 0.4915384041, hit@10: 0.9555555556, recall@100: 0.6896551724}
  reranking_hybrid: {ndcg@10: 0.413832853, hit@10: 0.8444444444, recall@100: 0.6489832007, safeguard_rows: 1, mean_candidates: 100.022222}
references:
- title: Overview of the TREC 2022 NeuCLIR Track
  url: https://arxiv.org/abs/2304.12367
  year: 2023
  paper: true
- title: NeuCLIR official site
  url: https://neuclir.github.io/
- title: mteb/NeuCLIR2022RetrievalHardNegatives
  url: https://huggingface.co/datasets/mteb/NeuCLIR2022RetrievalHardNegatives
