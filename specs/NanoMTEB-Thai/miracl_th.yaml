# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 1
name: miracl_th
counts: {queries: 200, documents: 10000, positive_qrels: 343}
positives_per_query: {mean: 1.715, min: 1, median: 1.0, max: 7, multi_positive_queries: 86}
mean_chars: {query: 43.585, document: 471.8264}
profiles:
  bm25: {ndcg@10: 0.5999192065, hit@10: 0.88, recall@100: 0.9620991254}
  dense: {ndcg@10: 0.8076294118, hit@10: 0.95, recall@100: 0.9562682216}
  reranking_hybrid: {ndcg@10: 0.7250040672, hit@10: 0.935, recall@100: 0.9970845481, safeguard_rows: 1, mean_candidates: 100.005}
references:
- title: 'Making a MIRACL: Multilingual Information Retrieval Across a Continuum of Languages'
  url: https://arxiv.org/abs/2210.09984
  year: 2022
  paper: true
- title: MIRACL project page
  url: http://miracl.ai/
- title: mteb/MIRACLRetrievalHardNegatives
  url: https://huggingface.co/datasets/mteb/MIRACLRetrievalHardNegatives
