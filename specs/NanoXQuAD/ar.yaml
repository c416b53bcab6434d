# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: ar
language: ar
family: Reading comprehension
description: Find the Arabic paragraph that each Arabic question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.ar.json
      sha256: abdabd7afed5c635d99cca0f3f0d0c9d9ed0bc77451e963c2e4e0638c29e486d
  pairs: {rows: "data[].paragraphs[].qas[]", query: question, document: context}
  credit: XQuAD, by Artetxe, Ruder and Yogatama 2020 (CC BY-SA 4.0).
  cut: {select: first, fill: first, repeated_queries: drop, negatives: drop}
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: lucene
      k1: 1.5
      b: 0.75
      tokenizer: unicode
      stemmer: arabic
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', regex: '2026.12.23', pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 50.99, document: 683.47}
profiles:
  bm25: {ndcg@10: 0.9358, hit@10: 0.9850, recall@100: 0.9950, ceiling_ndcg@10: 0.9950}
  dense: {ndcg@10: 0.7631, hit@10: 0.8950, recall@100: 0.9850, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.8962, hit@10: 0.9750, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
claims:
- {profile: bm25, leads: ndcg@10}
- {profile: reranking_hybrid, leads: recall@100}
prose:
  overview: >-
    A small, quick check of an Arabic pipeline. The group's other tasks have the same questions and paragraphs in other
    languages, so a score that drops here and not there points to the handling of Arabic, and not to the subject.
  original_data: >-
    XQuAD tests reading comprehension across languages. Its questions were written in English, for SQuAD, by people who
    had the paragraph in view, and both were then translated. So questions borrow the paragraph's words more than real
    searches do, and the topics are those of the English Wikipedia.
  profiles:
    bm25: >-
      Borrowed words suit term matching. Arabic joins articles, conjunctions and pronouns to the word, which is why the
      recipe stems.
    dense: >-
      The model is a small one, trained on paraphrases. Take its score as a baseline, and not as the limit of dense
      retrieval.
    reranking_hybrid: >-
      Fusion gives both lists the same weight, so the weaker one costs it places at the top, and adds positives further
      down.
  relevance: >-
    Questions ask for a short fact. Only the paragraph that a question was written from is labelled; the other
    paragraphs of its article are negatives.
examples:
- {query_id: qdc803dc6a58c0472, document_id: db7b799d517ab4082}
- {query_id: qf3a3d759a8193d74, document_id: d3b7b324662446bed}
- {query_id: q50348e178f886be9, document_id: db8516876f6f099da}
