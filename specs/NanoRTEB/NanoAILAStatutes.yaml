# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoAILAStatutes
family: Legal retrieval
description: Given the facts of an Indian legal dispute, find the provisions of law that apply to it.
subsets:
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.04
      document_prompt: ''
      similarity: cosine
counts: {queries: 50, documents: 82, positive_qrels: 217}
positives_per_query: {mean: 4.34, min: 2, median: 4.5, max: 5, multi_positive_queries: 50}
mean_chars: {query: 3038.42, document: 1972.634146}
profiles:
  bm25: {ndcg@10: 0.2069728808, hit@10: 0.66, recall@100: 1.0}
  dense: {ndcg@10: 0.2710663066, hit@10: 0.76, recall@100: 1.0}
  reranking_hybrid: {ndcg@10: 0.2563930595, hit@10: 0.74, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 82.0}
references:
- title: 'Overview of the FIRE 2019 AILA Track: Artificial Intelligence for Legal Assistance'
  url: https://ceur-ws.org/Vol-2517/T1-1.pdf
  year: 2019
  paper: true
- title: AILA 2019 Precedent & Statute Retrieval Task
  url: https://doi.org/10.5281/zenodo.4063986
  year: 2020
- title: 'Introducing RTEB: A New Standard for Retrieval Evaluation'
  url: https://huggingface.co/blog/rteb
  year: 2025
- title: Source task dataset
  url: https://huggingface.co/datasets/mteb/AILA_statutes
