import ast
import subprocess
import sys
from collections import Counter

from support import REPO

# A package imports only from the layers below its own.
LAYERS = [
    {"cli", "__main__", "__init__"},
    {"commands"},
    {"interop"},
    {"changes", "quality", "systems", "scaffold"},
    {"pipeline"},
    {"sources"},
    {"validators", "generator", "baselines"},
    {"scoring"},
    {"tables", "prose"},
    {"spec"},
    {"core"},
]
HEAVY = {
    "torch",
    "transformers",
    "sentence_transformers",
    "jnius",
    "pyserini",
    "bm25s",
    "nltk",
    "Stemmer",
    "distributed",
}
SEGMENTERS = {"kiwipiepy", "pythainlp", "fugashi", "jieba", "pyvi"}


def depth(package):
    return next((index for index, layer in enumerate(LAYERS) if package in layer), len(LAYERS))


def sources():
    for folder in ("nanospec", "generator", "validators"):
        for file in (REPO / folder).rglob("*.py"):
            parts = file.relative_to(REPO).with_suffix("").parts
            yield file, parts[1] if folder == "nanospec" else folder


def imported_packages(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        else:
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
        yield from ([*name.split("."), "__init__"][1] for name in names if name.partition(".")[0] == "nanospec")


def test_imports_run_one_way():
    imports = {(file, own, other) for file, own in sources() for other in imported_packages(file) if other != own}
    upward = [
        (str(file), other)
        for file, own, other in imports
        if depth(other) < depth(own) or 0 < depth(other) == depth(own)
    ]
    assert len(imports) > 200
    assert upward == []


def test_every_package_has_a_layer_and_is_packaged():
    packages = {file.parent.relative_to(REPO).as_posix() for file, _ in sources()} - {"nanospec"}
    dotted = {package.removeprefix("nanospec/").replace("/", ".") for package in packages}
    settings = (REPO / "pyproject.toml").read_text()
    assert [name for name in dotted if depth(name.partition(".")[0]) == len(LAYERS)] == []
    assert [name for name in dotted if f'"nanospec.{name}",' not in settings] == []


def test_validate_and_generate_import_no_baseline():
    script = (
        "import sys, nanospec, nanospec.cli\n"
        "assert nanospec.validate('specs').ok and nanospec.generate('specs', check=True).files\n"
        "print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], cwd=REPO, capture_output=True, text=True, check=True
    ).stdout
    assert set(modules.split()) & (HEAVY | SEGMENTERS | {"nanospec.baselines"}) == set()


def test_no_two_classes_share_a_name():
    trees = (ast.parse(file.read_text(encoding="utf-8")) for file, _ in sources())
    names = Counter(node.name for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, times in names.items() if times > 1 and not name.startswith("_")] == []
