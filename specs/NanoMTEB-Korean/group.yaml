# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoMTEB-Korean
language: ko
description: >-
  Korean retrieval of report chunks, reasoning evidence, statute articles and Wikipedia passages.
data: {hub: hakari-bench/NanoMTEB-Korean}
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
    recipe: {engine: dense, model: microsoft/harrier-oss-v1-270m, query_prompt_name: web_search_query, tolerance: 0.01, document_prompt: "", similarity: cosine}
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
totals: {tasks: 5, queries: 914, documents: 24493, positive_qrels: 1400}
profiles:
  bm25: {ndcg@10: 0.6525, hit@10: 0.8359, recall@100: 0.9247}
  dense: {ndcg@10: 0.7481, hit@10: 0.8961, recall@100: 0.9377}
  reranking_hybrid: {ndcg@10: 0.7557, hit@10: 0.9114, recall@100: 0.9640}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
- {profile: reranking_hybrid, leads: hit@10}
- {profile: reranking_hybrid, leads: recall@100}
- {profile: dense, leads: ndcg@10, over: [bm25]}
prose:
  overview: >-
    The group is small enough to run on every checkpoint, and varied enough that lexical, dense and fused retrieval
    each win somewhere. Korean attaches particles and endings to words and is spaced inconsistently, so the tokenizer
    is part of any lexical result; the BM25 figures here use Kiwi's morphemes.
  measures: |-
    Relevance means something different in each task. In autorag and squad_kor_v1 the positive is the chunk or
    paragraph that answers a direct question. In miracl_ko it is any passage judged to answer it. In ko_strategy_qa it
    supplies a fact that the question needs but does not mention, and in lawir_ko it is the article of law that the
    query describes.

    Together they show whether a model can keep exact Korean names and terms while also bridging a change of wording.
  shape: >-
    Difficulty and corpus size are confounded. The two tasks that BM25 wins have {{ tasks.autorag.counts.documents }}
    and {{ tasks.squad_kor_v1.counts.documents }} documents, against {{ tasks.ko_strategy_qa.counts.documents }} in
    ko_strategy_qa and {{ tasks.miracl_ko.counts.documents }} in miracl_ko, so a top 100 covers a far larger part of
    them. Compare systems within a task, not scores across tasks.
  profiles:
    bm25: >-
      BM25 wins where a question is answered by one piece of text in a small corpus:
      {{ tasks.autorag.profiles.bm25.ndcg }} on autorag and {{ tasks.squad_kor_v1.profiles.bm25.ndcg }} on
      squad_kor_v1. On miracl_ko its recall@100 is {{ tasks.miracl_ko.profiles.bm25.recall }} but its nDCG@10 only
      {{ tasks.miracl_ko.profiles.bm25.ndcg }}: it finds the passages and orders them poorly.
    dense: >-
      The dense model gains where the positive need not repeat the query. On ko_strategy_qa it scores
      {{ tasks.ko_strategy_qa.profiles.dense.ndcg }} to BM25's {{ tasks.ko_strategy_qa.profiles.bm25.ndcg }}, and on
      lawir_ko {{ tasks.lawir_ko.profiles.dense.ndcg }} to {{ tasks.lawir_ko.profiles.bm25.ndcg }}. On autorag the
      order is reversed, {{ tasks.autorag.profiles.dense.ndcg }} to {{ tasks.autorag.profiles.bm25.ndcg }}, so check a
      dense-only system on that task first.
    reranking_hybrid: >-
      Fusion has the best mean because it avoids each source's worst case, not because it usually wins. Where one
      source is much the stronger, the other dilutes its top 10. Its coverage makes it the natural input for a
      reranker.
  interpretation: >-
    Read the tasks in pairs. Autorag and squad_kor_v1 show whether exact terms survive; ko_strategy_qa and lawir_ko
    show whether meaning is matched; miracl_ko rewards both. A model can raise the group's mean by trading one pair
    for the other, so report all the tasks. Autorag has {{ tasks.autorag.counts.queries }} of the {{ totals.queries }}
    queries, and so the least weight in that mean.
  training: |-
    Each task is cut from a public dev or test split, and Korean Wikipedia lies behind more than one. Filter a
    training mix by the text of queries and positives, not by data set name alone. Each card lists training data that
    suits its task.

    For ko_strategy_qa and miracl_ko, use a loss that accepts several positives, or the unused ones may be sampled as
    negatives. Mine negatives close to the positive: its own report, law or article. Synthetic Korean should keep
    natural particles and spacing, and exact numbers, dates and article numbers.
provenance:
  texts: published
  credit: Figures from HAKARI-Bench by Yuichi Tateno (MIT licence). The texts and relevance labels are the work of the sources listed for each task.
