"""`new`, from the command line to a group that passes `check`. The texts here are model-written."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest
from support import MINILM, SAMPLE, SHARED, cli, edit, full_after, needs_shared, rules_of, write, write_jsonl

import nanospec
from nanospec.core.errors import NanospecError
from nanospec.core.staging import staging
from nanospec.spec.loader import load_specs
from nanospec.tables.dataset import load_task_data

ENGLISH = {"why bees dance": "Bees dance near flowers.", "storing honey": "Honey is stored in wax.", "wasps": "A wasp."}


def pairs(folder, documents_by_query):
    rows = list(enumerate(documents_by_query.items()))
    write_jsonl(folder / "corpus.jsonl", [{"_id": f"d{key}", "text": text} for key, (_, text) in rows])
    write_jsonl(folder / "queries.jsonl", [{"_id": f"q{key}", "text": text} for key, (text, _) in rows])
    write(folder / "qrels" / "test.tsv", "".join(f"q{key}\td{key}\t1\n" for key, _ in rows))
    return folder


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def checked(specs):
    assert cli("generate", specs).code == 0
    report = nanospec.check(specs)
    assert report.ok, report.to_dict()
    assert {result.status for result in report.results} == {"match", "agrees"}
    return report


def judged_texts(data):
    return {(data.queries[row.query_id].strip(), data.corpus[row.document_id].strip()) for row in data.judgment_rows}


def only_task(specs):
    (task,) = load_specs(specs).tasks
    return task


@pytest.fixture
def specs(tmp_path):
    return tmp_path / "specs"


@pytest.fixture
def source(tmp_path):
    return pairs(tmp_path / "source", ENGLISH)


@needs_shared
@pytest.mark.parametrize("language", ["ar", "de", "th", "zh"])
def test_xquad(specs, language):
    file = SHARED / "native" / "xquad" / f"xquad.{language}.json"
    assert cli("new", "G", "--language", language, "--task", f"x={file}", "--specs", specs).code == 0
    assert checked(specs).findings == []
    assert only_task(specs).scores("bm25")["ndcg@10"] >= 0.9


def cut_as_published(specs, language, layout, source):
    cut = "{select: first, fill: first, repeated_queries: drop, negatives: drop}"
    files = f"{{x: {{path: {os.path.relpath(source, specs / 'G')}}}}}"
    write(specs / "G/group.yaml", f"spec_version: 2\nname: G\nlanguage: {language}\ndata: {{path: data}}\n")
    write(specs / "G/x.yaml", f"spec_version: 2\nname: x\nsource: {{files: {files}, layout: {layout}, cut: {cut}}}\n")
    assert nanospec.build(specs, allow_outside=True).ok
    return only_task(specs)


@needs_shared
def test_xquad_is_cut_as_published(specs):
    cut_as_published(specs, "th", "squad", SHARED / "native" / "xquad" / "xquad.th.json")
    published = load_task_data(SHARED / "nano" / "NanoMTEB-Thai", "xqu_ad_th")
    assert judged_texts(load_task_data(specs / "G" / "data", "x")) == judged_texts(published)


@needs_shared
def test_scifact_is_cut_as_published(specs):
    task = cut_as_published(specs, "en", "beir", SHARED / "native" / "beir-scifact")
    spec = task.spec
    assert spec.counts.queries == 200
    assert spec.counts.documents == 5183
    assert spec.counts.positive_qrels == 226
    published = load_task_data(SHARED / "nano" / "NanoMedical", "NanoSciFact").hashes
    assert task.lock.hashes["queries"] == published["queries"]
    assert task.lock.hashes["qrels"] == published["qrels"]
    assert nanospec.validate(specs, require_data=True).ok


@pytest.mark.parametrize(
    ("language", "stemmer", "texts"),
    [
        # Without their vowel signs, the words of each set are one and the same.
        ("bn", None, {"কাল": "কাল আসবে", "কুল": "কুল খাবে", "কিল": "কিল মারবে", "কোল": "কোল ভরবে"}),
        ("hi", "hindi", {"दिल": "दिल धड़कता", "दाल": "दाल पकती", "मूल": "मूल कारण", "मेल": "मेल मिलाप"}),
        ("sw", None, {"nyuki": "Nyuki hucheza.", "asali": "Asali ni tamu.", "maua": "Maua yananukia."}),
        ("no", "norwegian", {"hus": "Husene er røde.", "bil": "Bilene er raske.", "båt": "Båtene er små."}),
    ],
)
def test_the_tokenizer_suits_the_language(tmp_path, specs, language, stemmer, texts):
    assert nanospec.new("G", language, {"t": pairs(tmp_path / "source", texts)}, specs=specs).findings == []
    task = only_task(specs)
    assert task.language == language
    assert task.subsets["bm25"].recipe.stemmer == stemmer
    assert task.scores("bm25")["ndcg@10"] == 1
    checked(specs)


def test_an_unfit_language_is_noticed(specs):
    report = nanospec.new("G", "en", {"th_everyday": SAMPLE}, specs=specs)
    assert rules_of(report) == ["query-without-hits", "texts-in-another-script", "no-better-than-chance"]
    assert report.findings[0].location.file == SAMPLE / "data" / "queries" / "th_everyday.jsonl"


def test_the_spec_records_how_it_was_made_and_needs_no_sync(specs, source):
    ran = cli("new", "G", "--language", "en", "--task", f"a={source}", "--task", f"b={source}", "--specs", specs,
              "--max-queries", 2, "--seed", 0, "--format", "json")  # fmt: skip
    assert ran.json["created"][1] == {
        "task": "G/b",
        "counts": {"queries": 2, "documents": 3, "positive_qrels": 2},
        "dropped": {"queries_over_limit": 1},
    }
    task = only_task(specs / "G" / "b.yaml")
    cut = task.lock.cut
    assert cut.source == "source"
    assert cut.format == "beir"
    assert cut.max_queries == 2
    assert cut.max_documents == 10_000
    assert cut.seed == 0
    assert task.spec.subsets == {}
    assert task.spec.training.evaluation_split == "test"
    assert len(task.spec.examples) == 2
    assert task.lock.subset("bm25").versions.keys() == {"bm25s", "regex", "pystemmer"}
    assert nanospec.sync(specs, complete=True).edits == []


def test_a_model_adds_dense_and_hybrid(specs, source):
    nanospec.new("G", "en", {"t": source}, specs=specs, model=MINILM, query_prompt="query: ")
    task = only_task(specs)
    recipe = task.subsets["dense"].recipe
    assert list(task.spec.profiles) == ["bm25", "dense", "reranking_hybrid"]
    assert len(recipe.revision) == 40
    assert recipe.query_prompt == "query: "
    assert "torch" in task.lock.subset("dense").versions
    checked(specs)
    with pytest.raises(NanospecError, match="another model or prompt"):
        nanospec.new("G", tasks={"u": source}, specs=specs, model=MINILM, query_prompt="ask: ")


def test_a_model_folder_is_respelled_from_the_group(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "models" / "mine" / "config.json", "{}")
    nanospec.new("G", "en", model="./models/mine")
    (group,) = load_specs("specs", skeletons=True).groups
    assert group.subsets["dense"].recipe.model == "../../models/mine"


def test_the_schema_line_never_points_at_nothing(tmp_path, specs):
    nanospec.new("Without", "en", specs=specs)
    nanospec.write_schemas(tmp_path / "schemas")
    nanospec.new("With", "en", specs=specs)
    assert "$schema" not in (specs / "Without" / "group.yaml").read_text()
    assert (specs / "With" / (specs / "With" / "my_task.yaml").read_text().split("$schema=")[1].split()[0]).is_file()


def test_adding_a_task_keeps_comments_and_corrects_the_groups_figures(tiny, source):
    tiny.append(tiny.group, "totals: {tasks: 1, queries: 2}  # checked\nprofiles:\n  bm25: {ndcg@10: 0.8066}\n")
    before = tiny.group.read_text()
    assert cli("new", "G", "--task", f"u={source}", "--specs", tiny.specs).code == 0
    assert tiny.group.read_text() == before.replace("1, queries: 2", "2, queries: 5").replace("0.8066", "0.8226")
    assert nanospec.validate(tiny.specs, require_data=True).ok


def test_a_task_in_another_language_gets_its_own_tokenizer(tiny):
    nanospec.new("G", "th", {"th_everyday": SAMPLE}, specs=tiny.specs)
    task = only_task(tiny.specs / "G" / "th_everyday.yaml")
    subset = task.subsets["bm25"]
    assert task.language == "th"
    assert subset.depth == 3
    assert subset.recipe.tokenizer == "newmm"
    assert "pythainlp" in task.lock.subset("bm25").versions


def test_a_task_made_with_other_versions_says_so(tiny, source):
    edit(tiny.group, "tokenizer: unicode", "tokenizer: unicode, versions: {bm25s: '0.0.1'}")
    nanospec.new("G", tasks={"u": source}, specs=tiny.specs)
    assert only_task(tiny.specs / "G" / "u.yaml").lock.subset("bm25").versions["bm25s"] == version("bm25s")


def test_the_smallest_group_can_take_a_task(specs, source):
    write(specs / "G" / "group.yaml", "spec_version: 2\nname: G\nlanguage: en\n")
    nanospec.new("G", tasks={"t": source}, specs=specs)
    checked(specs)


def test_a_subset_that_cannot_be_built_waits_unless_the_group_scores_it(tiny, source):
    tiny.append(tiny.group, "  dense: {recipe: {engine: dense, model: ./absent}}\n")
    report = nanospec.new("G", tasks={"u": source}, specs=tiny.specs)
    assert [(result.subset, result.status) for result in report.results] == [("dense", "not_run")]
    tiny.append(tiny.group, "profiles: {dense: {ndcg@10: 0.5}}\n")
    with pytest.raises(NanospecError, match="`dense` of G/v cannot be built"):
        nanospec.new("G", tasks={"v": source}, specs=tiny.specs)


def test_overwrite_replaces_the_named_task_and_its_old_tables(tiny, source):
    group = tiny.group.read_bytes()
    nanospec.new("G", tasks={"t": source}, specs=tiny.specs, overwrite=True)
    assert {path.name for path in snapshot(tiny.specs)} == {"group.yaml", "t.yaml", "t.lock", "t.parquet"}
    assert tiny.group.read_bytes() == group
    assert only_task(tiny.specs).spec.counts.queries == 3
    assert nanospec.validate(tiny.specs, require_data=True).ok


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("G --task t={source}", "pass --overwrite"),
        ("G --task T={source}", "pass --overwrite"),
        ("G --task t={specs}/G --overwrite", "is the source"),
        ("G", "exists already"),
        ("g --language en", "only in case"),
        ("H", "give its --language"),
        ("../H --language en", "cannot name a group"),
        ("H --language English", "is not a language tag"),
        ("H --language en --task {source}", "is not NAME=SOURCE"),
        ("H --language en --task index={source}", "reserved"),
        ("H --language en --task a={source} --task A={source}", "given twice"),
        ("H --language en --task a={source}/absent", "does not exist"),
        ("H --language en --task a={source} --task b={source}/qrels", "no known layout"),
        ("G --task a={source} --task b={source}/qrels", "no known layout"),
        ("H --language en --task a={source} --no-cut --seed 1", "has no meaning"),
        ("H --language en --task a={source} --max-queries 0", "cannot be 0"),
        ("H --language en --task a={source} --model ./absent", "does not exist"),
        ("H --language en --task a={source} --query-prompt x", "--model"),
    ],
)
def test_a_refusal_names_the_remedy_and_changes_nothing(tmp_path, tiny, source, arguments, message):
    before = snapshot(tmp_path)
    ran = cli(
        "new", *(word.format(source=source, specs=tiny.specs) for word in arguments.split()), "--specs", tiny.specs
    )
    assert ran.code == 2
    assert snapshot(tmp_path) == before
    assert message in ran.err


def test_a_group_on_the_hub_is_not_shadowed(tiny, source):
    edit(tiny.group, "{path: data}", "{hub: owner/G}")
    with pytest.raises(NanospecError, match="tables are on the Hub"):
        nanospec.new("G", tasks={"u": source}, specs=tiny.specs)


def test_faults_of_an_uncut_source_are_errors_at_its_rows(specs, source):
    write(source / "qrels" / "test.tsv", "q0\td0\t1\nq1\tgone\t1\n")
    ran = cli("new", "G", "--language", "en", "--task", f"t={source}", "--specs", specs, "--no-cut")
    assert ran.code == 1
    assert not specs.exists()
    assert "error[dangling-id]" in ran.out
    assert "test.tsv:2" in ran.out


def start(group, specs, *tasks, **options):
    command = [sys.executable, "-m", "nanospec", "new", group, "--language", "en", "--specs", specs]
    return subprocess.Popen([*command, *(f"--task={task}" for task in tasks)], stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(("group", "ending"), [("H", signal.SIGKILL), ("G", signal.SIGKILL), ("H", signal.SIGINT)])
def test_a_kill_leaves_no_half_group(tmp_path, tiny, source, group, ending):
    before = snapshot(tiny.specs)
    os.mkfifo(pipe := tmp_path / "slow.json")
    with start(group, tiny.specs, f"a={source}", f"b={pipe}") as process, pipe.open("w"):
        assert snapshot(tiny.specs) != before  # the first task's tables are written by now
        process.send_signal(ending)
        process.wait()
    left = snapshot(tiny.specs)
    if ending == signal.SIGKILL:
        left = {path: content for path, content in left.items() if ".partial" not in str(path)}
    assert left == before
    nanospec.new(group, "en", {"a": source}, specs=tiny.specs)
    assert nanospec.validate(tiny.specs, require_data=True).ok


@pytest.mark.parametrize("group", ["G", "H"])
def test_a_full_disk_leaves_no_half_group(tiny, source, group):
    before = snapshot(tiny.specs)
    process = start(group, tiny.specs, f"a={source}", preexec_fn=full_after(900))
    assert b"Check the free space" in process.communicate()[1]
    assert process.returncode == 2
    assert snapshot(tiny.specs) == before


def test_a_failure_among_the_renames_undoes_the_earlier_ones(tmp_path):
    old, gone = write(tmp_path / "old", "old"), write(tmp_path / "gone", "gone")
    (tmp_path / "folder").mkdir()

    def stage_all():
        with staging(tmp_path) as stage:
            stage.remove([gone])
            for name in ("old", "added", "folder"):
                write(stage.path_for(tmp_path / name), "new")

    with pytest.raises(NanospecError, match="it is unchanged"):
        stage_all()
    assert snapshot(tmp_path) == {old: b"old", gone: b"gone"}
