spec_version: 1
name: Local
language: en
description: Questions about gardens and gadgets.
licence: MIT
data: {path: data}
subsets:
  bm25:
    depth: 20
    recipe: {engine: bm25s, variant: lucene, tokenizer: unicode, stemmer: english, padded: false, ties: corpus}
provenance: {texts: model-written}
