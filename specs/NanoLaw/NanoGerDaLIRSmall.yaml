# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoGerDaLIRSmall
language: de
family: Legal retrieval
description: A passage of a German court ruling is the query, and the rulings that it cites are its positives.
subsets:
  bm25:
    recipe:
      engine: bm25s
      variant: robertson
      k1: 1.5
      b: 0.75
      tokenizer: regex
      stemmer: german
      versions: {pystemmer: '3.0.0'}
      normalize: false
counts: {queries: 200, documents: 9969, positive_qrels: 235}
positives_per_query: {mean: 1.175, min: 1, median: 1.0, max: 4, multi_positive_queries: 29}
mean_chars: {query: 889.885, document: 19706.823653}
profiles:
  bm25: {ndcg@10: 0.5910974664, hit@10: 0.755, recall@100: 0.8425531915}
  dense: {ndcg@10: 0.2405019749, hit@10: 0.385, recall@100: 0.6170212766}
  reranking_hybrid: {ndcg@10: 0.4287084808, hit@10: 0.615, recall@100: 0.8553191489, safeguard_rows: 28, mean_candidates: 100.14}
training:
  original_train_split: available
  evaluation_split: gerdalir_small_test
  multi_positive_training: allow_some_passages_to_map_to_multiple_documents
references:
- title: 'GerDaLIR: A German Dataset for Legal Information Retrieval'
  url: https://aclanthology.org/2021.nllp-1.13/
  year: 2021
  paper: true
- title: GerDaLIR
  url: https://github.com/lavis-nlp/GerDaLIR
  year: 2021
- title: MTEB GerDaLIRSmall
  url: https://huggingface.co/datasets/mteb/GerDaLIRSmall
