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
training:
  original_train_split: available
  evaluation_split: legal_summarization_retrieval
  multi_positive_training: allow_multiple_clauses_for_one_summary
references:
- title: Plain English Summarization of Contracts
  url: https://arxiv.org/abs/1906.00424
  year: 2019
  doi: 10.48550/arXiv.1906.00424
  paper: true
- title: legal_summarization
  url: https://github.com/lauramanor/legal_summarization
  year: 2019
- title: MTEB legal_summarization
  url: https://huggingface.co/datasets/mteb/legal_summarization
