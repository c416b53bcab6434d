# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: zh
version: 2
language: zh
family: Reading comprehension
description: Find the Chinese paragraph that each Chinese question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.zh.json
      sha256: 691d0b3359bc6b8faa8de931dfdfe21d50a65861ae348e32a0d1a0190b0c8835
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
      tokenizer: jieba
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', jieba: '0.42.1'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 18.04, document: 252.40}
profiles:
  bm25: {ndcg@10: 0.9627, hit@10: 0.9950, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.8423, hit@10: 0.9550, recall@100: 0.9950, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9447, hit@10: 0.9900, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: 56d9992fdc89441400fdb59c, document_id: 6020459854f204db605177b87310cc3969fe349e19578fc019a1141892aa970f}
- {query_id: 572651f9f1498d1400e8dbee, document_id: 61cf0ba07aa9bdb8af23d764932644185529f693e09e522fea8699eb6a8fd8c9}
- {query_id: 57273f27dd62a815002e9a0d, document_id: b9b7ad931ddfacbcbe15f939eff2c293bfb5c28ae2d9a6bbee556a19bc7aa8be}
