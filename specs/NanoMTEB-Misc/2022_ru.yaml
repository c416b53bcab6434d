# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: 2022_ru
language: ru
family: News retrieval
description: Topics of TREC NeuCLIR 2022 in Russian, against Russian news articles.
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: russian
      versions: {pystemmer: '3.0.0'}
      normalize: false
  dense:
    recipe:
      engine: dense
      model: microsoft/harrier-oss-v1-270m
      query_prompt_name: web_search_query
      tolerance: 0.05
      document_prompt: ''
      similarity: cosine
counts: {queries: 44, documents: 8722, positive_qrels: 1664}
positives_per_query: {mean: 37.818182, min: 1, median: 33.0, max: 100, multi_positive_queries: 42}
mean_chars: {query: 85.568182, document: 2448.868264}
profiles:
  bm25: {ndcg@10: 0.349001832, hit@10: 0.8636363636, recall@100: 0.4765625}
  dense: {ndcg@10: 0.5807332763, hit@10: 0.9318181818, recall@100: 0.6784855769}
  reranking_hybrid: {ndcg@10: 0.6010724063, hit@10: 0.9318181818, recall@100: 0.6129807692, safeguard_rows: 1, mean_candidates: 100.022727}
references:
- title: Overview of the TREC 2022 NeuCLIR Track
  url: https://arxiv.org/abs/2304.12367
  year: 2023
  paper: true
- title: NeuCLIR official site
  url: https://neuclir.github.io/
- title: mteb/NeuCLIR2022RetrievalHardNegatives
  url: https://huggingface.co/datasets/mteb/NeuCLIR2022RetrievalHardNegatives
