"""Retries, resuming, encodings and secrets, against loopback servers. The tokens here are made up."""

import base64
import gzip
import hashlib
import logging
import random
import shutil
import subprocess

import pytest
from file_server import FileServer
from support import Declared, cli, commit, edit, lock_values, write

from nanospec.core.addresses import without_secrets
from nanospec.core.errors import NanospecError
from nanospec.sources.downloads import download

BODY = random.Random(0).randbytes(300_000)
FAQ = Declared.PAIRS.encode()
PAIRS = "pairs: {query: question, document: answer}"
TOKEN = "madeUpToken42"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FileServer({"/a.bin": BODY, "/faq.csv": FAQ}) as running:
        yield running


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    monkeypatch.setattr("urllib3.util.retry.time.sleep", (seconds := []).append)
    return seconds


def fetched(server, path="/a.bin", pin=None):
    return download(server.url + path, pin and hashlib.sha256(pin).hexdigest())[0].read_bytes()


def ranges(server):
    return [headers["Range"] for _, headers in server.asked]


@pytest.mark.parametrize(("asked", "waited"), [("7", 7), ("86400", 300)])
def test_a_busy_server_is_waited_for_but_not_forever(server, waits, asked, waited):
    server.refusals, server.headers = [429, 503], {"Retry-After": asked}
    assert fetched(server) == BODY
    assert waits == [waited] * 2
    server.refusals = [502] * 50
    with pytest.raises(NanospecError, match="answered 502"):
        fetched(server)
    assert len(server.asked) == 3 + 6


@pytest.mark.parametrize("has_tags", [True, False])
def test_a_download_resumes_for_as_long_as_it_gains(server, has_tags):
    server.cuts, server.has_tags = [30_000] * 9, has_tags
    assert fetched(server) == BODY
    assert ranges(server) == [None, *(f"bytes={30_000 * number}-" for number in range(1, 10))]


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch):
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout -"
    made = subprocess.run(["openssl", *request.split()], capture_output=True, text=True, check=True)
    certificate = write(tmp_path / "server.pem", made.stdout)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with FileServer({"/a.bin": BODY}, certificate) as server:
        with pytest.raises(NanospecError, match=r"\(certificate verify failed: self.signed certificate\)"):
            fetched(server)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(certificate))
        server.cuts = [100_000]
        assert fetched(server) == BODY


def test_a_server_without_ranges_sends_it_all_again(server):
    server.cuts, server.takes_ranges = [100_000], False
    assert fetched(server) == BODY


@pytest.mark.parametrize("later", [BODY, BODY[::-1], b"shorter"], ids=["same", "changed", "shorter"])
def test_a_later_run_resumes_only_the_same_version(server, cache_folder, later):
    server.cuts = [100_000] + [0] * 6
    with pytest.raises(NanospecError, match="keeps breaking, after 100,000 bytes"):
        fetched(server)
    server.asked, server.files["/a.bin"] = [], later
    assert fetched(server) == later
    assert ranges(server) == ["bytes=100000-"] + [None] * (later != BODY)
    assert [path.name for path in cache_folder.rglob("*") if path.is_file()] == ["a.bin"]


def test_a_file_is_hashed_as_it_is_stored(server):
    packed = gzip.compress(FAQ)
    server.files |= {"/a.csv.gz": packed, "/twice.csv.gz": gzip.compress(packed), "/a.csv": packed}
    server.headers, server.cuts = {"Content-Encoding": "gzip"}, [20]
    assert fetched(server, "/a.csv.gz") == fetched(server, "/twice.csv.gz") == packed
    assert fetched(server, "/a.csv") == FAQ
    for pinned in (packed, FAQ):
        assert fetched(server, "/a.csv.gz", pinned) == fetched(server, "/a.csv", pinned) == pinned
    assert download(f"{server.url}/a.csv.gz", "0" * 64) == (None, hashlib.sha256(packed).hexdigest())


SECRETS = [
    f"ann:{TOKEN}@HOST/faq.csv",
    f"ann:a/{TOKEN}@HOST/faq.csv",
    f"{TOKEN}@HOST/faq.csv",
    f"HOST/faq.csv?ref=main&private_token={TOKEN}",
    f"HOST/faq.csv?X-Amz-Signature={TOKEN}",
    f"HOST/faq.csv?API%5FKEY={TOKEN}",
    f"HOST/faq.csv?key={TOKEN}",
    f"HOST/faq.csv#access_token={TOKEN}",
    f"HOST/faq.csv?t=glpat-{TOKEN}{TOKEN}",
]


@pytest.mark.parametrize("address", SECRETS)
def test_a_secret_is_found_in_any_spelling(address):
    assert TOKEN not in without_secrets(f"https://{address}")


@pytest.mark.parametrize("address", [SECRETS[0], SECRETS[3]])
def test_a_secret_is_refused_and_never_repeated(declared, server, address):
    address = "http://" + address.replace("HOST", server.url.removeprefix("http://"))
    runs = [cli("new", "G", "--task", given, "--specs", declared.specs) for given in (f"u={address}", address)]
    for entry in (f"url: '{address}'", f"path: '{address}'", f"hub: '{address}', path: a", f"url: ' {address}'"):
        declared.source(f"files: {{f: {{{entry}}}}}", PAIRS)
        runs += [cli("build", declared.specs), cli("validate", declared.specs, "--schema", "--format", "json")]
    runs.append(cli("generate", declared.specs))
    assert all(ran.code and TOKEN.lower() not in (ran.out + ran.err).lower() for ran in runs)
    assert "NANOSPEC_CREDENTIALS" in runs[0].err
    assert "NANOSPEC_CREDENTIALS" in runs[2].out
    assert (server.asked, list(declared.folder.glob("docs_out/**/*.md"))) == ([], [])


@pytest.mark.parametrize(
    "key", ["references: [{title: A, url: 'URL'}]", "source: {files: {f: {path: a}}, credit: 'See URL'}"]
)
def test_other_addresses_that_pages_show_hold_no_secret(tiny, key):
    tiny.append(tiny.task, key.replace("URL", f"https://example.org/a?token={TOKEN}") + "\n")
    assert "free of logins and tokens" in cli("validate", tiny.specs).out


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org:8443/@ann/a@2.csv?download=true&author=a@example.org",
        "https://example.org/get?tokenizer=bpe&keyword=bees&key=sets/faq.csv",
        "https://[::1]:80/a.csv?rlkey=abcdefgh&dl=1",
        "https://example.org/get?key=faq&auth=no",
        "https://docs.google.com/spreadsheet/pub?key=0AbCdEfGhIjKlMnOp&output=csv",
        "https://docs.google.com/spreadsheets/d/1AbCdEfGh/export?format=xlsx&gid=0&resourcekey=0-AbCdEfGhIj",
    ],
)
def test_a_public_address_is_no_secret(address):
    assert without_secrets(address) == address


def test_the_change_that_removes_a_secret_passes_and_does_not_print_it(declared, server):
    address = f"{server.url}/faq.csv"
    declared.source(f"files: {{f: {{url: '{address}'}}}}", PAIRS)
    assert cli("sync", declared.specs).code == 0
    edit(declared.task, address, f"{address}?token={TOKEN}")
    with lock_values(declared.task) as lock:
        lock["built"]["files"] = {f"{place}?token={TOKEN}": pin for place, pin in lock["built"]["files"].items()}
    base = commit(declared.folder)
    edit(declared.task, f"?token={TOKEN}", "")
    runs = [cli("check", declared.specs), cli("sync", declared.specs), cli("check", declared.specs, "--since", base)]
    assert [ran.code for ran in runs[1:]] == [0, 0]
    assert not any(TOKEN in ran.out + ran.err for ran in runs)
    assert TOKEN not in declared.task.with_suffix(".lock").read_text()


FORMS = {
    f"http://{TOKEN}@HOST": ("/faq.csv", f"Bearer {TOKEN}"),
    f"http://ann:a%2F{TOKEN}@HOST/": ("/faq.csv", "Basic " + base64.b64encode(f"ann:a/{TOKEN}".encode()).decode()),
    f"http://HOST/faq.csv?private_token={TOKEN}": (f"/faq.csv?private_token={TOKEN}", None),
}


def set_credentials(monkeypatch, server, entries):
    monkeypatch.setenv("NANOSPEC_CREDENTIALS", entries.replace("HOST", server.url.removeprefix("http://")))


def sent(server):
    return [(path, headers["Authorization"]) for path, headers in server.asked]


@pytest.mark.parametrize("form", FORMS)
def test_a_secret_from_the_environment_is_sent_and_kept_nowhere(server, tmp_path, monkeypatch, caplog, form):
    set_credentials(monkeypatch, server, f"https://other@example.org\n{form}")
    caplog.set_level(logging.DEBUG)
    specs = write(tmp_path / "repo/specs/.keep", "").parent
    new = "new", "G", "--language", "en", "--task", f"t={server.url}/faq.csv", "--specs", specs
    server.refusals = [503, 403]
    runs = [cli(*new), cli(*new), cli("generate", specs)]
    assert [ran.code for ran in runs] == [2, 0, 0]
    assert sent(server) == [FORMS[form]] * 3
    assert "GET /faq.csv" in caplog.text
    assert TOKEN not in repr(runs) + caplog.text
    assert not any(TOKEN.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize("form", FORMS)
def test_a_redirect_takes_no_secret_to_another_server(server, monkeypatch, form):
    set_credentials(monkeypatch, server, form)
    with FileServer({"/b.csv": FAQ}) as other:
        server.redirects["/faq.csv"] = other.url + "/b.csv?sig=its-own&{query}&from=/a%3F{query}"
        assert fetched(server, "/faq.csv") == FAQ
    ((path, authorization),) = sent(other)
    assert (path.startswith("/b.csv?sig=its-own"), TOKEN in path, authorization) == (True, False, None)


def test_a_secret_goes_only_to_its_own_scheme_port_and_folder(server, monkeypatch):
    others = f"https://{TOKEN}@HOST http://{TOKEN}@127.0.0.1 http://{TOKEN}@HOST/faq http://{TOKEN}@HOST/private/"
    set_credentials(monkeypatch, server, others)
    assert fetched(server, "/faq.csv") == fetched(server, "/private/../faq.csv") == FAQ
    assert sent(server) == [("/faq.csv", None)] * 2


@pytest.mark.parametrize(("entry", "cause"), [(TOKEN, "entry 1"), (f"http://ann:{TOKEN}/a@HOST", "%2F")])
def test_a_malformed_entry_is_not_repeated(server, monkeypatch, entry, cause):
    set_credentials(monkeypatch, server, entry)
    with pytest.raises(NanospecError, match=cause) as raised:
        fetched(server)
    assert TOKEN not in str(raised.value)


@pytest.mark.parametrize(
    "rest",
    [
        "?key=conf/sigir/Paper24",
        "?id=AbCd&sig=ACfU3U0aBcDeFg",
        ";jsessionid=0123456789ABCDEF?doi=10.1.1",
        "?casa_token=AbCdEfGhIj",
        "?X-Amz-Credential=AbCdEfGhIj&X-Amz-Signature=0123456789abcdef",
    ],
)
def test_a_reference_may_be_a_publishers_signed_link(tiny, rest):
    tiny.append(tiny.task, f"references: [{{title: A, url: 'https://example.org/paper{rest}'}}]\n")
    assert cli("validate", tiny.specs).code == 0
