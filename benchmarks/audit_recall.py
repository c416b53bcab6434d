"""Recall, false alarms and scaling of `nanospec audit`, on real tasks with planted copies.

    python benchmarks/audit_recall.py ../shared/data/nano

The folder holds <group>/<table>/<task>.parquet. docs/figures.md gives the method and the figures.
"""

import argparse
import itertools
import json
import random
import tempfile
import unicodedata
from pathlib import Path

import nanospec
from nanospec.tables.dataset import load_task_data
from nanospec.tables.writer import write_judgments, write_texts

TASKS = {
    "English": ("NanoMedical", "NanoSciFact"),
    "Korean": ("NanoMTEB-Korean", "squad_kor_v1"),
    "Thai": ("NanoMTEB-Thai", "xqu_ad_th"),
}


def recased(text, draw, others):
    """Korean and Thai have no case, so the Unicode form changes too."""
    return unicodedata.normalize("NFD", draw.choice([str.upper, str.lower, str.title])(text))


def respaced(text, draw, others):
    kept = (draw.choice(["", "  ", "\n", "\u00a0"]) if letter == " " else letter for letter in text)
    return "".join(letter + " " * (draw.random() < 0.05) for letter in kept)


def with_typos(text, draw, others):
    """One character in 25 is deleted, replaced or doubled."""
    letters = list(text)
    for place in draw.sample(range(len(text)), max(1, len(text) // 25)):
        letters[place] = draw.choice(["", draw.choice(text), letters[place] * 2])
    return "".join(letters)


def reworded(text, draw, others):
    """A tenth of the text, in runs of about a word, is deleted or replaced by other text."""
    runs = max(1, len(text) // 60)
    length = max(1, len(text) // 10 // runs)
    for _ in range(runs):
        place, other = draw.randrange(len(text) - length), draw.choice(others)
        text = text[:place] + draw.choice(["", other[len(other) // 2 :][:length]]) + text[place + length :]
    return text


def embedded(text, draw, others):
    """In the middle of another text, with nothing but spaces around it."""
    other = draw.choice(others)
    return f"{other[: len(other) // 2]} {text} {other[len(other) // 2 :]}"


PLANTS = {
    "exact": lambda text, draw, others: text,
    "re-cased": recased,
    "re-spaced": respaced,
    "typos": with_typos,
    "reworded": reworded,
    "embedded": embedded,
    "typos, embedded": lambda text, *rest: embedded(with_typos(text, *rest), *rest),
}


def write_task(folder, queries, positives, corpus):
    folder.mkdir(parents=True)
    (folder / "group.yaml").write_text("spec_version: 2\nname: G\nlanguage: multilingual\ndata: {path: .}\n")
    (folder / "t.yaml").write_text("spec_version: 2\nname: t\n")
    write_texts(folder / "queries" / "t.jsonl", queries)
    write_texts(folder / "corpus" / "t.jsonl", corpus)
    write_judgments(folder / "qrels" / "t.jsonl", {query: dict.fromkeys(positives[query], 1) for query in queries})
    return folder


def write_rows(path, rows):
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
    return path


def measure(data, scratch):
    """Audit every other query and its positives. The other queries and documents are the innocent training text."""
    draw = random.Random(0)
    queries = dict(list(data.queries.items())[::2])
    positives = {document: data.corpus[document] for query in queries for document in sorted(data.positives[query])}
    other_queries = [text for query, text in data.queries.items() if query not in queries]
    others = [text for document, text in data.corpus.items() if document not in positives]
    rows = [(None, None, None, text) for text in other_queries + others]
    for role, texts in (("query", queries), ("positive", positives)):
        for (plant, make), (name, text) in itertools.product(PLANTS.items(), texts.items()):
            rows.append((plant, role, name, make(text, draw, others)))
    draw.shuffle(rows)
    training = write_rows(scratch / "train.jsonl", ({"text": row[3]} for row in rows))
    [outcome] = nanospec.audit(write_task(scratch / "G", queries, data.positives, positives), training).tasks
    found = {(pair.row, pair.role, pair.id) for pair in outcome.pairs}
    recall = {}
    for number, (plant, role, name, _) in enumerate(rows, 1):
        if plant:
            recall.setdefault((plant, role), []).append((number, role, name) in found)
    alarms = {pair.row: pair for pair in outcome.pairs if rows[pair.row - 1][0] is None}
    return recall, list(alarms.values()), (len(other_queries), len(others))


def print_recall(measured):
    print("| Copy | " + " | ".join(f"{language} queries | {language} positives" for language in measured) + " |")
    print("|---" * (1 + 2 * len(measured)) + "|")
    for plant in PLANTS:
        cells = [recall[plant, role] for recall, _, _ in measured.values() for role in ("query", "positive")]
        print(f"| {plant} | " + " | ".join(f"{sum(cell)}/{len(cell)}" for cell in cells) + " |")
    for language, (_, alarms, (queries, documents)) in measured.items():
        print(f"\n{language}: {len(alarms)} alarms in {queries:,} other queries and {documents:,} other documents")
        for pair in alarms:
            print(f"  {pair.kind} {pair.similarity} {pair.role}\n    {pair.text}\n    {pair.training_text}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    tasks = {language: load_task_data(arguments.folder / group, task) for language, (group, task) in TASKS.items()}
    with tempfile.TemporaryDirectory() as scratch:
        folders = {language: Path(tempfile.mkdtemp(dir=scratch)) for language in tasks}
        print_recall({language: measure(data, folders[language]) for language, data in tasks.items()})


if __name__ == "__main__":
    main()
