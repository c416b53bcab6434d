# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoNFCorpus
version: 2
family: Biomedical retrieval
description: >-
  Short health and nutrition queries against medical abstracts, in Korean translation, with up to
  {{ positives_per_query.max }} positives each.
recall: per_query  # as published for this task alone
counts: {queries: 50, documents: 2953, positive_qrels: 2518}
positives_per_query: {mean: 50.36, min: 1, median: 23.5, max: 463, multi_positive_queries: 47}
mean_chars: {query: 10.82, document: 752.670166}
profiles:
  bm25: {ndcg@10: 0.27191159911512036, hit@10: 0.62, recall@100: 0.1744638467802311}
  dense: {ndcg@10: 0.2514797539527375, hit@10: 0.68, recall@100: 0.20075794670983677}
  reranking_hybrid: {ndcg@10: 0.27454467811968114, hit@10: 0.64, recall@100: 0.23381299050070023, safeguard_rows: 9, mean_candidates: 100.18}
claims:
- {profile: bm25, leads: ndcg@10, over: [dense]}
references:
- title: 'NFCorpus: A Full-Text Learning to Rank Dataset for Medical Information Retrieval'
  url: https://www.cl.uni-heidelberg.de/~riezler/publications/papers/ECIR2016.pdf
  year: 2016
  paper: true
- title: 'BEIR: A Heterogeneous Benchmark for Zero-shot Evaluation of Information Retrieval Models'
  url: https://arxiv.org/abs/2104.08663
  year: 2021
  paper: true
- title: 'MMTEB: Massive Multilingual Text Embedding Benchmark'
  url: https://arxiv.org/abs/2502.13595
  year: 2025
  paper: true
- title: 'NanoBEIR: Smaller BEIR dataset subsets'
  url: https://huggingface.co/collections/zeta-alpha-ai/nanobeir
  year: 2024
