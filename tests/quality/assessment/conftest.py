"""A synced FAQ whose ids and texts a spreadsheet would damage. Its texts are model-written."""

import csv
import shutil

import pytest
from support import commit, write, write_jsonl

import nanospec

FAQ = [
    (
        "007",
        "How do I descale an electric kettle?",
        "1e5",
        "Boil water with vinegar in the kettle, then rinse it twice.",
    ),
    ("7", "How do I descale an electric kettle??", "MAR1", '=SUM(A1:A2) spoons of citric acid, "heaped";\nthen soak.'),
    ("TRUE", "-5 degrees: will my pipes freeze?", "1-2", "@home, keep a tap dripping and lag the pipes in the loft."),
    ("q4", "Wie oft wässere ich einen Kaktus?", "12345678901234567890", "Einmal im Monat genügt, im Winter seltener."),
    ("q5", "What gets wine out of a shirt?", "d5", "Blot the wine, cover it with salt, and wash the shirt cold."),
]
COPIES = {
    "'quoted": "@home, keep a tap dripping and lag the pipes in the attic.",
    "+49": "Einmal im Monat genügt, im Winter viel seltener.",
    "judged": "Blot the wine, cover it with salt, and wash the shirts cold.",
}
SPEC = """\
spec_version: 2
name: faq
source:  # kept by every edit
  files:
    all: {path: ../../raw}
  layout: beir
"""


class Home:
    def __init__(self, folder):
        self.folder, self.task, self.sheet = folder, folder / "specs/NanoHome/faq.yaml", folder / "review.csv"

    def rows(self):
        with self.sheet.open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def save(self, rows, **dialect):
        with self.sheet.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, [*rows[0]], **dialect)
            writer.writeheader()
            writer.writerows(rows)

    def answered(self, answer="yes"):
        assert nanospec.assess(self.task, review=self.sheet).ok
        return [row | {"relevant": answer} for row in self.rows()]


@pytest.fixture(scope="session")
def synced_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    documents = {document: text for _, _, document, text in FAQ} | COPIES
    write_jsonl(folder / "raw/corpus.jsonl", [{"_id": key, "text": text} for key, text in documents.items()])
    write_jsonl(folder / "raw/queries.jsonl", [{"_id": key, "text": text} for key, text, *_ in FAQ])
    qrels = "".join(f"{query}\t{document}\t1\n" for query, _, document, _ in FAQ)
    write(folder / "raw/qrels/test.tsv", f"query-id\tcorpus-id\tscore\n{qrels}q5\tjudged\t0\n")
    recipe = "{engine: bm25s, variant: lucene, tokenizer: unicode, ties: corpus}"
    group = "spec_version: 2\nname: NanoHome\nlanguage: en\ndata: {path: data}\n"
    write(folder / "specs/NanoHome/group.yaml", f"{group}subsets: {{bm25: {{recipe: {recipe}}}}}\n")
    write(Home(folder).task, SPEC)
    (folder / "docs_out").mkdir()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NANOSPEC_CACHE", str(tmp_path_factory.mktemp("cache")))
        assert nanospec.sync(folder / "specs").ok
    commit(folder)
    return folder


@pytest.fixture
def home(synced_home, tmp_path):
    return Home(shutil.copytree(synced_home, tmp_path / "home"))
