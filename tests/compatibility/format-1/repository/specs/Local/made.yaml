spec_version: 1
name: made
# Where the data comes from. After a change, run `nanospec build`, then `nanospec sync`.
source:
  files:
    data: {path: ../../raw/pairs.csv, sha256: 71b2efb031c814a850b50f3897ac8c70459fdd6acfdf9daa4e1a9591b5b88d37}
  pairs: {query: question, document: answer}
  cut: {max_queries: 8, max_documents: 12}
# Measured. Never type a figure: `nanospec sync` writes them.
counts: {queries: 8, documents: 12, positive_qrels: 8}
positives_per_query: {mean: 1, min: 1, median: 1, max: 1, multi_positive_queries: 0}
mean_chars: {query: 27.88, document: 57.42}
profiles:
  bm25: {ndcg@10: 0.9077, hit@10: 1.0000, recall@100: 1.0000, ceiling_ndcg@10: 1.0000}
# Of the content, whatever its file format and row order.
hashes:
  corpus: sha256:203d3ecc586d32c3706f3d500e375c10009d06db9e60391f65c3947b3e2b5007
  queries: sha256:938e0aa3f8c58260612c6b717ac5603c6b9b579a8de0fa02714a64b307b6f805
  qrels: sha256:2600b6527e5a866ff59f9c35095c5f5bbd97aaad1b08f7703701760966a547ef
  bm25: sha256:ae2c8df886d9004737bdc069c6b6cec0ca84043f0007b07accfee59ad9d7b59d
# Shown on the card. Any query with one of its positives will do.
examples:
- query_id: q8e9aa0518dae4aea
  document_id: d84674aba19cd85d8
  query: How should I water tomato plants?
  document: Water tomato plants deeply in the morning, so that the leaves dry before night.
- query_id: qfa30c3e7966f7a80
  document_id: d0dbf6b1e8c8acfe6
  query: Why does my compost smell?
  document: A compost heap that smells is too wet; add straw and turn it.
- query_id: q8a3e6d27adee6a8e
  document_id: d05c14a764a816aa0
  query: Which herbs attract bees?
  document: Bees visit lavender and thyme from June until autumn.
# How the task was cut, and what was left out.
provenance:
  texts: model-written
  cut:
    source: pairs.csv
    format: pairs
    max_queries: 8
    max_documents: 12
    dropped: {queries_over_limit: 4, repeated_queries: 2, documents_over_limit: 2}
    hashes:
      corpus: sha256:203d3ecc586d32c3706f3d500e375c10009d06db9e60391f65c3947b3e2b5007
      queries: sha256:938e0aa3f8c58260612c6b717ac5603c6b9b579a8de0fa02714a64b307b6f805
      qrels: sha256:2600b6527e5a866ff59f9c35095c5f5bbd97aaad1b08f7703701760966a547ef

# Yours to write; remove the `# ` before a key to use it.
# family: Question answering
# description: What the queries ask and what the documents are, in a sentence or two.
# licence: The licence of the source
# references:
# - {title: The paper or page that the data comes from, url: 'https://example.org'}
