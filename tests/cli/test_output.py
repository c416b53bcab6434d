import os
import re
import subprocess
import sys

import pytest
from support import REPO, cli, command, edit, spawn, without_progress

import nanospec
from nanospec.cli.terminal import wrapped


def test_a_finding_as_a_person_sees_it(tiny, monkeypatch):
    monkeypatch.chdir(tiny.specs.parent)
    edit(tiny.task, "documents: 4", "documents: 44")
    ran = cli("validate")
    assert ran.code == 1
    assert ran.out.startswith("""\
error[count-mismatch]: 44 documents are declared, but corpus/t.jsonl holds 4
  --> specs/G/t.yaml:3:33
   |
 3 | counts: {queries: 2, documents: 44, positive_qrels: 3}
   |                                 ^^
  help: if the data is right, run `nanospec sync specs/G/t.yaml`
""")
    assert ran.out.endswith("1 task: 1 error, 0 warnings. Checks: 1 passed, 1 failed, 0 not run.\n")


def test_github_annotations_are_relative_and_escaped(tiny, monkeypatch):
    monkeypatch.chdir(tiny.specs.parent)
    tiny.append(tiny.task, '"100%\\n::error::x": 1\n')
    first = cli("validate", tiny.specs, "--format", "github").out.splitlines()[0]
    assert first.startswith(
        "::error file=specs/G/t.yaml,line=8,col=1,title=unknown-key::unknown key `100%25%0A::error::x`"
    )


@pytest.mark.parametrize("name", ["validate", "verify", "check"])
def test_json_is_one_object_even_when_the_job_cannot_be_done(tiny, name):
    ran = cli(name, tiny.specs / "absent", "--format", "json")
    assert ran.code == 2
    assert ran.json["results"] == []
    assert "does not exist" in ran.json["problem"]
    edit(tiny.group, "language: en", "language: [")
    ran = cli(name, tiny.specs, "--format", "json")
    assert ran.code == 1
    assert [found["rule"] for found in ran.json["findings"]] == ["yaml-syntax"]


def test_a_locale_that_is_not_utf8_changes_nothing(tiny):
    tiny.append(tiny.task, "ไทย: 1\n")
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    ran = spawn("validate", tiny.specs, REPO / "specs/NanoSample", env=plain)
    assert ran.code == 1
    assert without_progress(ran.err) == ""
    assert "4 tasks: 1 error, 0 warnings" in ran.out


def test_redirected_output_is_utf8_whatever_the_code_page(tiny):
    tiny.append(tiny.task, "ไทย: 1\n")
    windows = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "unknown key `ไทย`" in spawn("validate", tiny.specs, env=windows, encoding="utf-8").out
    assert "ไทย does not exist" in spawn("validate", "ไทย", env=windows, encoding="utf-8").err


def test_help_lists_every_command_under_a_job():
    shown = cli("--help").out
    assert re.search(r"After an edit:\n  sync .*\n  check ", shown)
    assert "Other commands" not in shown


def test_every_rule_is_listed_and_explained():
    listed = cli("rules").out
    assert all(rule.name in listed and len(rule.explanation) > 30 for rule in nanospec.rules())
    assert "per-query recalls" in " ".join(cli("rules", "recall-not-whole").out.split())
    assert cli("rules", "count-missmatch").err.endswith("did you mean `count-mismatch`?\n")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_long_work_shows_bars_on_a_terminal_alone(tiny):
    import pty

    leader, follower = pty.openpty()
    arguments = command("verify", tiny.specs, "--no-cache")
    process = subprocess.Popen(
        arguments, stdout=subprocess.DEVNULL, stderr=follower, env=os.environ | {"TERM": "xterm"}
    )
    os.close(follower)
    shown = b""
    with os.fdopen(leader, "rb", buffering=0) as terminal:
        try:
            while chunk := terminal.read(4096):
                shown += chunk
        except OSError:  # how Linux ends a terminal
            pass
    assert process.wait() == 0
    assert b"Verifying" in shown
    assert without_progress(spawn("verify", tiny.specs).err) == ""


def test_a_run_with_a_model_and_java_prints_no_noise():
    ran = spawn("verify", REPO / "specs/NanoSample/en_science.yaml", "--strict")
    assert ran.code == 0
    assert "nanobind" not in ran.err
    assert "Lucene" not in without_progress(ran.err)
    assert ran.out.count("\n") == 7


def test_wrapping_keeps_a_command_on_one_line():
    command = "`nanospec assess specs/G --apply review.csv`"
    lines = wrapped(f"{'word ' * 20}{command} {'word ' * 30}").splitlines()
    assert len(lines) == 3
    assert lines[1].startswith(command)
