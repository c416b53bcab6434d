# The shapes that nanospec knows. Of each list, the first that fits is taken.

# The layouts `beir`, `tables` and `trec` differ only in where their files lie.
standard:
  queries: {id: id, text: text}
  corpus: {id: id, text: text}
  qrels: {query: query, document: document, grade: grade}

# Three tables in one file. `has` are patterns, each of which must match the path of a field.
# `answers` gives a question's answers, and `$is_answered` stands for whether it has any.
# A spec with `layout: squad` is built from these entries, so an edit of them can change its tables.
tables:
- name: SQuAD
  layout: squad
  has: ['paragraphs(\[\])?\.context']
  answers: &answers answers | default(none)
  # Paragraphs have no ids. The hash of the text is what MTEB and the published sets use.
  corpus: &paragraphs {rows: "paragraphs[]", id: "{{ context | sha256 }}", text: context}
  queries: &questions
    rows: paragraphs[].qas[]
    where: &answerable >-
      (is_impossible | string | lower not in ['true', 't', 'yes', 'y', 'on', '1', '1.0'])
      if is_impossible | default | string != '' else $is_answered
    id: &id "{{ id | default(question | sha256) }}"
    text: question
  qrels: &labels {rows: "paragraphs[].qas[]", where: *answerable, query: *id, document: "{{ _parent.context | sha256 }}"}
- name: SQuAD's paragraphs
  layout: squad
  has: [context, 'qas(\[\])?\.question']
  answers: *answers
  corpus: {<<: *paragraphs, rows: null}
  queries: {<<: *questions, rows: "qas[]"}
  qrels: {<<: *labels, rows: "qas[]"}
- name: flat SQuAD
  layout: squad
  has: [context, question, 'answers(\[\])?(\.text(\[\])?)?']
  answers: answers | default(_fields['answers.text'] | default) | texts | select
  corpus: {<<: *paragraphs, rows: null}
  queries: {<<: *questions, rows: null}
  qrels: {<<: *labels, rows: null, document: "{{ context | sha256 }}"}
- &keyed
  name: tables keyed by id, as LlamaIndex saves them
  has: ['queries\..+', 'corpus\..+', 'relevant_docs\..+']
  queries: {rows: "queries[]", id: _key, text: &titled "{{ [_value] | texts | first }}"}
  corpus: {rows: "corpus[]", id: _key, text: *titled}
  qrels: &keyed_labels
    rows: relevant_docs[][]
    query: "{{ _parent._key }}"
    document: "{{ _key if _parent._value is mapping else _value }}"
    grade: "{{ _value if _parent._value is mapping else 1 }}"
- <<: *keyed
  has: ['queries\..+', 'corpus\..+', 'qrels\..+']
  qrels: {<<: *keyed_labels, rows: "qrels[][]"}

# Tables of pairs. Each role has a pattern for its field's name, in which letter case and punctuation do not count.
# A shape with a `grade` fits only where that field holds nothing but 0 and 1. `ignore` are fields known not to matter.
pairs:
- name: DPR
  query: question
  document: positive_ctxs
  negatives: [hard_negative_ctxs, negative_ctxs]
- name: Tevatron, MIRACL or Mr. TyDi
  query: query
  document: positive_passages
  negatives: [hard_negative_passages, negative_passages]
- name: FlagEmbedding
  query: query
  document: pos
  negatives: [neg]
  ignore: (pos|neg)_scores
- name: RAGAS
  query: user_input|question|query
  document: (reference|ground_truth)_contexts?
  # RAGAS numbers the passages of a question that needs several, so one passage would become two documents.
  prefixes: ["<1-hop>\n\n", "<2-hop>\n\n", "<3-hop>\n\n"]
- name: RAGAS' older form
  has: ['ground_truths?(\[\])?']
  query: question
  document: contexts
- name: labelled pairs or lists
  query: &query quer(y|ies)|questions?|anchor
  document: answers?|pos(itives?)?|doc(ument)?s?|passages?|contexts?
  grade: labels?|scores?
  negatives: &negatives ['(hard_)?neg(atives?)?(doc(ument)?s?|passages?|contexts?|answers?|texts?)?\d*']
  # Beside one of these, `answer` may be a gold answer and no document.
  rivals: &rivals
  - .*(contexts?|passages?|paragraphs?|evidences?|ctxs|chunks?|doc(ument)?s?)(text)?
  - text|contents?|articles?|abstract|story|support|facts|snippets?|choices|options
  - (pos(itive)?|relevant|gold).*ids?
- name: mined triplets or n-tuples, with the scores of the model that mined them
  has: ['negative(_1)?', 'scores\[\]']
  query: *query
  document: &document answer|pos(itives?)?|doc(ument)?|passage|contexts?
  negatives: *negatives
  rivals: *rivals
  ignore: scores
- name: pairs
  query: *query
  document: *document
  negatives: *negatives
  rivals: *rivals
