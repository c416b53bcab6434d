# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: ar
version: 2
language: ar
family: Reading comprehension
description: Find the Arabic paragraph that each Arabic question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.ar.json
      sha256: abdabd7afed5c635d99cca0f3f0d0c9d9ed0bc77451e963c2e4e0638c29e486d
  queries: {rows: "data[].paragraphs[].qas[]", id: id, text: question}
  corpus: {rows: "data[].paragraphs[]", id: "{{ context | sha256 }}", text: context}
  qrels: {rows: "data[].paragraphs[].qas[]", query: id, document: "{{ context | sha256 }}"}
  credit: XQuAD, by Artetxe, Ruder and Yogatama 2020 (CC BY-SA 4.0).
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
mean_chars: {query: 51.24, document: 683.47}
profiles:
  bm25: {ndcg@10: 0.9471, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.7303, hit@10: 0.8800, recall@100: 0.9950, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.8899, hit@10: 0.9800, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
claims:
- {profile: bm25, leads: ndcg@10}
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
      Fusion gives both lists the same weight, so the weaker one costs it places at the top.
  relevance: >-
    Questions ask for a short fact. Only the paragraph that a question was written from is labelled; the other
    paragraphs of its article are negatives.
examples:
- {query_id: 56d9992fdc89441400fdb59c, document_id: cb332a84aab1eeedac5448f38be675ea4d7c73538b7efa98292a43826d6b742f}
- {query_id: 572651f9f1498d1400e8dbee, document_id: 4ee4193cdc682034f5d7fb7a76d0ab77f7cc09b0b6e6a5f66310baf40e6df584}
- {query_id: 57273f27dd62a815002e9a0d, document_id: f42765d1c2c2627310aafd12ad237e1047fab0c97c613dbc99e1f6a5e2384ca6}
