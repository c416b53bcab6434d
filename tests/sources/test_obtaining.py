"""Downloads from a loopback server, pins, archives, and what a stranger's spec may reach."""

import contextlib
import hashlib
import io
import tarfile
import zipfile

import pytest
from file_server import FileServer
from hub_server import HubServer
from support import Declared, cli, edit, rules_of, spawn, write

import nanospec
from nanospec.core import progress
from nanospec.core.errors import NanospecError
from nanospec.sources import archives

CONTENT = Declared.PAIRS.encode()
PIN = hashlib.sha256(CONTENT).hexdigest()
PAIRS = "pairs: {query: question, document: answer}"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FileServer({"/faq.csv": CONTENT}) as running:
        yield running


def files_in(folder):
    return [path for path in folder.rglob("*") if path.is_file()]


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(members, **attributes):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            for key, value in ({"size": len(content)} | attributes).items():
                setattr(info, key, value)
            archive.addfile(info, io.BytesIO(content))
    return buffer.getvalue()


def test_a_download_shows_progress_is_pinned_and_happens_once(declared, server):
    steps = []

    def listener(description, total):
        steps.append((description, total))
        return contextlib.nullcontext(lambda done: None)

    declared.source(f"files: {{f: {{url: '{server.url}/faq.csv?raw=1'}}}}", PAIRS)
    with progress.listening(listener):
        assert nanospec.build(declared.specs).ok
    assert ("Downloading faq.csv", len(CONTENT)) in steps
    assert f"sha256: {PIN}" in declared.task.read_text()
    assert nanospec.build(declared.specs, check=True).ok
    assert len(server.asked) == 1


def test_a_wrong_hash_names_both_and_keeps_no_file(declared, server, cache_folder):
    declared.source(f"files: {{f: {{url: '{server.url}/faq.csv', sha256: {'a' * 64}}}}}", PAIRS)
    finding = declared.refusal()
    assert finding.rule == "source-hash-mismatch"
    assert f"{PIN}, but {'a' * 64}" in finding.message
    assert files_in(cache_folder) == []


@pytest.mark.parametrize("name", ["gone.csv", "cut.csv", "away.csv"])
def test_a_failed_download_leaves_nothing_and_the_other_tasks_are_built(declared, server, cache_folder, name):
    server.files["/cut.csv"], server.redirects["/away.csv"] = CONTENT, "file:///absent.csv"
    server.has_tags, server.takes_ranges, server.cuts = False, False, [20] * 9
    write(declared.task.with_stem("u"), declared.task.read_text().replace("name: t", "name: u"))
    declared.source(f"files: {{f: {{url: '{server.url}/{name}'}}}}", PAIRS)
    ran = cli("build", declared.specs)
    assert ran.code == 2
    assert f"Get {name} by hand" in ran.err
    assert "--sources" in ran.err
    assert files_in(cache_folder / "sources") == []
    assert {path.name for path in files_in(declared.data)} == {"u.parquet"}


def test_a_copy_stands_in_for_a_download(declared, server, tmp_path, monkeypatch):
    write(tmp_path / "copies/old/gone.csv", "question,answer\na,b\n")
    right = write(tmp_path / "copies/a/b/gone.csv", Declared.PAIRS)
    declared.source(f"files: {{f: {{url: '{server.url}/gone.csv'}}}}", PAIRS)
    ran = cli("build", declared.specs, "--sources", tmp_path / "copies", "--offline")
    assert "2 files gone.csv that differ" in ran.out
    edit(declared.task, ".csv'", f".csv', sha256: {PIN.upper()}")
    monkeypatch.setenv("NANOSPEC_SOURCES", str(tmp_path / "copies"))
    assert nanospec.build(declared.specs).ok
    assert server.asked == []
    right.unlink()
    assert rules_of(nanospec.build(declared.specs)) == ["source-hash-mismatch"]


@pytest.mark.parametrize("command", ["build", "sync", "new"])
def test_a_copy_is_pinned_by_its_name_only_offline(declared, server, tmp_path, command):
    copy = write(tmp_path / "copies/faq.csv", Declared.PAIRS + "do wasps sting,Wasps sting.\n")
    address = f"{server.url}/faq.csv"

    def run(*flags):
        declared.source(f"files: {{f: {{url: '{address}'}}}}", PAIRS)
        declared.task.with_suffix(".lock").unlink(missing_ok=True)
        places = ["G", "--task", f"t={address}", "--specs"] if command == "new" else []
        return cli(command, *places, declared.specs, "--overwrite", "--sources", copy.parent, *flags)

    server.refusals = [404]
    assert "pass --offline to pin it" in run().err
    assert "sha256" not in declared.task.read_text()
    assert run("--offline").code == 0
    assert hashlib.sha256(copy.read_bytes()).hexdigest() in declared.task.read_text()
    assert len(server.asked) == 1
    assert run().code == 0
    assert PIN in declared.task.read_text()


def test_new_takes_the_address_of_an_archive(server, tmp_path):
    beir = {"corpus.jsonl": '{"_id": "d", "text": "bees"}', "queries.jsonl": '{"_id": "q", "text": "bee"}'}
    server.files["/set.zip"] = zipped(
        {f"set/{name}": text for name, text in (beir | {"qrels/test.tsv": "q\td\t1"}).items()}
    )
    ran = cli("new", "G", "--language", "en", "--task", f"t={server.url}/set.zip", "--specs", tmp_path / "specs")
    assert ran.code == 0
    assert "layout: beir" in (tmp_path / "specs/G/t.yaml").read_text()
    assert nanospec.build(tmp_path / "specs", check=True).ok
    with pytest.raises(NanospecError, match="no http or https"):
        nanospec.new("G", tasks={"u": "ftp://127.0.0.1/a.csv"}, specs=tmp_path / "specs")


def test_a_hub_file_gets_its_revision_and_pin(declared, tmp_path):
    declared.source("files: {f: {hub: owner/faq, path: 'data/*.csv'}}", PAIRS)
    with HubServer() as hub:
        commit = hub.publish("owner/faq", {"data/a.csv": CONTENT, "large.bin": b"not needed"})
        environment = hub.environment(tmp_path / "home")
        assert spawn("build", declared.specs, env=environment).code == 0
        hub.requests.clear()
        for flags in (["--offline"], []):
            assert "1 passed" in spawn("build", declared.specs, "--check", *flags, env=environment).out
    assert hub.requests == []
    assert [name for name, _ in hub.downloads] == ["data/a.csv"]
    (file,) = declared.loaded().task.spec.source.files.values()
    assert (file.revision, file.sha256) == (commit, hashlib.sha256(f"{PIN}  a.csv\n".encode()).hexdigest())


def test_a_changed_local_file_is_refused(declared):
    assert nanospec.build(declared.specs).ok
    declared.raw("faq.csv", Declared.PAIRS + "wasps,Wasps sting.\n")
    assert rules_of(nanospec.build(declared.specs)) == ["source-hash-mismatch"]


@pytest.mark.parametrize(
    "path",
    ["../../../outside.csv", "{outside}", "../../../*.csv", "../../link.csv", "../../linked", "../../.git/a.csv"],
)
def test_a_path_outside_the_repository_needs_the_flag(declared, tmp_path, path):
    outside = write(tmp_path / "outside.csv", Declared.PAIRS)
    declared.raw(".git/a.csv", CONTENT)
    (declared.folder / "linked").mkdir()
    for link in ("link.csv", "linked/a.csv"):
        (declared.folder / link).symlink_to(outside)
    declared.source(f"files: {{f: {{path: '{path.format(outside=outside)}'}}}}", PAIRS)
    assert declared.refusal().rule == "source-outside-repository"
    assert len(declared.read(outside=True).data.queries) == 2


def test_tables_are_written_outside_the_repository_only_with_the_flag(declared, tmp_path):
    edit(declared.group, "path: data", "path: ../../../elsewhere")
    assert rules_of(nanospec.build(declared.specs)) == ["source-outside-repository"]
    assert not (tmp_path / "elsewhere").exists()
    assert cli("build", declared.specs, "--allow-outside").code == 0


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("member", ["set/a.csv", "set/*.csv", "**/a.csv", "set"])
def test_a_member_of_an_archive(declared, pack, member):
    declared.raw("a.bin", pack({"set/a.csv": CONTENT, "set/.hidden.csv": b"x", "other.csv": b"y"}))
    declared.source(f"files: {{f: {{path: ../../a.bin, member: '{member}'}}}}", PAIRS)
    assert len(declared.read().data.queries) == 2


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (lambda: zipped({"../../../../out.csv": CONTENT}), "leads out"),
        (lambda: tarred({"/out.csv": CONTENT}), "leads out"),
        (lambda: tarred({"a.csv": b""}, type=tarfile.SYMTYPE, linkname="../../../../out.csv"), "is a link"),
        (lambda: zipped({"a.csv": bytes(archives.ALWAYS_ALLOWED_BYTES + 1)}), "unpacked bytes"),
        (lambda: zipped({"a.csv": CONTENT})[:-30], "no whole zip"),
        (lambda: tarred({"a.csv": CONTENT})[:-60], "no whole zip"),
        (lambda: zipped({"a.csv": CONTENT, "./a.csv": CONTENT}), "occurs twice"),
        (lambda: zipped({"a.txt": CONTENT}), "it has: a.txt"),
    ],
)
def test_a_bad_archive_leaves_nothing(declared, cache_folder, archive, cause):
    declared.raw("a.zip", archive())
    declared.source("files: {f: {path: ../../a.zip, member: '*.csv'}}", PAIRS)
    assert cause in declared.refusal().message
    assert files_in(cache_folder) + list(cache_folder.parent.glob("out.csv")) == []


@pytest.mark.parametrize(("pack", "written"), [(zipped, 0), (tarred, 3)])
def test_too_many_members_are_refused_before_they_are_unpacked(tmp_path, monkeypatch, pack, written):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 20)
    monkeypatch.setattr(archives, "_FEW_MEMBERS", 3)
    (archive := tmp_path / "a.bin").write_bytes(pack({f"{number}.csv": b"" for number in range(21)}))
    with pytest.raises(NanospecError, match="limit of 20 members"):
        archives._extract(archive, None, tmp_path / "out")
    assert len(files_in(tmp_path / "out")) == written


def test_moving_a_group_upwards_does_not_widen_the_repository(declared, tmp_path):
    write(tmp_path / "outside.csv", Declared.PAIRS)
    (declared.folder / ".git").mkdir()
    edit(declared.task, "../../faq.csv", "../../outside.csv")
    moved = declared.task.parent.rename(declared.folder / "G")
    assert rules_of(nanospec.build(moved)) == ["source-outside-repository"]
