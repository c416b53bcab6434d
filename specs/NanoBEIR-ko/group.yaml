# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoBEIR-ko
collection: MNanoBEIR
language: ko
description: The NanoBEIR tasks, translated from English into Korean.
data: {hub: hakari-bench/NanoBEIR-ko}
recall: pooled
subsets:
  bm25:
    depth: 500
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: kiwi
      versions: {kiwipiepy: '0.23.1'}
      normalize: false
  dense:
    table: harrier_oss_v1_270m
    depth: 500
    recipe: {engine: dense, model: microsoft/harrier-oss-v1-270m, query_prompt_name: web_search_query, tolerance: 0.04, document_prompt: "", similarity: cosine}
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
totals: {tasks: 13, queries: 649, documents: 56723, positive_qrels: 5563}
profiles:
  bm25: {ndcg@10: 0.4498, hit@10: 0.7427, recall@100: 0.7367}
  dense: {ndcg@10: 0.5003, hit@10: 0.7904, recall@100: 0.7728}
  reranking_hybrid: {ndcg@10: 0.5047, hit@10: 0.8089, recall@100: 0.7985}
claims:
- {profile: reranking_hybrid, leads: recall@100}
- {profile: dense, leads: ndcg@10, over: [bm25]}
prose:
  interpretation: >-
    The texts are translations and the labels come from the English originals, so the group shows how retrieval
    carries over to Korean wording, not how it serves Korean topics. NanoMTEB-Korean complements it. Each task has few
    queries, so trust a pattern across tasks more than a gap in one.
provenance:
  texts: published
  credit: Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). The texts and relevance labels are the work of the sources listed for each task.
