"""Raw files that could make a wrong task, or that need a `source`. The texts here are model-written."""

import json

import pytest
from support import cli, edit, labelled, rules_of, write, write_jsonl

import nanospec
from nanospec.tables.dataset import load_task_data

TEXTS = ["bees dance", "honey keeps", "wasps sting", "ants march"]
EACH_ITS_OWN = {text: {f"{text} daily"} for text in TEXTS}


def tables(declared, queries=range(4), documents=range(4), labels=None, **files):
    labels = labels or zip(queries, documents, strict=True)

    def lines(ids, ending):
        return "".join(json.dumps({"id": key, "text": TEXTS[at] + ending}) + "\n" for at, key in enumerate(ids))

    standard = {
        "topics.jsonl": lines(queries, ""),
        "corpus.jsonl": lines(documents, " daily"),
        "qrels.tsv": "qid\tdocid\n" + "".join(f"{query}\t{document}\n" for query, document in labels),
    }
    given = {name.replace("_", "."): content for name, content in files.items()}
    for name, content in standard.items():
        if not any(name[:5] == each[:5] for each in given):
            declared.raw(f"raw/{name}", content)
    for name, content in given.items():
        declared.raw(f"raw/{name}", content)
    declared.source("files: {raw: {path: ../../raw}}", "layout: trec")


def refused_by_new(declared, path="raw", *flags):
    ran = cli(
        "new", "H", "--language", "en", "--task", f"t={declared.folder / path}", "--specs", declared.specs, *flags
    )
    assert ran.code == 1
    assert not (declared.specs / "H").exists()
    return ran.out


@pytest.mark.parametrize(
    ("known", "labelled_as", "cause"),
    [
        (
            ["051", "052", "100", "101"],
            ["51", "52", "100", "101"],
            "`51` for `051`, `52` for `052`. The likely cause is leading zeros",
        ),
        (["q1", "q2", "q3", "q4"], ["q1", "q2", "q3", "q004"], "leading zeros"),
        (["MB1", "MB2", "MB3", "MB4"], ["1", "2", "3", "4"], "a prefix"),
        (["a", "b", "c", "d"], ["x:a", "x:b", "x:c", "x:d"], "a prefix"),
        (["Q1", "Q2", "Q3", "Q4"], ["topic-1", "topic-2", "topic-3", "topic-4"], "a prefix"),
        ([f"https://{site}.org/x/{site}" for site in "abcd"], ["a", "b", "c", "d"], "a prefix"),
        (["a.txt", "b.txt", "c.txt", "d.txt"], ["a", "b", "c", "d"], "a suffix"),
        (["ab", "cd", "ef", "gh"], ["AB", "cd", "ef", "gh"], "letter case"),
        (["1 ", "2", "3", "4"], ["1", "2", "3", "4"], "spaces"),
        (["1", "2", "3", "4"], ["1.0", "2.0", "3.0", "4.0"], "a spreadsheet"),
        (["9876543210987", "2", "3", "4"], ["9.87654E+12", "2", "3", "4"], "a spreadsheet"),
    ],
)
@pytest.mark.parametrize("table", ["queries", "documents"])
def test_ids_that_differ_in_spelling_are_refused_with_a_block_that_mends_them(
    declared, table, known, labelled_as, cause
):
    sides = (labelled_as, range(4)) if table == "queries" else (range(4), labelled_as)
    tables(declared, labels=list(zip(*sides, strict=True)), **{table: known})
    printed = refused_by_new(declared)
    assert "ids-do-not-meet" in printed
    assert cause in printed
    declared.paste(printed)
    assert labelled(declared.read().data) == EACH_ITS_OWN


@pytest.mark.parametrize(("known", "first"), [([1, 2, 4, 8], 1), ([1, 2, 3, 4], 0)])
def test_qrels_that_count_queries_by_position(declared, known, first):
    tables(declared, known, labels=[(first + number, number) for number in range(4)])
    printed = refused_by_new(declared, "raw", "--no-cut")
    assert "numbering" in printed
    declared.paste(printed)
    assert labelled(declared.read().data) == EACH_ITS_OWN


def test_a_flag_accepts_the_loss_and_the_source_remembers_it(declared):
    tables(declared, ["01", "02", "03", "4"], labels=[(number + 1, number) for number in range(4)])
    report = nanospec.new("H", "en", {"t": declared.folder / "raw"}, specs=declared.specs, accept_loss=True)
    assert rules_of(report) == ["dangling-id"]
    assert report.created["H/t"].counts.queries == 1
    assert nanospec.build(declared.specs / "H", check=True).ok


def test_a_part_of_the_judged_corpus_or_of_the_topics_is_fine(declared):
    absent = (
        [(0, f"LA-{number}") for number in range(4)] + [(1, "ft-3")] + [(number, "FT-0") for number in range(4, 30)]
    )
    tables(declared, range(3), [f"FT-{n}" for n in range(4)], [(n, f"FT-{n}") for n in range(3)] + absent)
    assert len(declared.read().data.queries) == 3


def test_validate_names_the_cause_of_dangling_ids(tiny):
    tiny.qrels(("q1", "D1", 1), ("q2", "d2", 1), ("q2", "d4", 1))
    (finding,) = [each for each in nanospec.validate(tiny.specs).findings if each.rule == "dangling-id"]
    assert "`D1` for `d1`. The likely cause is letter case" in finding.help


def each(form, separator="\n"):
    return separator.join(form.format(number=number, text=text) for number, text in enumerate(TEXTS)) + "\n"


def filled(printed, **values):
    for key, value in values.items():
        printed = printed.replace(f"{key}: ''", f"{key}: {json.dumps(value)}")
    return printed


@pytest.mark.parametrize(
    ("files", "values"),
    [
        ({"topics_txt": each("{number}:{text}")}, {"id": "id", "text": "text"}),
        ({"topics_txt": each("{number} {text}")}, {"id": "id", "text": "text"}),
        ({"topics_csv": "Nr.;Frage\n" + each("{number};{text}")}, {"id": "Nr.", "text": "Frage"}),
        (
            {"topics_xml": "<all>\n" + each("<frage nr='{number}'><wortlaut>{text}</wortlaut></frage>") + "</all>"},
            {"id": "nr", "text": "wortlaut"},
        ),
        (
            {"topics_json": json.dumps({"items": [{"key": key, "said": text} for key, text in enumerate(TEXTS)]})},
            {"id": "key", "text": "said"},
        ),
        (
            {"corpus_tsv": each("{number}\thttps://example.org/{number}\t{text} daily")},
            {"id": "column1", "text": "column3"},
        ),
        (
            {"qrels_csv": "Thema,Text\n" + each("{number},{number}")},
            {"query": "Thema", "document": "Text"},
        ),
    ],
)
def test_a_table_of_an_unknown_shape_gets_an_offer_that_builds_only_when_filled_in(declared, files, values):
    tables(declared, **files)
    printed = refused_by_new(declared)
    assert all(f"`{name}`" in printed or f"[].{name}`" in printed for name in values.values())
    declared.paste(printed)
    assert "must be filled in" in declared.refusal().message
    declared.paste(filled(printed, **values))
    assert labelled(declared.read().data) == EACH_ITS_OWN


def test_a_spare_column_of_standard_qrels_can_be_ignored(declared):
    tables(declared, qrels_csv="qid,docid,by\n" + each("{number},{number},ann") + "0,1,bob\n")
    assert "`ignore`" in refused_by_new(declared)
    report = nanospec.new("H", "en", {"t": declared.folder / "raw"}, specs=declared.specs, ignore=["By"])
    assert report.created["H/t"].counts.positive_qrels == 5


SGML = """\
<DOC><DOCNO> 0 </DOCNO><DATE>1990</DATE><H3><TI>Bees</TI></H3><LP>They dance.</LP>
<TEXT><!-- note --><F P=105>AT&amp;T</F> saw a < b&hyph;c.<P>One.</P><P>Two.</P></TEXT></DOC>
<DOC>
<DOCNO>1</DOCNO>
Honey &#107;eeps.
</DOC>
"""


def test_sgml_keeps_titles_and_leads_loses_markup_and_counts_the_rest(declared):
    tables(declared, range(2), range(2), corpus_sgml=SGML)
    data = declared.read().data
    assert data.corpus == {"0": "Bees\n\nThey dance.\n\nAT&T saw a < b-c. One. Two.", "1": "Honey keeps."}
    assert [(each.what, each.count) for each in data.passed_over] == [("the text of <DATE>", 1)]


def test_a_stored_sgml_table_keeps_its_texts(tiny):
    (tiny.data / "corpus/t.jsonl").unlink()
    (tiny.data / "corpus/t.sgml").write_text(
        "<DOC><DOCNO>d1</DOCNO><HL>x</HL><TEXT><P>a &amp; b</P><!-- c --></TEXT></DOC>"
    )
    assert load_task_data(tiny.data, "t").corpus == {"d1": "<P>a &amp; b</P><!-- c -->"}


def test_subtopics_give_a_pair_its_highest_grade(declared):
    tables(declared, qrels_txt="0 1 0 0\n0 2 0 2\n0 3 0 1\n1 1 1 1\n")
    data = declared.read().data
    assert data.judgments == {"0": {"0": 2}, "1": {"1": 1}}
    assert "subtopics" in data.passed_over[0].what


def test_an_instruction_is_an_error_until_the_query_has_it(declared):
    topics = [
        {"id": at, "text": text[:4], "instruction": text[4:], "excluded_ids": []} for at, text in enumerate(TEXTS)
    ]
    tables(declared, topics_json=json.dumps(topics))
    printed = refused_by_new(declared)
    assert ("`instruction`" in printed, "excluded_ids" in printed) == (True, False)
    declared.paste(
        printed.replace("queries, id: id, text: text", "queries, id: id, text: '{{ text }}{{ instruction }}'")
    )
    assert nanospec.build(declared.specs).findings == []
    assert labelled(declared.loaded().data) == EACH_ITS_OWN


def test_what_narrows_a_corpus_is_an_error_for_a_new_task_and_a_warning_for_one_with_figures(declared):
    topics = [{"id": at, "text": text, "negative_ids": [3]} for at, text in enumerate(TEXTS)]
    tables(declared, topics_json=json.dumps(topics))
    declared.raw("raw/top_ranked/test.jsonl", '{"query-id": 0, "corpus-ids": [0, 1]}')
    report = nanospec.build(declared.specs)
    assert [each.message.split("`")[1] for each in report.errors] == ["top_ranked", "negative_ids"]
    edit(declared.task, "  layout:", "  ignore: [top_ranked, negative_ids]\n  layout:")
    assert nanospec.build(declared.specs).findings == []
    edit(declared.task, "  ignore: [top_ranked, negative_ids]\n", "")
    report = nanospec.build(declared.specs)
    assert (report.ok, rules_of(report)) == (True, ["passed-over"] * 2)


@pytest.mark.parametrize(
    "qrels",
    [
        {"qrels_jsonl": '{"query-id": 0, "corpus-id": ["0", "1", "2"], "score": [2, 1, 0]}'},
        {"qrels_csv": "query-id,corpus-id,score\n0,\"['0', '1', '2']\",[2 1 0]\n"},
    ],
)
def test_a_list_under_corpus_id_is_several_judgments(declared, qrels):
    tables(declared, **qrels)
    assert declared.read().data.judgments == {"0": {"0": 2, "1": 1, "2": 0}}


def test_validate_warns_of_twins_and_of_excluded_ids(tiny):
    rows = [{"_id": "q1", "text": "apples", "excluded_ids": ["d2"]}, {"_id": "q2", "text": "apples "}]
    write_jsonl(tiny.data / "queries/t.jsonl", rows)
    assert rules_of(nanospec.validate(tiny.specs))[:2] == ["query-twins", "passed-over"]


@pytest.mark.parametrize(
    ("name", "content", "columns"),
    [
        ("a.csv", "Question,Answer\n" + each("{text},{text} daily"), {}),
        ("a.jsonl", each('{{"anchor": "{text}", "positive": ["{text} daily"], "negative_1": "no"}}'), {}),
        (
            "a.txt",
            "Frage\tAntwort\n" + each("{text}\t{text} daily"),
            {"query_column": "Frage", "document_column": "antwort"},
        ),
        (
            "a.json",
            json.dumps(
                {
                    "queries": dict(enumerate(TEXTS)),
                    "corpus": {number: f"{text} daily" for number, text in enumerate(TEXTS)},
                    "relevant_docs": {number: [number] for number in range(4)},
                }
            ),
            {},
        ),
    ],
)
def test_new_takes_one_file_and_writes_a_source_that_gives_the_same(declared, name, content, columns):
    nanospec.new("G", tasks={"t": declared.raw(name, content)}, specs=declared.specs, overwrite=True, **columns)
    assert labelled(declared.loaded().data) == EACH_ITS_OWN
    report = nanospec.build(declared.specs)
    assert (report.ok, report.written, report.edits) == (True, [], [])


def test_a_source_outside_the_repository_is_read_but_not_written(declared, tmp_path):
    outside = write(tmp_path / "faq.csv", declared.PAIRS)
    ran = cli("new", "G", "--task", f"u={outside}", "--specs", declared.specs)
    assert "has no `source`, because its files are outside" in ran.err
    assert "\nsource:" not in (declared.specs / "G/u.yaml").read_text()
    assert nanospec.validate(declared.specs / "G/u.yaml", require_data=True).ok


@pytest.mark.parametrize(
    ("known", "labelled_as"),
    [
        ([f"123456789012345678{n}" for n in range(4)], ["1.23457E+18"] * 4),
        (["17.010", "17.001", "2", "3"], ["17.01", "2", "2", "3"]),
    ],
)
def test_no_block_is_offered_for_digits_that_are_lost(declared, known, labelled_as):
    tables(declared, documents=known, labels=list(enumerate(labelled_as)))
    printed = refused_by_new(declared)
    assert "only the original file" in printed
    assert "source:" not in printed


def test_numbering_that_is_off_by_one_is_caught_though_a_query_is_unjudged(declared):
    topics = "".join(f"{number}\ttopic {number}\n" for number in range(1, 51))
    tables(declared, labels=[(number, 0) for number in range(50) if number != 11], topics_tsv=topics)
    assert "numbering" in declared.refusal().message


def test_one_chance_likeness_is_no_error(declared):
    tables(declared, labels=[(0, 0), (1, 1), (1, "CAR_3")])
    assert rules_of(declared.read()) == ["dangling-id"]


def test_a_crawled_page_costs_no_other_document_and_no_prose(declared):
    pages = ["one <!-- counter > two", "if p<q and n>3<br>next<script>var a;</script> <b>b</b>old", "<!-- ad -->three"]
    corpus = "".join(f"<DOC><DOCNO>{number}</DOCNO><TEXT>{page}</TEXT></DOC>\n" for number, page in enumerate(pages))
    tables(declared, range(3), range(3), corpus_sgml=corpus)
    assert list(declared.read().data.corpus.values()) == ["one  counter > two", "if p<q and n>3 next bold", "three"]


def test_a_stored_table_that_has_its_declared_counts_is_only_warned_of(tiny):
    (tiny.data / "qrels/t.jsonl").unlink()
    write(tiny.data / "qrels/t.csv", "qid,docid,by\nq1,d1,ann\nq2,d2,bob\nq2,d4,ann\n")
    report = nanospec.validate(tiny.specs)
    assert (report.ok, rules_of(report)) == (True, ["ambiguous-file"])
    write(tiny.task, "spec_version: 2\nname: t\n")
    assert nanospec.sync(tiny.specs).exit_code == 1
