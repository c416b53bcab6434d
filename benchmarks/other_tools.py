"""Runs the manual's lines for sentence-transformers, MTEB, ir_datasets and PyTerrier, beside nanospec's nDCG@10."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from harness import agree, scratch

import nanospec

REPO = Path(__file__).resolve().parent.parent
MODEL = "sentence-transformers/all-MiniLM-L6-v2"
IN_THE_MANUAL = '"specs/NanoSample/en_science.yaml"'
PACKAGES = ("mteb==2.28.*", "ir-datasets==0.6.3", "pyterrier==1.1.*", "accelerate", "hypothesis", "pytest-xdist")
# By its import: whether the tool runs the model or scores BM25's lists, and how far its own rounding may move a figure.
TOOLS = {
    "sentence_transformers_evaluator": ("sentence-transformers", MODEL, 1e-12),
    "import mteb": ("MTEB", MODEL, 5e-6),
    "import ir_datasets": ("ir_datasets", "bm25", 1e-12),
    "import pyterrier": ("PyTerrier", "bm25", 1e-12),
}


def install_tools(folder: Path) -> Path:
    subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, folder], check=True)
    subprocess.run(["uv", "pip", "install", "--quiet", "--python", folder, f"{REPO}[dense]", *PACKAGES], check=True)
    return folder / "bin/python"


def shortened_model(tokens: int, folder: Path) -> str:
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(MODEL)
    model.max_seq_length = tokens
    model.save(str(folder), create_model_card=False)
    return str(folder)


def printed_by(python: Path, lines: str) -> float:
    done = subprocess.run([python, "-c", lines], capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{lines}\n{done.stderr[-2000:]}")
    return float(done.stdout.split()[-1])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=lambda text: Path(text).resolve(), help="the folder with catalogue/ and nano/")
    parser.add_argument(
        "--tools-python", type=Path, help="a Python with nanospec and the tools; by default uv makes one"
    )
    parser.add_argument("--tokens", type=int, help="of each of NanoSciFact's texts, which are embedded three times")
    options = parser.parse_args()
    blocks = re.findall(r"```python\n(.*?)```", (REPO / "docs/evaluating.md").read_text("utf-8"), re.DOTALL)
    with scratch() as folder:
        os.environ |= {name: str(folder / name) for name in ("IR_DATASETS_HOME", "PYTERRIER_HOME", "MTEB_CACHE")}
        python = options.tools_python or install_tools(folder / "tools")
        german = shutil.copytree(REPO / "specs/NanoXQuAD", folder / "specs/NanoXQuAD") / "de.yaml"
        agree(nanospec.build(german, sources=options.shared / "native/xquad", subsets="bm25").ok, "NanoXQuAD/de")
        nanospec.import_hakari(options.shared / "catalogue/NanoMedical", folder / "specs")
        scifact = folder / "specs/NanoMedical/NanoSciFact.yaml"
        shortened = shortened_model(options.tokens, folder / "model") if options.tokens else MODEL
        for spec, data, model in ((german, None, MODEL), (scifact, f"{options.shared}/nano", shortened)):
            (result,) = nanospec.evaluate(spec, model=model, data=data).results
            ours = {each.subset: each.scores.get("ndcg@10") for each in result.references}
            ours[MODEL] = result.scores["ndcg@10"]
            for sign, (tool, system, rounding) in TOOLS.items():
                (lines,) = (block for block in blocks if sign in block)
                lines = lines.replace(IN_THE_MANUAL, f"{str(spec)!r}, data={data!r}").replace(MODEL, model)
                theirs = printed_by(python, lines)
                print(f"{result.task}, {system}: {ours[system]:.10f} beside {theirs:.10f} in {tool}", flush=True)
                agree(abs(theirs - ours[system]) <= rounding, "nDCG@10")
        tests = "tests/adapters/test_tasks_in_other_tools.py"  # the test suite has no MTEB, and skips its part
        sys.exit(subprocess.run([python, "-m", "pytest", "-n0", "-q", tests], cwd=REPO).returncode)
