"""Only what can be compared is compared: a run's settings file, its direction, its depth and its form."""

import csv
import gzip
import hashlib
import io
import json
from functools import partial
from pathlib import Path

import pytest
from support import cli, edit, rules_of, write
from tiny_models import save_tiny_model, tiny_bert, word_task

import nanospec


def overlap(query, documents):
    return [len(set(query.split()) & set(text.split())) - at / 100 for at, text in enumerate(documents.values())]


def in_order(query, documents):
    return [*documents]


@pytest.fixture
def task(tmp_path):
    return word_task(tmp_path)


@pytest.fixture
def saved(task, tmp_path):
    nanospec.evaluate(task, model=overlap, out=tmp_path / "runs")
    return tmp_path / "runs/G/t.run"


def refusal(result):
    assert (result.exit_code, result.results[0].status, result.results[0].scores) == (1, "not_scored", {})
    (finding,) = result.findings
    return f"{finding.rule}: {finding.message}"


def test_a_run_of_another_version_is_refused_in_every_form(task, saved, tmp_path):
    evaluation = nanospec.evaluate(task, model=overlap)
    nanospec.generate(task.parent)
    of_config = nanospec.run(tmp_path / "docs_out/G/configs/t.bm25.yaml", out=tmp_path / "config").files["run"]
    assert nanospec.score(task, of_config).system == {"kind": "run", "recipe": "bm25"}
    task.write_text(task.read_text() + "version: 2\n")
    saved.write_bytes(saved.read_bytes().replace(b"\n", b"\r\n"))
    for runs in (saved, saved.parent.parent, {"G/t": saved}, evaluation, of_config):
        for result in (nanospec.score(task, runs), nanospec.compare(task, {"old": runs})):
            assert refusal(result).startswith("run-of-another-task: the run was made on version 1 of G/t")


def test_a_run_of_another_task_or_other_tables_is_refused(task, saved, tmp_path):
    assert "made on `G/t`, not on G/u" in refusal(nanospec.score(word_task(tmp_path, "u", seed=1), saved))
    edit(tmp_path / "raw-G-t/corpus/t.jsonl", '"d59", "text": "', '"d59", "text": "w1 ')
    assert nanospec.sync(task).ok
    assert "its corpus changed" in refusal(nanospec.score(task, saved))


def test_settings_that_were_left_beside_a_new_run_only_warn(task, saved):
    task.write_text(task.read_text() + "version: 2\n")
    write(saved, "".join(f"q{at} Q0 d{at * 5} 1 1 mine\n" for at in range(12)))
    result = nanospec.score(task, saved)
    assert (result.ok, rules_of(result), result.system) == (True, ["run-of-another-task"], {"kind": "run"})


def test_a_packed_run_is_held_to_its_settings(task, saved):
    saved.with_name("t.run.gz").write_bytes(gzip.compress(saved.read_bytes()))
    saved.unlink()
    assert nanospec.score(task, saved.parent).system["model"] == "overlap"
    task.write_text(task.read_text() + "version: 2\n")
    assert "made on version 1" in refusal(nanospec.score(task, saved.parent))


@pytest.mark.parametrize("kept", [0, -20])
def test_damaged_settings_are_not_passed_over_in_silence(task, saved, kept):
    settings = saved.with_name("t.run.json")
    settings.write_bytes(settings.read_bytes()[:kept])
    result = nanospec.score(task, saved)
    assert (result.results[0].status, rules_of(result)) == ("scored", ["run-settings-damaged"])


def test_tasks_that_are_reranked_one_by_one_are_one_system(task, tmp_path):
    other, first, runs = word_task(tmp_path, "u", seed=1), tmp_path / "first", tmp_path / "runs"
    nanospec.evaluate(task.parent, model=in_order, out=first)
    for each in (task, other):
        nanospec.evaluate(each, model=overlap, rerank=first / f"G/{each.stem}.run", out=runs)
    assert nanospec.score(task.parent, runs).summary()["scored"] == 2
    nanospec.evaluate(other, model=overlap, out=tmp_path / "better")
    nanospec.evaluate(other, model=overlap, rerank=tmp_path / "better/G/u.run", out=runs, overwrite=True)
    assert "differ in first_stage" in refusal(nanospec.score(task.parent, runs))


def test_a_first_stage_that_changed_under_its_path_makes_another_system(task, tmp_path):
    other, first, runs = word_task(tmp_path, "u", seed=1), tmp_path / "first", tmp_path / "runs"
    rerank = partial(nanospec.evaluate, model=overlap, rerank=first, depth=20)
    nanospec.evaluate(task.parent, model=in_order, out=first)
    assert [rerank(task, out=runs).ok for _ in range(2)] == [True, True]
    nanospec.evaluate(task.parent, model=overlap, out=first, overwrite=True)
    rerank(other, out=runs)
    assert "differ in first_stage_model" in refusal(nanospec.score(task.parent, runs))

    (first / "G/t.run.json").unlink()
    before = rerank(task, out=tmp_path / "bare")
    write(first / "G/t.run", "".join(f"q{at} Q0 d{at} 1 1 mine\n" for at in range(12)))
    after = rerank(task, out=tmp_path / "bare")
    assert "they differ in candidates_hash" in after.problem
    notes = [nanospec.compare(task, {"a": tmp_path / "bare", "b": each}).notes for each in (before, after)]
    assert ["offered different candidates" in str(each) for each in notes] == [False, True]


def test_a_loaded_model_with_another_pooling_is_another_system(task, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

    reader = Transformer(tiny_bert(tmp_path / "base"))
    mean, again, most = (SentenceTransformer(modules=[reader, Pooling(16, mode)]) for mode in ("mean", "mean", "max"))
    problems = [nanospec.evaluate(task, model=each, out=tmp_path / "runs").problem for each in (mean, again, most)]
    assert (problems[:2], "not this system's run" in problems[2]) == ([None, None], True)


def test_the_predictions_of_two_models_are_two_systems(task, tmp_path):
    def predict(name, model, revision):
        meta = {"mteb_model_meta": {"model_name": model, "revision": revision}}
        write(tmp_path / f"mteb/{name}_predictions.json", json.dumps(meta | {"default": {"test": {"q0": {"d0": 1}}}}))
        return nanospec.score(task.parent, tmp_path / "mteb")

    word_task(tmp_path, "u", seed=1)
    predict("t", "m", "a" * 40)
    assert f"m at commit {'a' * 40}" in predict("u", "m", "a" * 40).to_markdown()
    assert "differ in model" in refusal(predict("u", "other", "a" * 40))
    assert "differ in revision" in refusal(predict("u", "m", "b" * 40))


@pytest.mark.parametrize("ending", ["_predictions.json", ".bm25.0a1b2c3d_predictions.json", "_predictions.json.gz"])
def test_predictions_of_mteb_on_other_queries_are_refused(tiny, tmp_path, ending):
    run = {"mteb_model_meta": {"model_name": "m"}, "default": {"test": {"q1": {"d1": 1}, "q2": {"d2": 1}}}}
    file, content = tmp_path / f"G.t.8ccad213{ending}", json.dumps(run).encode()
    file.write_bytes(gzip.compress(content) if ending.endswith(".gz") else content)
    assert nanospec.score(tiny.task, file).ok
    tiny.texts("queries", ("q1", "quince"), ("q2", "a pears"))
    assert "run-of-another-task" in refusal(nanospec.score(tiny.task, file))


def test_a_folder_of_two_systems_has_no_mean(task, saved, tmp_path):
    other, runs = word_task(tmp_path, "u", seed=1), saved.parent.parent
    nanospec.evaluate(other, model=in_order, out=runs)
    for result in (nanospec.score(task.parent, runs), nanospec.compare(task.parent, {"mine": runs})):
        assert "runs-of-two-systems" in refusal(result)
        assert result.means == []
    nanospec.evaluate(other, model=overlap, depth=50, out=runs, overwrite=True)
    assert nanospec.score(task.parent, runs).ok


def test_new_weights_in_the_same_folder_are_another_system(task, tmp_path):
    other, runs = word_task(tmp_path, "u", seed=1), tmp_path / "m/runs"
    save_tiny_model(tmp_path / "m")
    first = nanospec.evaluate(task, model=tmp_path / "m", out=runs)
    for name in ("README.md", ".cache/huggingface/x", "eval/ir_results.csv", "checkpoint-9/model.safetensors"):
        write(tmp_path / "m" / name, "no part of the model")
    again = nanospec.evaluate(task, model=tmp_path / "m", out=runs)
    assert (again.ok, again.results[0].cached) == (True, True)
    before = (runs / "G/t.run").read_bytes()
    assert f"with weights {first.system['weights'][:12]}" in nanospec.compare(task, {"m": runs}).to_markdown()
    save_tiny_model(tmp_path / "m", seed=1)
    assert "they differ in weights" in nanospec.evaluate(task, model=tmp_path / "m", out=runs).problem
    assert (runs / "G/t.run").read_bytes() == before
    nanospec.evaluate(other, model=tmp_path / "m", out=runs)
    assert "differ in weights" in refusal(nanospec.score(task.parent, runs))


def test_a_model_is_known_by_the_hash_that_an_earlier_release_took_with_its_card(task, tmp_path):
    model, other, runs = tmp_path / "m", word_task(tmp_path, "u", seed=1), tmp_path / "runs"
    save_tiny_model(model)
    write(model / "README.md", "a card")
    files = sorted((file for file in model.rglob("*") if file.is_file()), key=Path.as_posix)
    hashes = [(file.relative_to(model).as_posix(), hashlib.sha256(file.read_bytes()).hexdigest()) for file in files]
    earlier = hashlib.sha256(json.dumps(hashes).encode()).hexdigest()
    nanospec.evaluate(task.parent, model=model, out=runs)
    settings = json.loads((runs / "G/t.run.json").read_text())
    assert settings["system"].pop("weights") != earlier
    write(runs / "G/t.run.json", json.dumps(settings | {"versions": {"model": earlier}}))
    assert nanospec.score(task.parent, runs).ok

    recipe = f"{{engine: dense, model: ../../m, versions: {{model: '{earlier}'}}}}"
    edit(other, "\nprofiles:\n", f"\nsubsets: {{d: {{recipe: {recipe}}}}}\nprofiles:\n  d: {{ndcg@10: 1.0}}\n")
    (rerun,) = (each for each in nanospec.verify(other, subsets="d").results if each.check == "rerun")
    assert (rerun.status, rerun.causes) == ("mismatch", ())

    save_tiny_model(model, seed=1)
    assert "they differ in weights" in nanospec.evaluate(task, model=model, out=runs).problem


@pytest.mark.parametrize(("name", "is_one"), [(None, False), ("instructed", True)])
def test_prompts_may_differ_by_task_under_one_name(task, tmp_path, name, is_one):
    save_tiny_model(tmp_path / "m")
    for each, prompt in ((task, "w1 "), (word_task(tmp_path, "u", seed=1), "w2 ")):
        nanospec.evaluate(each, model=tmp_path / "m", query_prompt=prompt, name=name, out=tmp_path / "runs")
    result = nanospec.score(task.parent, tmp_path / "runs")
    assert (result.ok, result.system.get("query_prompt")) == (is_one, "varies by task" if is_one else None)


ROWS = [("q1", "d1", 1, 0.1), ("q1", "d3", 2, 0.6), ("q2", "d2", 1, 0.1), ("q2", "d4", 2, 0.1), ("q2", "d3", 3, 0.7)]


@pytest.mark.parametrize(
    ("name", "header", "line", "outcome"),
    [
        ("t.run", "", "{0} Q0 {1} {2} {3} x", "exact reverse of the ranks in 2 queries"),
        ("t.csv", "qid,docid,rank,score", "{0},{1},{2},{3}", "exact reverse"),
        ("t.csv", "query_id,doc_id,distance", "{0},{1},{3}", "is not a score"),
        ("t.csv", "query_id,doc_id,cosine_distance", "{0},{1},{3}", "is not a score"),
        ("t.jsonl", "", '{{"qid": "{0}", "docid": "{1}", "_distance": {3}}}', "is not a score"),
        ("t.csv", "query_id,doc_id,rank,Distance", "{0},{1},{2},{3}", None),
    ],
)
def test_distances_are_never_scored_backwards(tiny, tmp_path, name, header, line, outcome):
    result = nanospec.score(
        tiny.task, write(tmp_path / name, "\n".join([header, *(line.format(*row) for row in ROWS)]).lstrip())
    )
    assert outcome in refusal(result) if outcome else result.results[0].scores["ndcg@10"] == 1


@pytest.mark.parametrize(("place", "rules"), [(0, ["run-scores-rise"]), (59, [])])
def test_rising_scores_with_no_ranks_are_told_if_the_rows_order_is_the_better_one(task, tmp_path, place, rules):
    rows = (f"q{at} Q0 d{(at * 5 + row - place) % 60} 0 {row} x\n" for at in range(12) for row in range(60))
    result = nanospec.score(task, write(tmp_path / "t.run", "".join(rows)))
    assert (rules_of(result), result.results[0].scores["ndcg@10"]) == (rules, 0 if rules else 1)


def test_the_predictions_of_mteb_and_of_pyserinis_dpr_are_runs(tiny, tmp_path):
    run = {"q1": {"d1": 0.9, "d3": 0.1}, "q2": {"d2": 0.9, "d4": 0.5}}
    meta = {"mteb_model_meta": {"model_name": "m", "revision": "1"}}
    for name in ("t_predictions.json", "G.t.bm25.0a1b2c3d_predictions.json"):
        file = write(tmp_path / name[0] / name, json.dumps(meta | {"default": {"test": run}}, indent=2))
        assert nanospec.score(tiny.task, file.parent).results[0].scores["ndcg@10"] == 1
    write(file, json.dumps(meta | {"default": {"test": run, "dev": run}}))
    assert "hold 2 runs" in refusal(nanospec.score(tiny.task, file))
    hits = {query: [{"docid": key, "score": str(score)} for key, score in own.items()] for query, own in run.items()}
    write(file, json.dumps({query: {"question": "?", "answers": [], "contexts": own} for query, own in hits.items()}))
    assert nanospec.score(tiny.task, file).results[0].scores["ndcg@10"] == 1


def test_a_metric_that_a_run_is_too_shallow_for_is_not_tested(task):
    deep, shallow = (nanospec.evaluate(task, model=in_order, depth=depth) for depth in (100, 10))
    assert shallow.results[0].references[0].differences.keys() == {"ndcg@10", "hit@10"}
    for systems in ({"deep": deep, "shallow": shallow}, {"shallow": shallow, "deep": deep}):
        comparison = nanospec.compare(task, systems, metrics="recall@100")
        assert comparison.results[1].differences == {}
    assert " *" not in "".join(line for line in comparison.to_markdown().splitlines() if line.startswith("|"))


def test_the_three_commands_print_alike(task, saved):
    save_tiny_model(task.parents[2] / "m")
    commands = (
        ("score", task, saved),
        ("compare", task, f"--system=a={saved}"),
        ("evaluate", task, "--model", task.parents[2] / "m"),
    )
    headers = set()
    for command in commands:
        for layout in ("text", "markdown", "latex"):
            assert all(
                words in cli(*command, "--format", layout).out for words in ("W/T/L", "version 1", "95% interval")
            )
        rows = list(csv.DictReader(io.StringIO(cli(*command, "--format", "csv").out)))
        assert [(row["version"], float(row["ndcg@10 low"]) <= float(row["ndcg@10"])) for row in rows] == [
            ("1", True)
        ] * 2
        headers.add(tuple(rows[0]))
    assert len(headers) == 1


def test_csv_keeps_query_ids_as_they_are(tiny, tmp_path):
    for table in tiny.data.rglob("*.jsonl"):
        table.write_text(table.read_text().replace('"q1"', '"q##[1]"').replace('"q2"', '"-2"'))
    ran = cli("score", tiny.task, write(tmp_path / "r", "q##[1] Q0 d1 1 1 x\n"), "--per-query", "--format", "csv")
    assert {row["query"] for row in csv.DictReader(io.StringIO(ran.out))} == {"q##[1]", "-2"}
