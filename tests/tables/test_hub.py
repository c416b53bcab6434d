"""The real client against a loopback server. It reads its variables on import, so each fetch is a subprocess."""

import random
import subprocess
import sys

import pytest
from hub_server import HubServer

from nanospec.tables.hub import fetched_root

REPO = "team/NanoTiny"
FILES = {"corpus/t.tsv": b"_id\ttext\nd1\tcat\n", "queries/t.tsv": b"_id\ttext\nq1\tcat?\n"}
FETCH = """
import sys
from nanospec.tables.hub import fetch_dataset
from nanospec.core.errors import NanospecError
try:
    print(fetch_dataset(sys.argv[1], sys.argv[2] or None))
except NanospecError as error:
    print(error)
"""


@pytest.fixture
def hub():
    with HubServer() as server:
        server.publish(REPO, FILES)
        yield server


@pytest.fixture
def fetch(hub, tmp_path):
    """Returns the printed root, or the error's message."""

    def run(repo=REPO, revision="", **variables):
        command = [sys.executable, "-c", FETCH, repo, revision]
        done = subprocess.run(
            command, env=hub.environment(tmp_path / "hf", **variables), capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        run.warnings = done.stderr
        return done.stdout.strip()

    return run


def contents(root):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def test_a_fetched_copy_is_found_again_and_not_downloaded_twice(hub, fetch, tmp_path):
    assert fetched_root(REPO, None) is None
    printed = fetch()
    root = fetched_root(REPO, None)
    assert str(root) == printed
    assert root.is_relative_to(tmp_path / "hf")
    assert contents(root) == FILES
    assert fetched_root(REPO, "main") == fetched_root(REPO, root.name) == root
    assert fetch() == printed
    assert len(hub.downloads) == len(FILES)


def test_revisions_are_kept_apart_in_the_named_cache(hub, fetch, tmp_path):
    commit = hub.publish(REPO, {"corpus/t.tsv": b"old"}, branch="v1")
    fetch(revision=commit, HF_HUB_CACHE=str(tmp_path / "elsewhere"))
    assert contents(fetched_root(REPO, commit)) == {"corpus/t.tsv": b"old"}
    assert fetched_root(REPO, commit).is_relative_to(tmp_path / "elsewhere")
    assert fetched_root(REPO, None) is None


def test_a_cut_connection_resumes_inside_the_file(hub, fetch):
    large = random.Random(0).randbytes(12 << 20)  # the client keeps whole chunks of 10 MiB
    hub.publish(REPO, {"corpus/t.parquet": large})
    hub.cut_once["corpus/t.parquet"] = 11 << 20
    fetch()
    assert contents(fetched_root(REPO, None)) == {"corpus/t.parquet": large}
    assert [start > 0 for _, start in hub.downloads] == [False, True]


def test_half_a_snapshot_is_never_found_and_the_next_fetch_takes_only_the_rest(hub, fetch):
    hub.failing.add("queries/t.tsv")
    assert "files that arrived whole are kept" in fetch()
    assert fetched_root(REPO, None) is None
    assert "holds no whole copy" in fetch(HF_HUB_OFFLINE="1")
    assert fetched_root(REPO, None) is None
    hub.failing.clear()
    fetch()
    assert contents(fetched_root(REPO, None)) == FILES
    assert sorted(name for name, _ in hub.downloads) == sorted(FILES)


def test_a_failed_update_leaves_the_earlier_copy_in_use(hub, fetch):
    fetch()
    hub.publish(REPO, {**FILES, "qrels/t.tsv": b"q1\td1\n"})
    hub.failing.add("qrels/t.tsv")
    assert fetch().startswith("cannot fetch")
    assert contents(fetched_root(REPO, None)) == FILES


def test_offline_mode_uses_the_cache_and_sends_nothing(hub, fetch, tmp_path):
    assert "HF_HUB_OFFLINE is set" in fetch(HF_HUB_OFFLINE="1")
    assert hub.requests == []
    root = fetch()
    hub.requests.clear()
    assert fetch(HF_HUB_OFFLINE="1") == root
    assert fetch(HF_HUB_OFFLINE="1", NANOSPEC_CACHE=str(tmp_path / "fresh")) == root
    assert hub.requests == []


def test_a_damaged_copy_is_not_found_and_is_fetched_again(fetch):
    fetch()
    (fetched_root(REPO, None) / "corpus/t.tsv").write_bytes(b"_id")
    assert fetched_root(REPO, None) is None
    fetch()
    assert contents(fetched_root(REPO, None)) == FILES


def test_a_private_data_set_needs_the_token(hub, fetch):
    hub.token = "hf_made_up"
    assert "set HF_TOKEN" in fetch()
    assert fetch(HF_TOKEN="hf_made_up") == str(fetched_root(REPO, None))


@pytest.mark.parametrize(
    ("repo", "revision", "cause"),
    [("team/absent", "", "no such data set"), (REPO, "v9", "no such revision"), ("../a/b", "", "owner/name")],
)
def test_a_wrong_name_is_explained(fetch, repo, revision, cause):
    assert cause in fetch(repo, revision)


def test_a_cache_that_cannot_be_written_is_explained(fetch, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in fetch(HF_HUB_CACHE=str(tmp_path / "file" / "hub"))


def test_a_corrupt_receipt_reads_as_not_fetched(fetch, cache_folder):
    fetch()
    for receipt in cache_folder.rglob("*.json"):
        receipt.write_text("[")
    assert fetched_root(REPO, None) is None


def test_a_rate_limit_is_waited_out_and_one_that_stays_names_the_token(hub, fetch):
    hub.refusals = [429] * 50
    assert "still limits the rate of requests. Set HF_TOKEN" in fetch()
    hub.refusals = [429] * 2
    assert fetch() == str(fetched_root(REPO, None))
    assert fetch.warnings.count("With HF_TOKEN set") == 2
    hub.refusals = [429] * 50
    assert fetch() == str(fetched_root(REPO, None))
    assert "the cached copy" in fetch.warnings


def test_with_the_hub_down_one_request_leads_to_the_cached_copy(hub, fetch):
    root = fetch()
    hub.requests.clear()
    hub.refusals = [503] * 50
    assert fetch() == root
    assert "cannot be reached (it answered 503); the cached copy" in fetch.warnings
    assert len(hub.requests) == 1
