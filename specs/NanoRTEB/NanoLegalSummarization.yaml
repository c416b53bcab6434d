# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoLegalSummarization
family: Legal retrieval
description: From a plain-English summary, find the contract clauses that it restates.
counts: {queries: 200, documents: 438, positive_qrels: 345}
positives_per_query: {mean: 1.725, min: 1, median: 1.0, max: 11, multi_positive_queries: 56}
mean_chars: {query: 103.055, document: 606.164384}
profiles:
  bm25: {ndcg@10: 0.5677698872, hit@10: 0.78, recall@100: 0.8666666667}
  dense: {ndcg@10: 0.5860840426, hit@10: 0.785, recall@100: 0.915942029}
  reranking_hybrid: {ndcg@10: 0.6084523186, hit@10: 0.81, recall@100: 0.9246376812, safeguard_rows: 13, mean_candidates: 100.065}
references:
- title: Plain English Summarization of Contracts
  url: https://aclanthology.org/W19-2201/
  year: 2019
  paper: true
- title: mteb/legal_summarization
  url: https://huggingface.co/datasets/mteb/legal_summarization
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
