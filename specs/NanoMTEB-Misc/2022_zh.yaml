# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: 2022_zh
language: zh
family: News retrieval
description: Topics of TREC NeuCLIR 2022 in Chinese, against Chinese news articles.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: jieba, normalize: false}
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.04
      document_prompt: ''
      similarity: cosine
counts: {queries: 47, documents: 10000, positive_qrels: 1643}
positives_per_query: {mean: 34.957447, min: 1, median: 18.0, max: 100, multi_positive_queries: 46}
mean_chars: {query: 24.0, document: 1107.6005}
profiles:
  bm25: {ndcg@10: 0.2930558446, hit@10: 0.7872340426, recall@100: 0.2958003652}
  dense: {ndcg@10: 0.510066473, hit@10: 0.914893617, recall@100: 0.6244674376}
  reranking_hybrid: {ndcg@10: 0.4071717401, hit@10: 0.8936170213, recall@100: 0.4917833232, safeguard_rows: 2, mean_candidates: 100.042553}
references:
- title: Overview of the TREC 2022 NeuCLIR Track
  url: https://arxiv.org/abs/2304.12367
  year: 2023
  paper: true
- title: NeuCLIR official site
  url: https://neuclir.github.io/
- title: mteb/NeuCLIR2022RetrievalHardNegatives
  url: https://huggingface.co/datasets/mteb/NeuCLIR2022RetrievalHardNegatives
