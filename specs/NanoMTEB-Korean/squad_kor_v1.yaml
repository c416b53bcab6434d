# yaml-language-server: $schema=../../schemas/task.schema.json
spec_version: 2
name: squad_kor_v1
family: Reading comprehension
description: >-
  KorQuAD questions against Korean Wikipedia paragraphs: find the paragraph that each question was written from.
licence: CC BY-ND 2.0 KR
source:
  files:
    qa:
      url: https://raw.githubusercontent.com/korquad/korquad.github.io/61d7d6682948375dd8f06ef27e788fd19982af38/dataset/KorQuAD_v1.0_dev.json
      sha256: 25ffeb51e6c51ec02c071b60a10188e10005c144110f0d876b26079d80a35bdf
  pairs: {rows: "data[].paragraphs[].qas[]", query: question, document: "{{ title }}\n\n{{ context }}"}
  cut: {order: positives_first, select: first, fill: first, repeated_queries: drop, negatives: drop}
  credit: "KorQuAD 1.0, by Lim, Kim and Lee 2019, LG CNS (CC BY-ND 2.0 KR)."
counts: {queries: 200, documents: 960, positive_qrels: 200}
positives_per_query: {mean: 1.0, min: 1, median: 1.0, max: 1, multi_positive_queries: 0}
mean_chars: {query: 35.775, document: 546.195833}
profiles:
  bm25: {ndcg@10: 0.9618395415, hit@10: 0.985, recall@100: 0.995}
  dense: {ndcg@10: 0.9157974005, hit@10: 1.0, recall@100: 1.0}
  reranking_hybrid: {ndcg@10: 0.958510434, hit@10: 0.995, recall@100: 1.0, safeguard_rows: 0, mean_candidates: 100.0}
claims:
- {profile: bm25, leads: ndcg@10}
- {profile: dense, leads: hit@10}
- {profile: reranking_hybrid, leads: recall@100, ties: true}
prose:
  overview: >-
    This is a reading-comprehension set turned into a search task. The answer span is set aside, and a system is
    scored only on how high it puts the paragraph that holds it, among {{ counts.documents }} candidates. It works
    best as a sanity check of a Korean pipeline: a low score points to a broken tokenizer, prompt or truncation
    setting sooner than to a weak model.
  original_data: |-
    KorQuAD 1.0 applies the SQuAD method to Korean Wikipedia. People read a paragraph and wrote questions whose
    answers are spans of it, and the data set tests whether a reader model can mark those spans.

    The writer had the paragraph in view, so questions tend to borrow its words. That favours term matching more than
    a real search log would.
  data_profile: >-
    A document is an article's title, a blank line and one paragraph. Articles usually give several paragraphs to the
    corpus, all under the same title, and one paragraph often answers several questions. The queries are therefore not
    independent: a single badly tokenized name can cost a run of them.
  profiles:
    bm25: >-
      Borrowed wording and a small corpus suit BM25. Its score depends on the segmenter's release: the recipe names
      the version of Kiwi that reproduces it, and a later one moves the score by about as much as BM25's lead.
      Compare lexical runs only on the same tokens.
    dense: >-
      With a hit@10 of {{ profiles.dense.hit }}, its loss is in the order of the first ten results, not in finding the
      paragraph.
    reranking_hybrid: >-
      Fusion recovers most of the ordering that the dense model gives up, and no profile has better recall. As a
      reranking set it tests mainly whether a reranker does harm, since the lists already score
      {{ profiles.reranking_hybrid.ndcg }}.
  metrics: >-
    Report nDCG@10. Hit@10 and recall@100 have almost no room left, and a gap in either comes down to a few questions.
    Test per query before calling a difference real.
  relevance: >-
    Questions ask for a short fact: who, when, where, which office, for what reason. Only the source paragraph is
    labelled. Another paragraph about the same person or event is a negative, even if it happens to state the answer
    too.
  failure_modes: >-
    One might expect mix-ups among the paragraphs of one article, but in each of BM25's misses another article comes
    first. Two of the misses ask about the same paragraph.
  training_data: >-
    Pairs in the style of KorQuAD teach this task directly. If you synthesise them, keep the title in front of the
    paragraph, and check that the answer can be quoted from it.
  improvements: >-
    For an encoder, the gain lies in separating sibling paragraphs, so draw negatives from the positive's own article.
    For a reranker, train on whether the answer is stated, not on whether the topic fits. Confirm any gain on a harder
    task, such as miracl_ko.
examples:
- {query_id: q048950506f9b18fd, document_id: d9939df9290629818}
- {query_id: qccd49c6d62ff6fa0, document_id: d31613515f08dc3c6}
- {query_id: qd16c73c1f483f395, document_id: de11288d014a1f899}
training:
  original_train_split: available
  evaluation_split: test
  multi_positive_training: single_positive_question_document_focus
  leakage_note: >-
    Drop KorQuAD's evaluation questions, their labels and their Wikipedia paragraphs, also where another data set
    repackages them.
  useful_data:
  - KorQuAD's train split, less any overlap with this task
  - Other Korean questions paired with Wikipedia paragraphs
  - Questions reworded by Korean speakers, to weaken the overlap of words
  - Sibling paragraphs of the positive's article, as hard negatives
references:
- title: 'KorQuAD1.0: Korean QA Dataset for Machine Reading Comprehension'
  url: https://arxiv.org/abs/1909.07005
  year: 2019
  paper: true
- title: yjoonjang/squad_kor_v1
  url: https://huggingface.co/datasets/yjoonjang/squad_kor_v1
  year: 2025
