spec_version: 1
name: outside
# Measured. Never type a figure: `nanospec sync` writes them.
counts: {queries: 8, documents: 20, positive_qrels: 9}
positives_per_query: {mean: 1.125, min: 1, median: 1, max: 2, multi_positive_queries: 1}
mean_chars: {query: 27.88, document: 55.30}
profiles:
  bm25: {ndcg@10: 1.0000, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
# Of the content, whatever its file format and row order.
hashes:
  corpus: sha256:f30f972e8328b6bbb8ac0280793b258bc18b095e35dd032d633574a7222b8123
  queries: sha256:6e2fdacd833ccce6bb14760d24575cfe34ae8e1f576db7b7682ada310583c294
  qrels: sha256:fc80bb1b7474df74aab901c178f6fb7a5bdb06a9bdb64299c6a0b04ffb2ffc90
  bm25: sha256:00f9aa09d51d5418d9344d3716b1841adf5e9676096323cc50b5b07b259dd949
# Shown on the card. Any query with one of its positives will do.
examples:
- query_id: q01
  document_id: d01
  query: How should I water tomato plants?
  document: Water tomato plants deeply in the morning, so that the leaves dry before night.
- query_id: q04
  document_id: d06
  query: Why does my compost smell?
  document: A compost heap that smells is too wet; add straw and turn it.
- query_id: q07
  document_id: d09
  query: Which herbs attract bees?
  document: Bees visit lavender and thyme from June until autumn.
training: {evaluation_split: test}
# How the task was cut, and what was left out.
provenance:
  texts: model-written
  cut:
    source: outside
    format: beir
    max_queries: 8
    max_documents: 20
    dropped: {repeated_queries: 2, queries_over_limit: 4, non_positive_judgments: 7, documents_over_limit: 10}
    hashes:
      corpus: sha256:f30f972e8328b6bbb8ac0280793b258bc18b095e35dd032d633574a7222b8123
      queries: sha256:6e2fdacd833ccce6bb14760d24575cfe34ae8e1f576db7b7682ada310583c294
      qrels: sha256:fc80bb1b7474df74aab901c178f6fb7a5bdb06a9bdb64299c6a0b04ffb2ffc90

# Yours to write; remove the `# ` before a key to use it.
# family: Question answering
# description: What the queries ask and what the documents are, in a sentence or two.
# licence: The licence of the source
# references:
# - {title: The paper or page that the data comes from, url: 'https://example.org'}
