"""The layouts that `new` recognises. The texts here are model-written."""

import gzip
import json

import pytest
from support import SAMPLE, SHARED, needs_shared, write, write_jsonl

from nanospec.core.errors import InputError, NanospecError
from nanospec.scaffold.task_source import reader_for
from nanospec.sources.access import Access
from nanospec.tables.hints import Hints

SQUAD_2 = {
    "data": [
        {
            "title": "Bees",
            "paragraphs": [
                {
                    "context": "Bees dance to point at flowers.",
                    "qas": [
                        {"id": "007", "question": "Why do bees dance?", "answers": [{"text": "to point"}]},
                        {"id": "8", "question": "Do wasps dance?", "answers": [], "is_impossible": True},
                    ],
                },
                {"context": "Honey keeps for years.", "qas": []},
                {"context": "Bees dance to point at flowers.", "qas": [{"id": 9, "question": "What points?"}]},
            ],
        }
    ]
}


def read(path, split=None, task="t"):
    reader = reader_for(str(path), task, path.parent, Access.of(None, outside=True), {}, {"split": split})
    return reader.spec.layout, reader._source(Hints(raw=True))


def texts(rows):
    return {row.id: row.text for row in rows}


def beir(folder, *splits):
    write_jsonl(folder / "corpus.jsonl", [{"_id": "d", "title": "Bees", "text": "They dance."}])
    write_jsonl(folder / "queries.jsonl", [{"_id": split, "text": split} for split in splits])
    for split in splits:
        write(folder / "qrels" / f"{split}.tsv", f"query-id\tcorpus-id\tscore\n{split}\td\t1\n")
    return folder


@pytest.mark.parametrize(
    ("present", "asked", "taken"),
    [("train dev test", None, "test"), ("train dev", None, "dev"), ("train test", "train", "train"), ("a", None, "a")],
)
def test_beir_split(tmp_path, present, asked, taken):
    layout, source = read(beir(tmp_path, *present.split()), asked)
    assert layout == "beir"
    assert source.split == taken
    assert source.judgments[0].query_id == taken
    assert texts(source.documents()) == {"d": "Bees\n\nThey dance."}


@pytest.mark.parametrize(
    ("present", "asked", "remedy"),
    [("train", None, "say with --split"), ("a b", None, "say with --split"), ("test", "tset", "did you mean `test`")],
)
def test_an_unclear_split_is_not_guessed(tmp_path, present, asked, remedy):
    with pytest.raises(NanospecError, match=remedy):
        read(beir(tmp_path, *present.split()), asked)


def test_squad_2_leaves_out_unanswerable_questions_and_keeps_their_paragraphs(tmp_path):
    file = tmp_path / "dev.json.gz"
    file.write_bytes(gzip.compress(f"{json.dumps(SQUAD_2, indent=1)}\n// a remark".encode("utf-16")))
    layout, source = read(file)
    documents = texts(source.documents())
    assert layout == "squad"
    assert list(texts(source.queries)) == ["007", "9"]
    assert list(documents.values()) == ["Bees dance to point at flowers.", "Honey keeps for years."]
    assert {documents[row.document_id] for row in source.judgments} == {"Bees dance to point at flowers."}
    assert source.dropped == {"unanswerable_questions": 1, "repeated_documents": 1}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps(SQUAD_2)[:-9], r"dev.json:\d+: .*not whole, valid JSON"),
        (
            json.dumps(SQUAD_2).replace('"question"', '"q"'),
            r"at data\[0\].paragraphs\[0\].qas\[0\]: .* no field `question`",
        ),
        (json.dumps(SQUAD_2).replace('"title"', '"paragraphs"'), "occurs twice"),
        (json.dumps(SQUAD_2).replace("Honey", "\\ud83d"), "surrogate"),
        ('{"_id": "d", "text": "a corpus alone"}', "no field is known as the query"),
    ],
)
def test_faulty_squad_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "dev.json", text))


def test_trec_sgml_in_nested_folders(tmp_path):
    write(tmp_path / "topics.301-350", "<top>\n<num> Number: 301\n<title> bee dances\n<desc> More.\n</top>\n")
    write(tmp_path / "qrels.301-350.txt", "301 0 A-1 1\n301 0 a%20b 0\n")
    write(tmp_path / "docs" / "one" / "A", "<DOC>\n<DOCNO> A-1 </DOCNO>\n<TEXT>\nBees dance.\n</TEXT>\n</DOC>\n")
    write_jsonl(tmp_path / "docs" / "two.jsonl", [{"id": "a%20b", "contents": "Wasps sting."}])
    write(tmp_path / "docs" / "README", "Not a document.")
    layout, source = read(tmp_path)
    assert layout == "trec"
    assert texts(source.queries) == {"301": "bee dances"}
    assert texts(source.documents()) == {"A-1": "Bees dance.", "a%20b": "Wasps sting."}


def test_trec_files_of_several_splits(tmp_path):
    write(tmp_path / "collection.tsv", "d1\tBees dance.\n")
    for split in ("train", "dev"):
        write(tmp_path / f"queries.{split}.tsv", f"{split}1\twhy\n")
        write(tmp_path / f"qrels.{split}.tsv", f"{split}1 0 d1 1\n")
    assert [read(tmp_path, split)[1].queries[0].id for split in (None, "train")] == ["dev1", "train1"]
    with pytest.raises(NanospecError, match="no qrels with `test`"):
        read(tmp_path, "test")
    write(tmp_path / "qrels.dev.small.tsv", "dev1 0 d1 1\n")
    with pytest.raises(NanospecError, match="several qrels"):
        read(tmp_path)


def test_a_word_chooses_among_topics_that_share_their_qrels(tmp_path):
    for name, text in (("docs.tsv", "d1\tBees.\n"), ("query-long.tsv", "1\twhy so\n"), ("query-short.tsv", "1\twhy\n")):
        write(tmp_path / name, text)
    qrels = write(tmp_path / "qrels", "1 0 d1 1\n")
    assert [read(tmp_path, word)[1].queries[0].text for word in ("long", "short")] == ["why so", "why"]
    qrels.rename(tmp_path / "qrels.train")
    with pytest.raises(NanospecError, match="no qrels with `long`"):
        read(tmp_path, "long")


def test_the_parts_of_one_split_are_read_together_and_other_files_are_not(tmp_path):
    for name in ("dev/part_0", "dev/part_1", "train/part_0"):
        write(tmp_path / "a" / f"{name}.json", json.dumps({"context": name, "qas": {"id": name, "question": "why"}}))
    layout, source = read(tmp_path / "a")
    assert (layout, source.split, list(texts(source.queries))) == ("squad", "dev", ["dev/part_0", "dev/part_1"])
    for language in ("de", "th"):
        write(tmp_path / "b" / f"x.{language}.json", json.dumps(SQUAD_2))
    with pytest.raises(NanospecError, match=r"(?s)give --split a word.*x.de.json has.*x.th.json has"):
        read(tmp_path / "b")
    assert [file.name for file in read(tmp_path / "b", "th")[1].files["corpus"]] == ["x.th.json"]


def test_a_blind_squad_file_keeps_its_questions(tmp_path):
    blind = [{"paragraphs": [{"context": "Bees.", "qas": [{"id": 1, "question": "Who?", "answers": []}]}]}]
    assert texts(read(write(tmp_path / "test.json", json.dumps(blind)))[1].queries) == {"1": "Who?"}


def test_tables_are_chosen_by_the_task_name_or_the_split():
    assert len(read(SAMPLE, task="th_everyday")[1].queries) == 25
    assert len(read(SAMPLE / "data", "en_science")[1].queries) == 24
    with pytest.raises(NanospecError, match="en_household, en_science, th_everyday; say with --split"):
        read(SAMPLE)


def test_an_unknown_layout_lists_the_known_ones(tmp_path):
    with pytest.raises(NanospecError, match=r"no known layout.*SQuAD.*BEIR"):
        read(tmp_path)


@needs_shared
def test_topics_and_qrels_without_a_corpus():
    with pytest.raises(NanospecError, match="holds no corpus"):
        read(SHARED / "native" / "miracl-th-dev")


def test_a_link_back_to_its_folder_repeats_no_document(tmp_path):
    write(tmp_path / "topics.tsv", "q1\twhy\n")
    write(tmp_path / "qrels.txt", "q1 0 d1 1\n")
    write(tmp_path / "docs" / "a.tsv", "d1\tBees dance.\n")
    (tmp_path / "docs" / "again").symlink_to(".")
    assert [row.id for row in read(tmp_path)[1].documents()] == ["d1"]
