# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoHotpotQA
family: Multi-hop retrieval
description: Questions that each need two Wikipedia paragraphs to answer, in Korean translation.
counts: {queries: 50, documents: 5090, positive_qrels: 100}
positives_per_query: {mean: 2.0, min: 2, median: 2.0, max: 2, multi_positive_queries: 50}
mean_chars: {query: 49.5, document: 197.131238}
profiles:
  bm25: {ndcg@10: 0.596571652, hit@10: 0.88, recall@100: 0.87}
  dense: {ndcg@10: 0.6269393581, hit@10: 0.84, recall@100: 0.84}
  reranking_hybrid: {ndcg@10: 0.6316393417, hit@10: 0.92, recall@100: 0.93, safeguard_rows: 2, mean_candidates: 100.04}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
- {profile: reranking_hybrid, leads: hit@10}
- {profile: reranking_hybrid, leads: recall@100}
- {profile: dense, leads: ndcg@10, over: [bm25]}
- {profile: bm25, leads: hit@10, over: [dense]}
- {profile: bm25, leads: recall@100, over: [dense]}
prose:
  overview: >-
    Each question rests on a pair of paragraphs, and the question often names the subject of only one. The task
    measures how much of such a chain a single search can collect, with no second query to follow the link.
  original_data: >-
    HotpotQA asks English questions that combine facts from two Wikipedia articles, either through a bridging entity
    or by comparing two entities, and marks the supporting facts. BEIR keeps the search step: the supporting
    paragraphs are the positives. This edition is NanoBEIR's sample, translated into Korean with the labels unchanged.
  data_profile: >-
    Documents are brief descriptions of one entity, so truncation is seldom a concern. Questions are dense with the
    names of people, films, teams and bands. In translation a name may be spelled in Hangul or left in Latin letters,
    which matters to any exact match.
  profiles:
    bm25: >-
      Rare names give BM25 a firm hold on at least one paragraph, and it beats the dense model on hit@10 and
      recall@100. It has no way to reach a paragraph that shares no terms with the question.
    dense: >-
      The dense model has a higher nDCG@10 than BM25, though it leaves more questions with no positive in the top 10.
      Where it succeeds, then, it ranks the evidence better; it also fails outright more often.
    reranking_hybrid: >-
      Fusion is best on every metric, and its recall@100 of {{ profiles.reranking_hybrid.recall }} is above both
      sources', so they miss different paragraphs. The safeguard adds a single positive, so it cannot complete a pair
      for a list that had neither.
  metrics: >-
    Hit@10 flatters a system here, because half of the evidence satisfies it. One positive at rank 1 with the other
    missing still earns about three fifths of a perfect nDCG@10. If the results feed a reader, also count the
    questions for which both paragraphs are retrieved.
  relevance: >-
    A typical question describes its target through another entity: the composer of a given writer's film, or the
    co-star of a given actor. Both paragraphs are equally relevant, although one may hold no part of the answer and
    the other few words of the question.
  failure_modes: >-
    Expect the named entity's paragraph near the top, followed by more pages like it in place of the second hop.
    Record for each miss whether the bridge or the answer paragraph was lost, and whether a name was spelled
    differently in the question and the document.
  training_data: >-
    Train with both paragraphs as positives. With only one labelled, negative mining is likely to pick the other, and
    teach the model to avoid the second hop.
  improvements: >-
    Keep a lexical signal for names. Beyond that, the second hop calls for context: search again with the first
    paragraph added to the query, or rerank paragraphs in pairs. Report such systems apart from single-pass ones.
training:
  leakage_note: >-
    The English originals leak as much as the Korean text does. Leave out HotpotQA, its BEIR and NanoBEIR copies, and
    translations of their questions and supporting paragraphs.
  useful_data:
  - Other multi-hop questions with all their evidence labelled, in Korean or across languages
  - Korean questions paired with Wikipedia paragraphs
  - As hard negatives, paragraphs that mention one of the entities and lead nowhere
references:
- title: 'HotpotQA: A Dataset for Diverse, Explainable Multi-hop Question Answering'
  url: https://arxiv.org/abs/1809.09600
  year: 2018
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
