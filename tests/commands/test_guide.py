"""Runs every command of the pages on adding a group and on exporting, as a reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

from support import REPO

from nanospec.spec.loader import load_specs

# Too heavy to install here: benchmarks/other_tools.py runs their lines.
HEAVY_IMPORT = re.compile("import (mteb|pyterrier)")


def blocks(page, language):
    text = (REPO / "docs" / page).read_text(encoding="utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)
    return "".join(block for block in found if not HEAVY_IMPORT.search(block))


def run(command, folder):
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "HF_DATASETS_OFFLINE": "1",
        "HF_DATASETS_CACHE": str(folder / "datasets"),
    }
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", check=False)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_adding_a_group(tmp_path):
    printed = run(["bash", "-ec", blocks("adding-a-group.md", "sh")], tmp_path)
    assert blocks("adding-a-group.md", "text") in printed
    assert "NanoBienen/faq  passed  6 of 6 checks hold" in printed
    assert "NanoImker/faq  passed  5 of 5 checks hold" in printed
    card = (tmp_path / "bench" / "docs_out" / "NanoBienen" / "faq.md").read_text(encoding="utf-8")
    assert "BM25 scores 0.8770 nDCG@10 on these 3 questions" in card
    specs = tmp_path / "bench" / "specs"
    from_raw, by_editing = load_specs([specs / "NanoBienen" / "faq.yaml", specs / "NanoImker"]).tasks
    assert by_editing.spec.profiles == from_raw.spec.profiles


def test_exporting(tmp_path, sample):
    printed = run(["bash", "-ec", blocks("exporting.md", "sh")], tmp_path)
    original, copy = load_specs([sample / "en_household.yaml", sample.parent / "Copy"]).tasks
    ndcg = original.scores("bm25")["ndcg@10"]
    assert f"nDCG@10\t{ndcg}" in printed
    assert all(copy.lock.hashes[table] == original.lock.hashes[table] for table in ("corpus", "queries", "qrels"))
    printed = run([sys.executable, "-c", blocks("exporting.md", "python")], tmp_path)
    assert abs(float(re.search(r"'NDCG@10': ([\d.]+)", printed)[1]) - float(ndcg)) < 0.0001
    assert "num_rows: 110" in printed
