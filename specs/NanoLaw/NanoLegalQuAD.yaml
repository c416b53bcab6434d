# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: NanoLegalQuAD
language: de
family: Legal retrieval
description: German questions of law, each answered somewhere inside one long court decision.
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/Christoph911/AIKE2021_Appendix/6eed75f066c98a7b3e43044b764ff8e0273ad1f3/data/LegalQuAD.json
      sha256: 3bf4da0a4624fb8ab1df07e0470685941d0140bb8ba1260da0eca62ca0188a27
  pairs: {rows: "data[].paragraphs[].qas[]", query: question, document: context}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "LegalQuAD, by Hoppe, Pelkmann, Migenda, Hötte and Schenck 2021. Its repository states no licence; MTEB records CC BY 4.0."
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
counts: {queries: 200, documents: 200, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 71.94, document: 19481.02}
profiles:
  bm25: {ndcg@10: 0.7419988012, hit@10: 0.865, recall@100: 0.975}
  dense: {ndcg@10: 0.5819055367, hit@10: 0.735, recall@100: 0.92}
  reranking_hybrid: {ndcg@10: 0.704296562, hit@10: 0.85, recall@100: 0.985, safeguard_rows: 3, mean_candidates: 100.015}
examples:
- {query_id: q8cbd9773984822f2, document_id: dffec8d0ed1340d41}
- {query_id: qa3448fec34f43b62, document_id: d6565e1ad94bae396}
- {query_id: q9e0e883f6857d568, document_id: d865de2871a59f93e}
training:
  original_train_split: unknown
  evaluation_split: legalquad_test
  multi_positive_training: single_positive
references:
- title: Towards Intelligent Legal Advisors for Document Retrieval and Question-Answering in German Legal Documents
  url: https://doi.org/10.1109/AIKE52691.2021.00011
  year: 2021
  doi: 10.1109/AIKE52691.2021.00011
  paper: true
- title: LegalQuAD
  url: https://huggingface.co/datasets/mteb/LegalQuAD
  year: 2025
