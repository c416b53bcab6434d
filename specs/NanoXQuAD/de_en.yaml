# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: de_en
language: de
document_language: en
family: Cross-lingual retrieval
description: Find the English paragraph that each German question was asked about.
source:
  files:
    de:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.de.json
      sha256: 990b5d746746ed65ed4702ea5f35f99ffa4e2f1c390c07d003642acd937916f9
    en:
      url: https://raw.githubusercontent.com/google-deepmind/xquad/7d30520c717524000f0d9d2f9c10a069acd9d285/xquad.en.json
      sha256: e4c57d1c9143aaa1c5d265ba5987a65f4e69528d2a98f29d6e75019b10344f29
  queries: {from: de, rows: "data[].paragraphs[].qas[]", id: id, text: question}
  corpus: {from: en, rows: "data[].paragraphs[]", id: "{{ context | sha256 }}", text: context}
  qrels: {from: en, rows: "data[].paragraphs[].qas[]", query: id, document: "{{ context | sha256 }}"}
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
      stemmer: german
      padded: false
      ties: corpus
      versions: {bm25s: '0.3.17', regex: '2026.12.23', pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 240, positive_qrels: 200}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 66.34, document: 784.83}
profiles:
  bm25: {ndcg@10: 0.6409, hit@10: 0.7350, recall@100: 0.7900, ceiling_ndcg@10: 0.8100}
  dense: {ndcg@10: 0.8992, hit@10: 0.9750, recall@100: 0.9950, ceiling_ndcg@10: 1.0000}
  reranking_hybrid: {ndcg@10: 0.7689, hit@10: 0.8800, recall@100: 0.9850, ceiling_ndcg@10: 0.9850, safeguard_rows: 3}
examples:
- {query_id: 56bec6ac3aeaaa14008c93fd, document_id: b53b1369c571e16dc279846b808f7f1d234ccef33014e83f5dbe3deae2552728}
- {query_id: 56e77da237bdd419002c403b, document_id: 9124277b2b676eb30afcbeedb6d7fd29d0f74c66b6b17bc5c8e5d923d21e4a7c}
- {query_id: 56de49564396321400ee277a, document_id: c6c943ad8d937131ec164bb4c6bdeb900da7261119bc84eb598b8d715c378b1d}
