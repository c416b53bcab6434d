# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoLeCaRDv2
language: zh
family: Legal retrieval
description: Find the Chinese criminal judgments that resemble a described case; each case has many.
subsets:
  bm25:
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: jieba, normalize: false}
counts: {queries: 159, documents: 3795, positive_qrels: 3896}
positives_per_query: {mean: 24.503145, min: 4, median: 28.0, max: 30, multi_positive_queries: 159}
mean_chars: {query: 4259.440252, document: 7231.823979}
profiles:
  bm25: {ndcg@10: 0.6527794286, hit@10: 0.9496855346, recall@100: 0.7523100616}
  dense: {ndcg@10: 0.6939641293, hit@10: 0.9559748428, recall@100: 0.8611396304}
  reranking_hybrid: {ndcg@10: 0.7225237853, hit@10: 0.9685534591, recall@100: 0.8619096509, safeguard_rows: 1, mean_candidates: 100.006289}
training:
  original_train_split: available
  evaluation_split: lecardv2_test
  multi_positive_training: preserve_large_positive_sets_per_query
references:
- title: 'LeCaRDv2: A Large-Scale Chinese Legal Case Retrieval Dataset'
  url: https://arxiv.org/abs/2310.17609
  year: 2023
  doi: 10.48550/arXiv.2310.17609
  paper: true
- title: THUIR LeCaRDv2
  url: https://github.com/THUIR/LeCaRDv2
  year: 2023
- title: MTEB LeCaRDv2
  url: https://huggingface.co/datasets/mteb/LeCaRDv2
