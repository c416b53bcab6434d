"""The specs of the small site that the browser tests drive. Its texts are model-written."""

import shutil

from support import REPO, write_jsonl

import nanospec

DESKTOP, PHONE = {"width": 1300, "height": 800}, {"width": 390, "height": 800}
ALIKE = [f"NanoDAPFAMAllTitlAbsClmTo{end}" for end in ("FullText", "TitlAbs", "TitlAbsClm")]
CARD = f"NanoDAPFAM/{ALIKE[0]}"
# The language, the documents and BM25's nDCG@10.
TASKS = {
    "NanoMTEB-Thai/miracl_th": ("th", 10_000, 0.6),
    "NanoMTEB-Thai/miracl_th_hard": ("th", 900, 0.3),
    "NanoMTEB-Thai/wiki": ("th", 2000, 0.8),
    "NanoMTEB-Korean/squad": ("ko", 960, 0.9),
    "Mixed/ko": ("ko", 3000, 0.7),
    "Mixed/fa": ("fa", 3000, 0.7),
    "templates/code": ("en", 500, 0.4),  # a folder that Zensical leaves out by default
} | {f"NanoDAPFAM/{name}": ("ar", 10_000, 0.2) for name in ALIKE}
# Those with a second profile, and with a family.
DENSE = {
    "NanoMTEB-Thai/miracl_th": 0.85,
    "NanoMTEB-Thai/miracl_th_hard": 0.35,
    "NanoMTEB-Thai/wiki": 0.7,
    "Mixed/ko": 0.6,
}
FAMILIES = {
    "NanoMTEB-Thai/miracl_th": "Duplicate-question retrieval",
    "NanoMTEB-Thai/wiki": "Question to duplicate",
    "Mixed/ko": "Question answering",
}
CODE = "def top(hits):\n    if hits:\n\n        return sorted(hits, key=lambda hit: -hit.score)  # <b>best</b> *first*"
ARABIC = "BM25 يرتّب الوَثَائِق حسب الكلمات"
MARKDOWN = "BM25 has an nDCG@10 of 0.2350.\n\n3. Third.\n4. Fourth.\n\n- A bullet.\n- Another."
# A query and its positive.
EXAMPLES = {
    "NanoMTEB-Thai/wiki": ("แมวกินอะไร", "แมวของฉันชอบกินปลาทูทุกเช้า"),
    "NanoMTEB-Korean/squad": ("영화는 어디서 보나", "우리 동네 도서관에서는 주말마다 영화를 보여 준다"),
    "Mixed/fa": ("PDF چیست؟", "\n".join(f"{number}. یک قالب" for number in range(1, 13))),
    CARD: ("كيف نرتب", ARABIC),
}


def with_texts(made, path):
    """The task's tables, and an example of two ids."""
    group, name = path.split("/")
    query, document = EXAMPLES[path]
    for table, row in {
        "queries": {"_id": "q1", "text": query},
        "corpus": {"_id": "d1", "text": document},
        "qrels": {"query-id": "q1", "corpus-id": "d1", "score": 1},
    }.items():
        write_jsonl(made.specs.parent / "data" / group / table / f"{name}.jsonl", [row])
    return {"examples": [{"query_id": "q1", "document_id": "d1"}]}


def build(made):
    recipe = {"engine": "dense", "model": "o/m", "query_prompt": "<b>a</b> &amp;\n---\n```"}
    for path, (language, documents, score) in TASKS.items():
        group, subsets = path.partition("/")[0], {"bm25": {"recipe": recipe}, "dense": {}}
        collection = {"collection": "Few"} if group == "Mixed" else {}
        prose_format = "markdown" if group == "templates" else "text"
        made.spec(f"{group}/group", language="multilingual", subsets=subsets, prose_format=prose_format, **collection)
        counts = {"queries": 100, "documents": documents, "positive_qrels": 100}
        decoy = "Harder than NanoMTEB-Thai/miracl_th, and with no Korean in it. " * 3
        extra = {"prose": {"improvements": decoy}} if path.endswith("hard") else {}
        extra |= with_texts(made, path) if path in EXAMPLES else {}
        if path == CARD:
            extra["prose"] = {"relevance": "Two kinds:\n1. Same claim.\n2. Same field."}
        if path == "templates/code":
            extra |= {"description": "See the [notes](https://example.org/notes).", "prose": {"relevance": MARKDOWN}}
        if path == "Mixed/fa":
            extra["examples"].append({"query_id": "q2", "document_id": "d2", "query": "کد", "document": CODE})
        extra |= {"family": FAMILIES[path]} if path in FAMILIES else {}
        profiles = {"bm25": {"ndcg@10": score}} | ({"dense": {"ndcg@10": DENSE[path]}} if path in DENSE else {})
        made.spec(path, language=language, counts=counts, profiles=profiles, **extra)
    (made.specs / "NanoXQuAD").mkdir()
    for name in ("group.yaml", "de.yaml", "de.lock"):  # a task that was rerun and recorded
        shutil.copy(REPO / "specs/NanoXQuAD" / name, made.specs / "NanoXQuAD")
    made.spec("Mixed/ko_en", language="ko", document_language="en")
    for number in range(8):  # with these, under a tenth of the group has a family
        made.spec(f"Mixed/plain{number}", language="de")
    report = made.generate(with_texts=True, data=made.specs.parent / "data")
    assert report.ok, report.findings
    made.pages = report.folders[0]
    made.site = nanospec.build_site(made.pages)
    return made


def is_on_screen(locator):
    box = locator.bounding_box()
    return box["x"] >= 0 and box["x"] + box["width"] <= locator.page.viewport_size["width"]
