# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoChatDoctor
family: Answer retrieval
description: Pair a patient's account of their symptoms with the reply that a doctor gave.
counts: {queries: 200, documents: 5545, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 441.09, document: 605.122994}
profiles:
  bm25: {ndcg@10: 0.295161624, hit@10: 0.405, recall@100: 0.66}
  dense: {ndcg@10: 0.5532954386, hit@10: 0.655, recall@100: 0.815}
  reranking_hybrid: {ndcg@10: 0.4670569033, hit@10: 0.62, recall@100: 0.83, safeguard_rows: 34, mean_candidates: 100.17}
references:
- title: 'ChatDoctor: A Medical Chat Model Fine-Tuned on a Large Language Model Meta-AI (LLaMA) Using Medical Domain Knowledge'
  url: https://arxiv.org/abs/2303.14070
  year: 2023
  paper: true
- title: lavita/ChatDoctor-HealthCareMagic-100k
  url: https://huggingface.co/datasets/lavita/ChatDoctor-HealthCareMagic-100k
  year: 2023
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
