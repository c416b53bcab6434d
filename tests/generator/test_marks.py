"""A typed number that contradicts the spec is marked on its page, beside the spec's figure."""

import re

import pytest

import nanospec

PROFILES = {"bm25": {"ndcg@10": 0.6124, "hit@10": 0.88}, "dense": {"ndcg@10": 0.7, "hit@10": 0.91}}
WAIVER = {"rule": "unmatched-figure", "reason": "From elsewhere."}


def marks(page):
    return re.findall(r"<mark>(\S+) \(⚠ the spec has (.*?)\)</mark>", page)


@pytest.mark.parametrize("prose_format", ["text", "markdown"])
@pytest.mark.parametrize(
    ("text", "marked"),
    [
        ("BM25 has an nDCG@10 of 0.4321. BM25 has nDCG@10 = 0.4321.", [("0.4321", "0.6124")] * 2),
        ("Dense has an nDCG@10 of 0.6124.", [("0.6124", "0.7000")]),
        ("BM25 scores 0.4321.", [("0.4321", "0.6124 for bm25 nDCG@10 and 0.8800 for bm25 hit@10")]),
        ("We see a hit@10 of 0.4321.", [("0.4321", "0.8800 for bm25 hit@10 and 0.9100 for dense hit@10")]),
        ("We see a recall@100 of 0.4321.", [("0.4321", "no such score")]),
        ("BM25 has an nDCG@10 of 43.2, and hit@10 is 80%.", [("43.2", "0.6124"), ("80%", "0.8800")]),
        ("BM25 has an nDCG@10 of 61.2, and hit@10 is 88%. Dense's nDCG@10 is 8.8 points higher.", []),
        ("BM25 gets 71.2 nDCG@10, and 80% on hit@10.", [("71.2", "0.6124"), ("80%", "0.8800")]),
        ("BM25's nDCG@10 was only 71. Dense has an NDCG of 0.4.", [("71", "0.6124"), ("0.4", "0.7000")]),
        ("BM25 has `ndcg_at_10 = 0.4321`, and a Success@10 of 0,55.", [("0.4321", "0.6124"), ("0,55", "0.8800")]),
        ("BM25 has nDCG@10 0.7000 and Dense has nDCG@10 0.6124.", [("0.7000", "0.6124"), ("0.6124", "0.7000")]),
        ("BM25 has nDCG@10 0.6124, against 0.7000 for Dense. The model that beats BM25 scores 0.7000.", []),
        ("BM25 scores 0.7000.", [("0.7000", "0.6124 for bm25 nDCG@10 and 0.8800 for bm25 hit@10")]),
        ("BM25 gets 61.2 nDCG@10. Dense wins by 9.9 nDCG@10, or 9.9 nDCG@10 points. We use nDCG at 10.", []),
        ("In version 2.1 nDCG@10 decides, and BM25 ranks 2 on nDCG@10. Grades lie in [0,100].", []),
        ("BM25 has an MRR@10 of 0.55. The labels have a kappa of 0.78.", []),
        ("It has 5k docs, not 1K documents.", [("5k", "1,000")]),
        ("The paper's nDCG@10 is 43.2. Others report an nDCG@10 of 43.2.", []),
        ("It has 150 queries and 1,234 documents.", [("150", "100"), ("1,234", "1,000")]),
        ("It is a 150-query task with a 1,234-document corpus.", [("150", "100"), ("1,234", "1,000")]),
        ("It is a 100-query task with a top-30-document view of a 1,000-document corpus.", []),
        ("Queries: 150. Number of documents: 1,234.", [("150", "100"), ("1,234", "1,000")]),
        ("Queries: 100. Documents: 300 words each. One of the queries: 1984.", []),
        ("With BM25, nDCG@10 is 0.7000.", [("0.7000", "0.6124")]),
        ("Queries average 31.25 characters.", [("31.25", "35.78 on average")]),
        ("BM25 has an nDCG@10 of 0.61, and {{ counts.queries }} queries.", []),
        ("The original has 5,555 documents. Its makers report 777 queries. Prices rose by 43%.", []),
    ],
)
def test_a_card_gives_the_true_figure_beside_a_wrong_one(project, prose_format, text, marked):
    project.spec("G/group", subsets={"bm25": {}, "dense": {}}, prose_format=prose_format)
    project.spec("G/t", profiles=PROFILES, mean_chars={"query": 35.775}, prose={"overview": text})
    page = project.page("G/t.md")
    assert marks(page) == marked
    assert (f"the spec contradicts {len(marked)} number" in page) == bool(marked)


def test_a_ceiling_does_not_excuse_a_perfect_score_given_to_a_profile(project):
    profiles = PROFILES | {"bm25": PROFILES["bm25"] | {"ceiling_ndcg@10": 1}}
    text = "BM25 has `hit@10 = 1.0`. BM25's lists allow an nDCG@10 of 1.00."
    project.spec("G/group", subsets={"bm25": {}, "dense": {}}, prose_format="markdown")
    project.spec("G/t", profiles=profiles, prose={"overview": text})
    page = project.page("G/t.md")
    assert marks(page) == [("1.0", "0.8800")]
    assert "</mark></code>" in page


def test_every_passage_is_marked_however_many_numbers_are_wrong(project):
    wrong = "BM25 has an nDCG@10 of 0.4321."
    many = " ".join(f"BM25 has an nDCG@10 of 0.30{number}." for number in range(10, 40))
    training = {"leakage_note": wrong, "useful_data": [wrong]}
    project.spec("G/t", profiles=PROFILES, description=wrong, training=training, prose={"sections": {"More": many}})
    assert [truth for _, truth in marks(project.page("G/t.md"))] == ["0.6124"] * 33


def test_a_waiver_frees_a_quoted_score_but_not_a_statement_about_a_profile(project):
    text = "Others reach 0.4321. BM25 has an nDCG@10 of 0.5555."
    project.spec("G/t", profiles=PROFILES, prose={"overview": text}, waivers=[WAIVER])
    assert marks(project.page("G/t.md")) == [("0.5555", "0.6124")]


def test_groups_and_collections_are_marked_and_a_count_of_task_pages_is_checked(project):
    project.spec("G/t", profiles=PROFILES)
    project.spec("G/other", profiles={"bm25": {"ndcg@10": 0.2}})
    overview = "BM25 has an nDCG@10 of 0.4321 on other."
    project.spec("G/group", subsets={"bm25": {}, "dense": {}}, prose={"overview": overview})
    project.spec("All/collection", groups=["G"], prose={"shape": "It has 7 task pages. G has 2 task pages."})
    assert marks(project.page("G/index.md")) == [("0.4321", "0.2000 for bm25 nDCG@10 in other")]
    assert marks(project.page("All/index.md")) == [("7", "2 in all")]
    assert any("“7 task pages”" in each.message for each in nanospec.validate(project.specs).findings)
