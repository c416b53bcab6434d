# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoMTEB-Thai
language: th
description: >-
  Tasks with Thai queries or documents: Wikipedia, FAQ, long-document and answer search, and Thai–English
  retrieval.
data: {hub: hakari-bench/NanoMTEB-Thai}
recall: pooled
subsets:
  bm25:
    depth: 500
    recipe: {engine: bm25s, variant: robertson, k1: 1.5, b: 0.75, tokenizer: newmm, versions: {pythainlp: 5.3.4}, normalize: false}
  dense:
    table: harrier_oss_v1_270m
    depth: 500
    recipe: {engine: dense, model: microsoft/harrier-oss-v1-270m, query_prompt_name: web_search_query, tolerance: 0.01, document_prompt: "", similarity: cosine}
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
totals: {tasks: 9, queries: 1800, documents: 48356, positive_qrels: 2077}
profiles:
  bm25: {ndcg@10: 0.5216, hit@10: 0.5906, recall@100: 0.6794}
  dense: {ndcg@10: 0.6978, hit@10: 0.7606, recall@100: 0.8292}
  reranking_hybrid: {ndcg@10: 0.5880, hit@10: 0.6639, recall@100: 0.8556}
claims:
- {profile: dense, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
prose:
  interpretation: >-
    The two cross-lingual tasks weigh heavily on the means. Question and passage are in different scripts there, so
    BM25 has almost nothing to match, and fusing it in pulls the dense model's
    {{ tasks.belebele_eng_latn_tha_thai.profiles.dense.ndcg }} down to
    {{ tasks.belebele_eng_latn_tha_thai.profiles.reranking_hybrid.ndcg }} for Thai questions. For a system that serves
    Thai alone, read the monolingual tasks apart.
provenance:
  texts: published
  credit: Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). The texts and relevance labels are the work of the sources listed for each task.
