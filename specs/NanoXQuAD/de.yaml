# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: de
version: 2
language: de
family: Reading comprehension
description: Find the German paragraph that each German question was asked about.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.de.json
      sha256: 990b5d746746ed65ed4702ea5f35f99ffa4e2f1c390c07d003642acd937916f9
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
      stemmer: german
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', regex: '2026.12.23', pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 67.56, document: 894.07}
profiles:
  bm25: {ndcg@10: 0.9419, hit@10: 0.9900, recall@100: 0.9950, ceiling_ndcg@10: 0.9950}
  dense: {ndcg@10: 0.8207, hit@10: 0.9400, recall@100: 0.9900, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.9112, hit@10: 0.9750, recall@100: 1.0000, ceiling_ndcg@10: 1.0000, safeguard_rows: 0}
examples:
- {query_id: 56d9992fdc89441400fdb59c, document_id: 42175e289496779a38dffdbaa0f85bffb8a6d52e9d03e26d36b0f5824b98c094}
- {query_id: 572651f9f1498d1400e8dbee, document_id: 39dbd54c0e958ce704ef709d2fe07e4e80066f9c83ed02251b6986d1ca922a00}
- {query_id: 57273f27dd62a815002e9a0d, document_id: 383ac968b77e37a1734da1777767e5005829e01e4ff9f036199f9b5b16e5c730}
