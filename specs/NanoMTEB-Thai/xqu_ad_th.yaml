# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: xqu_ad_th
family: Reading comprehension
description: >-
  SQuAD questions and paragraphs in XQuAD's Thai translation: find the paragraph that each question is about.
licence: CC BY-SA 4.0
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.th.json
      sha256: 5cdda11d0e1e075f7872abf4e6ae830388ce7f617964d542308e9ae4257e0f43
  pairs: {rows: "data[].paragraphs[].qas[]", query: question, document: context}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "XQuAD, by Artetxe, Ruder and Yogatama 2020 (CC BY-SA 4.0)."
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 54.18, document: 736.758333}
profiles:
  bm25: {ndcg@10: 0.9835412707, hit@10: 1.0, recall@100: 1.0}
  dense: {ndcg@10: 0.9458887562, hit@10: 0.98, recall@100: 0.995}
  reranking_hybrid: {ndcg@10: 0.9673905729, hit@10: 0.99, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: bm25, leads: ndcg@10}
examples:
- {query_id: qd436093e6d6d473b, document_id: d892ff742d499329d}
- {query_id: q9c7e3df07e9d2fff, document_id: d69bdec22228632ea}
- {query_id: qc2325d1ecbd58b0b, document_id: dddaae634f29ae199}
references:
- title: On the Cross-lingual Transferability of Monolingual Representations
  url: https://arxiv.org/abs/1910.11856
  year: 2019
  paper: true
- title: google-deepmind/xquad
  url: https://github.com/google-deepmind/xquad
- title: google/xquad
  url: https://huggingface.co/datasets/google/xquad
