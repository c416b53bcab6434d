# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoFinanceBench
family: Financial question answering
description: An analyst's question about a listed company, against the excerpts of filings that serve as evidence.
source:
  files:
    sample:
      url: https://raw.githubusercontent.com/patronus-ai/financebench/b1f6e7fd8d459cc110e5e5ef41629de93ae5c850/financebench_sample_150.csv
      sha256: be9619e268155cc4c0912fe82d4ccc1f52e66a1b1ec4da6650900e3c7ad94eb8
  pairs: {query: question, document: evidence_text}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "FinanceBench, by Islam et al., Patronus AI. Its repository states no licence; MTEB records MIT."
counts: {queries: 150, documents: 145, positive_qrels: 150}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 161.093333, document: 1676.958621}
profiles:
  bm25: {ndcg@10: 0.4267135855, hit@10: 0.6533333333, recall@100: 0.9466666667}
  dense: {ndcg@10: 0.7693544637, hit@10: 0.9533333333, recall@100: 0.9933333333}
  reranking_hybrid: {ndcg@10: 0.6613433505, hit@10: 0.9133333333, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
examples:
- {query_id: q8b725fd7615fe1a9, document_id: d76277198ce445114}
- {query_id: q04fa9523339a2fa1, document_id: d1b9d7bb511607d7a}
- {query_id: q1e9b37634e0484df, document_id: d392657c4d30ee64f}
references:
- title: 'FinanceBench: A New Benchmark for Financial Question Answering'
  url: https://arxiv.org/abs/2311.11944
  year: 2023
  paper: true
- title: virattt/financebench
  url: https://huggingface.co/datasets/virattt/financebench
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
