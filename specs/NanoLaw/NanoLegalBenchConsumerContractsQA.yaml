# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoLegalBenchConsumerContractsQA
family: Legal retrieval
description: A consumer asks about an online service, and the part of its terms that answers must be found.
counts: {queries: 200, documents: 153, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 97.225, document: 2743.326797}
profiles:
  bm25: {ndcg@10: 0.7556034564, hit@10: 0.91, recall@100: 0.99}
  dense: {ndcg@10: 0.7785067551, hit@10: 0.905, recall@100: 0.965}
  reranking_hybrid: {ndcg@10: 0.8054319527, hit@10: 0.935, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
training:
  original_train_split: available
  evaluation_split: legalbench_consumer_contracts_qa
  multi_positive_training: single_positive
references:
- title: 'LegalBench: A Collaboratively Built Benchmark for Measuring Legal Reasoning in Large Language Models'
  url: https://arxiv.org/abs/2308.11462
  year: 2023
  doi: 10.48550/arXiv.2308.11462
  paper: true
- title: consumer_contracts_qa
  url: https://hazyresearch.stanford.edu/legalbench/tasks/consumer_contracts_qa.html
  year: 2023
- title: Predicting Consumer Contracts
  url: https://papers.ssrn.com/sol3/papers.cfm?abstract_id=3844988
  year: 2022
- title: MTEB legalbench_consumer_contracts_qa
  url: https://huggingface.co/datasets/mteb/legalbench_consumer_contracts_qa
