# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: fi
language: fi
family: Question answering
description: "EuroPIRQ in Finnish: each question has one passage of a European Union document that answers it."
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: finnish
      versions: {pystemmer: '3.0.0'}
      normalize: false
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
mean_chars: {query: 146.53, document: 594.549246}
profiles:
  bm25: {ndcg@10: 0.9092424262, hit@10: 0.95, recall@100: 0.99}
  dense: {ndcg@10: 0.854231334, hit@10: 0.92, recall@100: 0.93}
  reranking_hybrid: {ndcg@10: 0.8813107303, hit@10: 0.93, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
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
