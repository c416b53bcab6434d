# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: miracl_th
family: Wikipedia retrieval
description: MIRACL's Thai fact questions against Thai Wikipedia passages, in a corpus built around hard negatives.
counts: {queries: 200, documents: 10000, positive_qrels: 343}
positives_per_query: {mean: 1.715, min: 1, median: 1.0, max: 7, multi_positive_queries: 86}
mean_chars: {query: 43.585, document: 471.8264}
profiles:
  bm25: {ndcg@10: 0.5999192065, hit@10: 0.88, recall@100: 0.9620991254}
  dense: {ndcg@10: 0.8076294118, hit@10: 0.95, recall@100: 0.9562682216}
  reranking_hybrid: {ndcg@10: 0.7250040672, hit@10: 0.935, recall@100: 0.9970845481, safeguard_rows: 1, mean_candidates: 100.005}
claims:
- {profile: dense, leads: ndcg@10}
- {profile: bm25, leads: recall@100, over: [dense]}
- {profile: reranking_hybrid, leads: recall@100}
prose:
  overview: >-
    Questions and passages are both in Thai. The difficulty is that the {{ counts.documents }} passages are not a
    random sample of Wikipedia: many were kept because a retriever mistook them for answers. The task shows well the
    difference between finding a positive and ranking it first.
  original_data: |-
    MIRACL is monolingual ad hoc search over Wikipedia in many languages, with questions written and passages judged
    by native speakers. The unit is the passage, so the right article is not enough.

    This task comes from MTEB's hard-negative edition, which shrinks the corpus to passages that retrievers rank
    highly. Its scores cannot be compared with those on the full MIRACL corpus.
  data_profile: >-
    Passages typically open with their article's title. Thai puts no spaces between words, so these lengths are best
    compared with other Thai tasks, and a lexical system sees only the words that its segmenter finds.
  profiles:
    bm25: >-
      On newmm tokens, BM25 gets more positives into its top 100 than the dense model does. Its weakness is order, as
      one would expect when the negatives share the question's names and nouns. That makes its lists a demanding input
      for a reranker, with much to gain.
    dense: >-
      The dense model ranks best, at {{ profiles.dense.ndcg }} to BM25's {{ profiles.bm25.ndcg }}, with slightly lower
      recall. Its advantage lies in choosing among plausible passages, not in reaching more of them.
    reranking_hybrid: >-
      The fused lists cover more positives than either source, so the two miss different ones. Their top 10 is worse
      than the dense model's, though. A reranker of these lists has earned its cost only when it passes
      {{ profiles.dense.ndcg }}, not the lists' own {{ profiles.reranking_hybrid.ndcg }}.
  metrics: >-
    Recall@100 hardly separates systems here; nDCG@10 does. Since {{ positives_per_query.multi_positive_share }} of
    the queries have several positives, up to {{ positives_per_query.max }}, a system can put a right passage first
    and still lose nDCG@10 by leaving out the others.
  relevance: >-
    Queries are brief factual questions, often about a named person, place or thing: what it is, when it happened, how
    many. A positive gives the fact. A passage on the same subject without it is a negative, and so is any passage
    that was never judged.
  failure_modes: >-
    Check first for the right article with the wrong passage, and for a neighbouring entity with a similar name.
    Lexical systems add errors of segmentation, where a name or loanword is cut differently in the question and the
    passage. Dense systems can match the subject and overlook the year or quantity that the question turns on.
  training_data: >-
    Keep Thai text as it is written. Normalisers that strip combining marks remove its vowels and tone marks, and
    years may follow either the Buddhist or the Common Era.
  improvements: >-
    A first stage has little recall left to win, so spend the effort on ordering: distil from a reranker, or train
    with negatives from the positive's article. For lexical search, try a segmenter dictionary with more proper names.
    When tuning fusion, watch nDCG@10 and recall@100 together, since they favour different profiles.
training:
  leakage_note: >-
    Keep MIRACL's Thai evaluation questions and their positives out of training data. Mr. TyDi shares sources with
    MIRACL, so audit it before use.
  useful_data:
  - MIRACL's Thai train split, less any overlap with this task
  - Thai open-domain questions paired with Wikipedia passages
  - As hard negatives, passages from the same article, or on related people, places and periods
references:
- title: 'Making a MIRACL: Multilingual Information Retrieval Across a Continuum of Languages'
  url: https://arxiv.org/abs/2210.09984
  year: 2022
  paper: true
- title: MIRACL project page
  url: http://miracl.ai/
- title: mteb/MIRACLRetrievalHardNegatives
  url: https://huggingface.co/datasets/mteb/MIRACLRetrievalHardNegatives
