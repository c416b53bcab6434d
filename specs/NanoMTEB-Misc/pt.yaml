# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: pt
language: pt
family: Question answering
description: "EuroPIRQ in Portuguese: each question has one passage of a European Union document that answers it."
subsets:
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.02
      document_prompt: ''
      similarity: cosine
counts: {queries: 100, documents: 9517, positive_qrels: 100}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 149.75, document: 583.831565}
profiles:
  bm25: {ndcg@10: 0.9186487477, hit@10: 0.98, recall@100: 1.0}
  dense: {ndcg@10: 0.8622553921, hit@10: 0.93, recall@100: 0.96}
  reranking_hybrid: {ndcg@10: 0.8900774325, hit@10: 0.94, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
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
