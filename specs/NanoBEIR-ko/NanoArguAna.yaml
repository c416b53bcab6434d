# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoArguAna
family: Argument retrieval
description: Whole debate arguments as queries, against their counterarguments, in Korean translation.
counts: {queries: 50, documents: 3635, positive_qrels: 50}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 619.4, document: 519.636314}
profiles:
  bm25: {ndcg@10: 0.3661247099, hit@10: 0.66, recall@100: 0.9}
  dense: {ndcg@10: 0.4082136768, hit@10: 0.68, recall@100: 0.94}
  reranking_hybrid: {ndcg@10: 0.4217399525, hit@10: 0.78, recall@100: 0.96, safeguard_rows: 2, mean_candidates: 100.04}
claims:
- {profile: reranking_hybrid, leads: ndcg@10}
- {profile: reranking_hybrid, leads: hit@10}
- {profile: reranking_hybrid, leads: recall@100}
- {profile: dense, leads: ndcg@10, over: [bm25]}
- {profile: dense, leads: recall@100, over: [bm25]}
prose:
  overview: >-
    The query is a paragraph that argues one side of a debate, and the target is the paragraph written to rebut it.
    Similarity alone is the wrong goal: the text most like the query may be on its own side. The task tests whether a
    model can match the point at issue while the stance is reversed.
  original_data: >-
    ArguAna pairs points from English debates with their counterpoints, and BEIR uses the pairs as a retrieval task.
    NanoBEIR samples it, and this edition translates the sample into Korean. The labels come from the English pairs,
    so a score reflects the translation as well as the retriever.
  data_profile: >-
    Unusually for search, a query is about as long as a document: {{ mean_chars.query }} characters against
    {{ mean_chars.document }}. Each makes several claims with supporting detail. A query length limit chosen for short
    questions will cut much of it, so check that setting first.
  profiles:
    bm25: >-
      A long query gives BM25 plenty of terms, and the rebuttal usually reaches its top 100. Those terms identify the
      debate, however, and do little to pick one reply within it.
    dense: >-
      The dense model improves on BM25 in both ordering and coverage, but modestly. Its recipe uses the same
      web-search prompt as every other task, which does not ask for a counterargument.
    reranking_hybrid: >-
      Fusion is best on every metric. Its hit@10 of {{ profiles.reranking_hybrid.hit }} against an nDCG@10 of
      {{ profiles.reranking_hybrid.ndcg }} means that the rebuttal is often on the first page but not at the top,
      which is the case a reranker is for.
  metrics: >-
    With {{ counts.queries }} queries, treat small gaps as noise. BEIR's evaluation drops a document that has the
    query's own id; the published Nano scores do not, so use the same rule when you compare.
  relevance: >-
    The positive disputes the query: it offers contrary evidence, denies a premise or weighs the consequences
    differently. Only the paired reply is labelled. A sound objection taken from elsewhere in the debate counts as a
    miss.
  failure_modes: >-
    Sort errors into three kinds: an argument for the same side, a rebuttal of another point in the same debate, and a
    passage that shares one example but is about something else. Translation can add a fourth, when the two halves of
    a pair render a key term differently.
  training_data: >-
    Paraphrase and duplicate-detection data pull agreeing texts together, which is the opposite of what is scored
    here. Pairs that disagree are the useful kind.
  improvements: >-
    Try an instruction that asks for a refutation, and let the encoder see the whole query. A cross-encoder can
    compare claim with counterclaim directly, and the hybrid lists leave it most of the positives to work with.
training:
  leakage_note: >-
    The English originals leak as much as the Korean text does. Leave out ArguAna, its BEIR and NanoBEIR copies, and
    their translations.
  useful_data:
  - Point and counterpoint pairs from other debates, in Korean or across languages
  - Korean stance-detection and argument-mining data
  - As hard negatives, same-side arguments and replies to other points of the same debate
references:
# The catalogue gives this address another title here, and this one for other ArguAna tasks.
- title: Retrieval of the Best Counterargument without Prior Topic Knowledge
  url: https://aclanthology.org/P18-1023/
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
