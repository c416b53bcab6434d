spec_version: 1
name: plain
counts: {queries: 4, documents: 16, positive_qrels: 8}
positives_per_query: {mean: 2, min: 2, median: 2, max: 2, multi_positive_queries: 4}
mean_chars: {query: 26.00, document: 146.75}
profiles:
  bm25: {ndcg@10: 0.6022, hit@10: 1.0000, recall@100: 0.7500, ceiling_ndcg@10: 0.8066}
hashes:
  corpus: sha256:20f99e1cec016e22386b09fbafea98561c828ec5838e05bb7fa1a5ba69dd7ba5
  queries: sha256:538ce771eab7279a02528d64165f96d3e04773a1e65d15f4191bfdb3c8ed2567
  qrels: sha256:c0e9312d3f142832e58f606b653f3b79f0c2710f267122c188254241a990572d
  bm25: sha256:fbf43af6b3b8434cfbffbd054cf84c753aded060dde13f115fce1b0f4a217a1f
