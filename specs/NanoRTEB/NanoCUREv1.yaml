# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoCUREv1
family: Biomedical retrieval
description: Clinical questions against passages of medical articles, with many positives for each question.
counts: {queries: 182, documents: 10000, positive_qrels: 5163}
positives_per_query: {mean: 28.368132, min: 1, median: 20.0, max: 100, multi_positive_queries: 171}
mean_chars: {query: 77.159341, document: 603.9569}
profiles:
  bm25: {ndcg@10: 0.5101559863, hit@10: 0.9835164835, recall@100: 0.5326360643}
  dense: {ndcg@10: 0.5479419128, hit@10: 0.9615384615, recall@100: 0.5837691265}
  reranking_hybrid: {ndcg@10: 0.5688129717, hit@10: 0.989010989, recall@100: 0.6122409452, safeguard_rows: 1, mean_candidates: 100.005495}
references:
- title: 'CURE: A Dataset for Clinical Understanding & Retrieval Evaluation'
  url: https://arxiv.org/abs/2412.06954
  year: 2024
  paper: true
- title: CURE ACM proceedings record
  url: https://doi.org/10.1145/3711896.3737435
  year: 2025
- title: clinia/CUREv1
  url: https://huggingface.co/datasets/clinia/CUREv1
  year: 2025
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
