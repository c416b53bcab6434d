# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: ko_strategy_qa
family: Reasoning evidence retrieval
description: StrategyQA questions in Korean, against passages that supply the facts for their unstated reasoning steps.
counts: {queries: 200, documents: 9251, positive_qrels: 378}
positives_per_query: {mean: 1.89, min: 1, median: 2.0, max: 5, multi_positive_queries: 123}
mean_chars: {query: 22.43, document: 321.25954}
profiles:
  bm25: {ndcg@10: 0.4740232371, hit@10: 0.755, recall@100: 0.7804232804}
  dense: {ndcg@10: 0.7083755286, hit@10: 0.835, recall@100: 0.8412698413}
  reranking_hybrid: {ndcg@10: 0.6476104044, hit@10: 0.84, recall@100: 0.8703703704, safeguard_rows: 14, mean_candidates: 100.07}
claims:
- {profile: dense, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
training:
  original_train_split: available
  evaluation_split: dev
  multi_positive_training: multi_positive_objective
  leakage_note: >-
    The task is cut from the Ko-StrategyQA dev split, so train on none of that split's questions, labels or evidence
    passages.
  useful_data:
  - The Ko-StrategyQA train split, less any overlap with this task
  - StrategyQA's decomposition steps, each paired with its evidence
  - Evidence retrieval for Korean multi-hop questions
  - As hard negatives, passages on the same entity that serve another reasoning step
references:
- title: Did Aristotle Use a Laptop? A Question Answering Benchmark with Implicit Reasoning Strategies
  url: https://arxiv.org/abs/2101.02235
  year: 2021
  paper: true
- title: taeminlee/Ko-StrategyQA
  url: https://huggingface.co/datasets/taeminlee/Ko-StrategyQA
  year: 2025
