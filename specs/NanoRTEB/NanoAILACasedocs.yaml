# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoAILACasedocs
family: Legal retrieval
description: Given the facts of an Indian legal dispute, find the Supreme Court judgments that bear on it.
subsets:
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.04
      document_prompt: ''
      similarity: cosine
counts: {queries: 50, documents: 186, positive_qrels: 195}
positives_per_query: {mean: 3.9, min: 1, median: 3.0, max: 22, multi_positive_queries: 40}
mean_chars: {query: 3038.42, document: 26947.344086}
profiles:
  bm25: {ndcg@10: 0.2805077475, hit@10: 0.62, recall@100: 0.9128205128}
  dense: {ndcg@10: 0.4003439103, hit@10: 0.68, recall@100: 0.9025641026}
  reranking_hybrid: {ndcg@10: 0.3667246366, hit@10: 0.7, recall@100: 0.9435897436, safeguard_rows: 2, mean_candidates: 100.04}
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
  url: https://huggingface.co/datasets/mteb/AILA_casedocs
