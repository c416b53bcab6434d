"""The grammar of `source`: formats, rows, templates and the cut's options. The texts here are model-written."""

import contextlib
import gzip
import hashlib
import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import Declared, edit, labelled, rules_of, write

from nanospec.core.errors import NanospecError
from nanospec.sources.pairs import Pairs
from nanospec.spec.expressions import ExpressionError, condition_of, value_of
from nanospec.spec.scopes import MissingFieldError, Scope

BEES = {"why do bees dance": {"Bees dance near flowers."}, "how long does honey keep": {"Honey keeps."}}
ROWS = [{"question": question, "answer": min(answers)} for question, answers in BEES.items()]
PAIRS = "pairs: {query: question, document: answer}"
ROW = Scope(
    {"n": 7, "s": "007", "t": " A b ", "list": ["x", "", "y"], "null": None, "query-id": "q"}, 3, Scope({"n": 1})
)


def lines(form, separator="\n"):
    return separator.join(form.format(**row) for row in ROWS)


@pytest.mark.parametrize(
    ("name", "content", "keys"),
    [
        ("a.jsonl", "\n".join(map(json.dumps, ROWS)), ""),
        ("a.json", json.dumps(ROWS, indent=2), ""),
        ("a.csv", "Our FAQ\n\nQuestion;Answer\n;\n" + lines("{question};{answer}"), ""),
        ("a.csv", "FAQ, version 2\nquestion,answer\n" + lines("{question},{answer}"), ""),
        ("a.tsv", lines("{question}\t{answer}"), "columns: [question, answer]"),
        ("a.dat", "question~answer\n" + lines("{question}~{answer}"), "format: csv, separator: '~'"),
        ("a.txt", lines("{question}||{answer}", "\r\n\r\n"), "separator: '||', columns: [question, answer]"),
        ("a.csv", ("question,answer,é\n" + lines("{question},{answer},é")).encode("cp1252"), "encoding: cp1252"),
        (
            "a.xml",
            lines('<qa\n question="{question}"><!-- <qa> --><answer><![CDATA[{answer}]]></answer></qa>'),
            "element: qa",
        ),
        ("a.sgml", lines("<QA>\n<QUESTION> {question}\n<ANSWER> {answer}\n</QA>"), "format: xml, element: qa"),
    ],
)
def test_every_text_format_gives_the_same_task(declared, name, content, keys):
    declared.raw(name, content)
    declared.source(f"files: {{f: {{path: ../../{name}, {keys}}}}}", PAIRS)
    assert labelled(declared.read().data) == BEES


def test_binary_formats_give_the_same_task(declared):
    import openpyxl
    from pyarrow import feather

    table = pa.Table.from_pylist([row | {"vector": [0.5]} for row in ROWS])
    pq.write_table(table, declared.folder / "a.parquet")
    feather.write_feather(table, declared.folder / "a.arrow")
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("FAQ")
    for row in (ROWS[0], *(row.values() for row in ROWS)):
        sheet.append(list(row))
    book.save(declared.folder / "a.xlsx")
    for keys in ("a.parquet", "a.arrow", "a.xlsx, sheet: FAQ", "a.xlsx"):
        declared.source(f"files: {{f: {{path: ../../{keys}}}}}", PAIRS)
        assert labelled(declared.read().data) == BEES
    declared.source("files: {f: {path: ../../a.parquet}}", "pairs: {query: question, document: reply}")
    assert "`question`, `answer`, `vector`" in declared.refusal().message


def test_rows_see_their_enclosing_steps_and_files_are_read_in_name_order(declared):
    talks = [
        {"number": 7, "turn": [{"number": 1, "say": "bees"}, {"number": 2, "say": "honey"}, {"number": 3, "say": "x"}]}
    ]
    declared.raw("talks.json", json.dumps(talks))
    declared.raw("labels.json", json.dumps({"rel": {"7_1": {"b": 2, "a": 0}, "7_2": {"a": 1}}}))
    declared.raw("docs/b.txt", "Bees.\n")
    declared.raw("docs/a.txt", "Honey.")
    declared.source(
        "files: {q: {path: ../../talks.json}, r: {path: ../../labels.json}, d: {path: '../../docs/*.txt'}}",
        'queries: {from: q, rows: "turn[]", where: "_row < 2", id: "{{ _parent.number }}_{{ number }}", text: say}',
        "corpus: {from: d, id: stem, text: text}",
        'qrels: {from: r, rows: "rel[][]", query: "{{ _parent._key }}", document: _key, grade: _value}',
        "cut: false",
    )
    data = declared.read().data
    assert list(data.corpus.items()) == [("a", "Honey."), ("b", "Bees.\n")]
    assert data.queries == {"7_1": "bees", "7_2": "honey"}
    assert data.judgments == {"7_1": {"b": 2, "a": 0}, "7_2": {"a": 1}}


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ("n", 7),
        ("query-id", "q"),
        ('{{ _fields["query-id"] }}', "q"),
        ("{{ _parent.n }}_{{ n }}_{{ _key }}{{ null }}\n", "1_7_3\n"),
        ("{{ s | int + 1 - n }}", 1),
        ("{{ s | unpad }}{{ t | trim | lower | replace(' ', '-') }}", "7a-b"),
        ("{{ list | join('+') }} {{ list | select | join('+') }} {{ list[-1] }}{{ s[1:] }}", "x++y x+y y07"),
        ("{{ 'ก' | sha256 }}", hashlib.sha256("ก".encode()).hexdigest()),
        ("{{ absent | default('none') }}", "none"),
        ("{{ 'yes' if n in [7] and absent is not defined else 'no' }}", "yes"),
    ],
)
def test_a_value(template, value):
    assert value_of(template).evaluate(ROW) == value


@pytest.mark.parametrize("condition", ["s != 0", "s not in [7]", "n == '7'", "'0'"])
def test_text_is_never_silently_compared_with_a_number(condition):
    with pytest.raises(TypeError):
        condition_of(condition).evaluate(ROW)


@pytest.mark.parametrize(
    "template",
    [
        *("{{ range(9) }}", "{{ t.upper() }}", "{{ 9 ** 9 }}", "{{ t * 9 }}", "{{ t % n }}", "{{ t | attr('x') }}"),
        *("{% for a in t %}{{ a }}{% endfor %}", "{{ t | replace('a') }}", "{{ t", "{{ " + "[" * 900 + " }}"),
    ],
)
def test_a_template_runs_no_code(declared, template):
    declared.source(
        "files: {f: {path: ../../faq.csv}}", "pairs:", "  query: question", f"  document: {json.dumps(template)}"
    )
    finding = declared.refusal()
    assert (finding.rule, finding.location.line) == ("invalid-mapping", 7)


def test_a_template_reaches_no_attribute_and_cannot_grow_without_end():
    with pytest.raises(MissingFieldError):
        value_of("{{ t.__class__ }}").evaluate(ROW)
    with pytest.raises(ValueError, match="grows past the limit"):
        value_of("{{ t" + " | replace('b', 'bbbbbbbbbb')" * 12 + " }}").evaluate(ROW)


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        (["files: {f: {url: 'file:///etc/passwd'}}", PAIRS], "http or https"),
        (["files: {f: {url: 'https://example.org/a.csv', path: a.csv}}", PAIRS], "exactly one location"),
        (["files: {f: {path: a.zip, member: ../a.csv}}", PAIRS], "leads out"),
        (["files: {f: {path: a.csv, encoding: rot13}}", PAIRS], "no encoding"),
        (["files: {f: {path: a.csv}}", PAIRS, "layout: beir"], "has `pairs` and `layout`"),
        (["files: {f: {path: a.csv}}", "corpus: {id: a, text: b}"], "has `corpus`"),
        (["files: {f: {path: a.csv}, g: {path: b.csv}}", PAIRS], "`from` is required"),
        (["files: {f: {path: a.csv}}", "pairs: {from: g, query: a, document: b}"], "no file is named"),
        (["files: {f: {path: a.csv}}", "pairs: {rows: 'a[0]', query: a, document: b}"], "not a path"),
        (["files: {f: {path: a.csv}}", PAIRS, "cut: true"], "`false`, or a mapping"),
        (["files: {f: {path: a.csv}}", PAIRS, "cut: {max_query: 2}"], "unknown key `max_query` in `source.cut`"),
    ],
)
def test_a_source_that_cannot_be_built_is_refused_without_its_files(declared, source, fault):
    declared.source(*source)
    assert fault in declared.refusal().message


def test_a_mapping_mistake_names_the_line_the_row_and_the_fields(declared):
    declared.raw("a.jsonl", '{"t": "x", "qas": [{"q": "a", "d": "b"}]}\n{"t": "y", "qas": [{"q": "c", "doc": "e"}]}\n')
    declared.source("files: {f: {path: ../../a.jsonl}}", "pairs:", "  rows: qas[]", "  query: q", "  document: d")
    finding = declared.refusal()
    assert (finding.location.file, finding.location.line) == (declared.task, 8)
    assert "a.jsonl, row 2, at qas[0]: there is no field `d`. The row has `q`, `doc`, `t`, `qas`" in finding.message


def test_xml_loads_no_entity(declared):
    secret = write(declared.folder / "secret.txt", "hidden")
    declared.raw(
        "a.xml",
        f'<!DOCTYPE r [<!ENTITY e SYSTEM "{secret.as_uri()}">]><r><qa question="a"><answer>&e;</answer></qa></r>',
    )
    declared.source("files: {f: {path: ../../a.xml, element: qa}}", PAIRS)
    assert "declares an XML entity" in declared.refusal().message


@pytest.mark.parametrize(
    ("cut", "positives", "corpus"),
    [
        ("{}", {"a": {"A", "A2"}, "b": {"B"}}, ["A", "no a", "A2", "B", "no b"]),
        ("{repeated_queries: drop, select: first}", {"a": {"A"}, "b": {"B"}}, ["A", "no a", "A2", "B", "no b"]),
        ("{max_queries: 1, max_documents: 2}", {"b": {"B"}}, ["B", "no b"]),
        ("{fill: false}", {"a": {"A", "A2"}, "b": {"B"}}, ["A", "A2", "B"]),
        ("{order: positives_first, select: first}", {"a": {"A", "A2"}, "b": {"B"}}, ["A", "A2", "B", "no a", "no b"]),
        ("{select: first, max_queries: 1, fill: false}", {"a": {"A", "A2"}}, ["A", "A2"]),
    ],
)
def test_the_options_of_the_cut(declared, cut, positives, corpus):
    declared.raw("a.csv", "q,d,n\na,A,no a\na,A2,\nb,B,no b\nb,B,no b\n")
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d, negatives: n}", f"cut: {cut}")
    made = declared.read()
    assert labelled(made.data) == positives
    assert list(made.data.corpus.values()) == corpus
    assert rules_of(made) == ["query-twins"] * ("drop" in cut)


@pytest.mark.parametrize("repeated", ["drop", "merge"])
@pytest.mark.parametrize("seed", range(4))
def test_a_sample_of_pairs_is_the_cut_of_all_rows_but_holds_few(declared, monkeypatch, repeated, seed):
    rows = [f"q{number % 50},d{number % 100},n{number % 7}" for number in range(130)] + ["q3,,", ",d1,"]
    declared.raw("a.csv", "\n".join(["q,d,n", *rows]))
    options = f"cut: {{max_queries: 5, max_documents: 30, seed: {seed}, repeated_queries: {repeated}}}"
    declared.source("files: {f: {path: ../../a.csv}}", "pairs: {query: q, document: d, negatives: n}", options)
    read, held = Pairs.read, []
    monkeypatch.setattr(Pairs, "read", lambda self, limits: held.append(read(self, limits)) or held[-1])
    sampled = declared.read()
    monkeypatch.setattr(Pairs, "read", lambda self, limits: read(self, None))
    assert sampled.record == declared.read().record
    assert len({row.text for row in held[0].queries}) <= 7


@pytest.mark.parametrize(
    ("cut", "seed"),
    [("{}", 0), ("{select: first, seed: 3}", 3), ("{select: first, fill: first, seed: 3}", None), ("false", None)],
)
def test_the_record_has_a_seed_only_if_the_options_sample(declared, cut, seed):
    declared.source("files: {f: {path: ../../faq.csv}}", PAIRS, f"cut: {cut}")
    assert declared.read().record.seed == seed


def test_the_ids_of_pairs_stay_when_rows_move(declared):
    before = declared.read().data.judgments
    header, *rows = Declared.PAIRS.splitlines()
    declared.raw("faq.csv", "\n".join([header, "wasps,Wasps sting.", *reversed(rows)]))
    assert before.items() < declared.read().data.judgments.items()


def test_columns_that_change_a_task_are_not_passed_over_in_silence(declared):
    declared.raw("a.csv", "question,answer,instruction,ok\nbees,Dance.,on dances,Y\nhoney,Wasps.,on jars,N\n")
    declared.source("files: {f: {path: ../../a.csv}}", PAIRS)
    assert [each.what.split("`")[1] for each in declared.read().data.passed_over] == ["instruction", "ok"]
    declared.source(
        "files: {f: {path: ../../a.csv}}",
        "pairs: {where: ok == 'Y', query: '{{ question }} {{ instruction }}', document: answer}",
    )
    data = declared.read().data
    assert (labelled(data), data.passed_over) == ({"bees on dances": {"Dance."}}, [])


WORDS = [
    *("{{", "}}", " ", "a", "b", "_row", "_key", "_value", "_parent", "_fields", ".", "[", "]", "(", ")", "|", ","),
    *(
        "'x'",
        "0",
        "1.5",
        "-",
        "+",
        "~",
        "==",
        "<",
        " in ",
        " not ",
        " or ",
        " if ",
        ":",
        "int",
        "join",
        "first",
        "split",
    ),
]
expressions = st.lists(st.sampled_from(WORDS), min_size=1, max_size=7).map("".join)
values = st.sampled_from(["a", "b", "_value"]) | expressions | expressions.map("{{{{ {} }}}}".format)
contents = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "x", "y z"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("ab"), inner),
    max_leaves=8,
)
MARKUP = [
    *("<a>", "</a>", "<b>", "</b>", "<a b='x'/>", "<", ">", "<!--", "-->", "<![CDATA[", "]]>", "&#0;", "&#xD800;"),
    *'a,b\t"\nx',
]


@given(
    content=contents.map(json.dumps) | st.lists(st.sampled_from(MARKUP), max_size=14).map("".join),
    keys=st.sampled_from(
        [{"format": name} for name in ("json", "json", "json", "csv", "text", "auto", "parquet", "arrow", "xlsx")]
        + [{"element": "a"}, {"columns": ["a", "b"]}, {"member": "a"}]
    ),
    rows=st.sampled_from([None, "a[]", "[]", "a.b", "a[].b[]", "[][]"]),
    where=st.none() | expressions,
    first=values,
    second=values,
    as_pairs=st.booleans(),
)
def test_any_source_gives_tables_or_an_error_of_ours(tmp_path, content, keys, rows, where, first, second, as_pairs):
    declared, shared = Declared(tmp_path), {"rows": rows, "where": where}
    declared.raw("f", content)
    texts, labels = shared | {"id": first, "text": second}, shared | {"query": first, "document": second}
    mappings = {"pairs": labels} if as_pairs else {"queries": texts, "corpus": texts, "qrels": labels}
    source = {"files": {"f": {"path": "../../f"} | keys}} | mappings
    declared.source(*(f"{key}: {json.dumps(value)}" for key, value in source.items()))
    with contextlib.suppress(NanospecError):
        assert declared.read().data.positives


@given(st.lists(expressions, max_size=40))
def test_any_expression_gives_a_value_or_a_misfit(texts):
    for text in texts:
        with contextlib.suppress(ExpressionError, MissingFieldError, TypeError, ValueError, LookupError):
            assert condition_of(text).evaluate(Scope({"a": "x y", "b": [1, "x"]}, 0, ROW)) in (True, False)


def test_a_packed_file_that_grows_too_much_is_refused_before_its_rows_are_read(declared):
    declared.raw("a.csv.gz", gzip.compress(b"question,answer\n") + gzip.compress(b"a,a\n" * 4_000_000) * 50)
    declared.source("files: {f: {path: ../../a.csv.gz}}", PAIRS)
    assert "300 times its size" in declared.refusal().message


def test_half_a_character_that_an_encoding_lets_through_is_refused_at_its_row(declared):
    declared.raw("a.csv", "q,d\nwhy,a\nhow +2D0- so,b\n")
    declared.source("files: {f: {path: ../../a.csv, encoding: utf-7}}", "pairs: {query: q, document: d}")
    finding = declared.refusal()
    assert (finding.location.line, "half of a surrogate pair" in finding.message) == (3, True)


def test_a_task_of_format_1_with_figures_keeps_the_texts_that_its_xml_gave(declared):
    declared.raw("a.xml", "<faq><item><q>why<?page 2?></q><d>Bees<script/> dance.</d></item></faq>")
    declared.source("files: {f: {path: ../../a.xml, element: item}}", "pairs: {query: q, document: d}")
    assert labelled(declared.read().data) == {"why": {"Bees dance."}}
    edit(declared.task, "spec_version: 2", "spec_version: 1\ncounts: {queries: 1, documents: 1, positive_qrels: 1}")
    assert labelled(declared.read().data) == {"why<?page 2?>": {"Bees"}}
