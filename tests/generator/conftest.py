import shutil

import pytest
import yaml
from support import REPO, write

import nanospec

AWKWARD = (
    "a|b `c` <script>window.ran=1</script> <img src=x onerror=window.ran=1> [d](javascript:alert(1)) ![e](f) "
    "*g* _h_ ~~i~~ $j$ &amp; {% k %} {# l #} \\| ftp://m # שלום"
)


class Project:
    """A specs folder with its pages beside it."""

    def __init__(self, folder):
        self.specs, self.pages = folder / "specs", folder / "docs_out"

    def spec(self, name, /, **keys):
        """Write `G/group` or `G/t`, with the least that such a spec needs."""
        group, stem = name.split("/")
        counts = {"queries": 100, "documents": 1000, "positive_qrels": 100}
        owners = {"group": {"name": group, "language": "en"}, "collection": {"name": group}}
        least = owners.get(stem, {"name": stem, "counts": counts})
        return write(self.specs / f"{name}.yaml", yaml.safe_dump({"spec_version": 2} | least | keys, sort_keys=False))

    def generate(self, **options):
        return nanospec.generate(self.specs, **options)

    def page(self, path):
        report = self.generate()
        assert report.findings == []
        return (self.pages / path).read_text(encoding="utf-8")

    def files(self):
        return {p.relative_to(self.pages).as_posix(): p.read_bytes() for p in self.pages.rglob("*") if p.is_file()}


@pytest.fixture
def project(tmp_path):
    """The group `G`, with the three usual subsets and one task, `t`, that has no profile yet."""
    made = Project(tmp_path)
    subsets = {"bm25": {"depth": 500}, "dense": {"depth": 500}, "reranking_hybrid": {"depth": 100, "safeguard": True}}
    made.spec("G/group", subsets=subsets)
    made.spec("G/t")
    return made


@pytest.fixture
def korean(tmp_path):
    shutil.copytree(REPO / "specs" / "NanoMTEB-Korean", tmp_path / "specs" / "NanoMTEB-Korean")
    return Project(tmp_path)


@pytest.fixture
def awkward(tmp_path):
    """Markup of every kind, in every field that holds free text."""
    made, text = Project(tmp_path), AWKWARD
    made.text = text
    recipe = {"engine": "dense", "model": "o/m", "query_prompt": f"{text}\n{{{{ 7*7 }}}}: #"}
    shared = {"description": text, "licence": text, "provenance": {"credit": text}}
    made.spec("G/group", subsets={"s": {"label": text, "recipe": recipe}, "z": {"label": "<b>&"}}, **shared)
    for name in ("t", "_u_"):
        made.spec(
            f"G/{name}",
            family=text,
            profiles={"s": {"ndcg@10": 0.5}, "z": {"ndcg@10": 0.4}},
            prose={"overview": f"{text}\n\n# one\n\n- two\n\n3. three\n\n    four\n\n---\n\n```"},
            examples=[{"query_id": text, "document_id": "d", "query": "{{ 7*7 }}\n|\u202e\x02", "document": text}],
            training={"leakage_note": text, "useful_data": [text], "evaluation_split": text},
            references=[
                {"title": text, "url": "javascript:window.ran=1", "doi": "10.1/a)<b>"},
                {"title": "Web", "url": 'https://example.org/a_(b)|"<c>?d=1&e=2'},
            ],
            **shared,
        )
    return made
