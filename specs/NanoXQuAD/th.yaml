# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: th
version: 2
language: th
family: Reading comprehension
description: Find the Thai paragraph that each Thai question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.th.json
      sha256: 5cdda11d0e1e075f7872abf4e6ae830388ce7f617964d542308e9ae4257e0f43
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
      tokenizer: newmm
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', pythainlp: '5.3.4'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 53.80, document: 736.76}
profiles:
  bm25: {ndcg@10: 0.9752, hit@10: 0.9950, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  dense: {ndcg@10: 0.7876, hit@10: 0.9200, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9098, hit@10: 0.9900, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: 56d9992fdc89441400fdb59c, document_id: 1e763e95d2ba7fbd65f4048f65ba7cd94834260e288fc62a0a46b40d87136fae}
- {query_id: 572651f9f1498d1400e8dbee, document_id: 2502fe989041afe21eb2b86f6dfadb63e6df7982d0943bdb5081323afa85923f}
- {query_id: 57273f27dd62a815002e9a0d, document_id: 41bc699160a1c4963fceddaf072cfd7a66d23512b1b815509a077995faef4a5d}
