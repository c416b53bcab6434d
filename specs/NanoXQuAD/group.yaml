# yaml-language-server: $schema=../../schemas/group.schema.json
spec_version: 2
name: NanoXQuAD
language: multilingual
description: >-
  The same questions and Wikipedia paragraphs in five languages, and German questions against English paragraphs.
  The questions are a sample, drawn by their ids. The Arabic sample differs in one, since two questions have one translation.
  Anyone can rebuild the group from its specs.
licence: CC BY-SA 4.0
subsets:
  bm25:
    depth: 500
    # `sync` gives each task the tokenizer and stemmer of its language.
    recipe: {engine: bm25s, variant: lucene, k1: 1.5, b: 0.75, tokenizer: bigrams, padded: false, ties: corpus, normalize: false}
  dense:
    depth: 500
    recipe:
      engine: dense
      model: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
      revision: e8f8c211226b894fcb81acc59f3b34ba3efd5f42
      query_prompt: ''
      document_prompt: ''
      similarity: cosine
  reranking_hybrid:
    depth: 100
    safeguard: true
    recipe: {engine: rrf, of: [bm25, dense], k: 100}
training:
  leakage_note: >-
    XQuAD translates a part of SQuAD's development set. Drop that set and its translations from training data.
references:
- title: On the Cross-lingual Transferability of Monolingual Representations
  authors: [Mikel Artetxe, Sebastian Ruder, Dani Yogatama]
  url: https://arxiv.org/abs/1910.11856
  year: 2020
  paper: true
- title: google-deepmind/xquad
  url: https://github.com/google-deepmind/xquad
provenance:
  texts: published
  credit: The texts and relevance labels are those of XQuAD, by Artetxe, Ruder and Yogatama 2020, which translates a part of SQuAD 1.1.
