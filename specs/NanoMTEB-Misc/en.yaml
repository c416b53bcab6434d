# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: en
language: en
family: Question answering
description: "EuroPIRQ in English: each question has one passage of a European Union document that answers it."
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: english, normalize: false}
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.02
      document_prompt: ''
      similarity: cosine
counts: {queries: 100, documents: 9422, positive_qrels: 100}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 140.43, document: 550.086818}
profiles:
  bm25: {ndcg@10: 0.9414178571, hit@10: 0.97, recall@100: 1.0}
  dense: {ndcg@10: 0.9254743803, hit@10: 0.96, recall@100: 0.99}
  reranking_hybrid: {ndcg@10: 0.9438077136, hit@10: 0.98, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
references:
- title: EuroPIRQ-retrieval
  url: https://huggingface.co/datasets/eherra/EuroPIRQ-retrieval
  year: 2025
- title: 'MMTEB: Massive Multilingual Text Embedding Benchmark'
  url: https://arxiv.org/abs/2502.13595
  year: 2025
  paper: true
- title: 'MTEB: Massive Text Embedding Benchmark'
  url: https://arxiv.org/abs/2210.07316
  year: 2022
  paper: true
