"""An assessment as sentences, tables and plots."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean

from nanospec.core.blocks import Block, Bullets, Preformatted, Title
from nanospec.core.wording import counted, listed, some_of
from nanospec.generator.fitness import Fitness
from nanospec.generator.labels import label_of
from nanospec.quality.assessment import plots
from nanospec.quality.assessment.report import Assessment, Fidelity, Suspect
from nanospec.quality.assessment.suspects import AGREED_RANKS
from nanospec.spec.tasks import Subset

_FILTERING = (
    "The score on the cut is that of the run without the documents that the cut lacks. This is exact only for a system "
    "whose scores do not depend on the corpus, such as a dense model; BM25's do."
)


def whole_source_in_words(fitness: Fitness, scores: Mapping[str, float]) -> str:
    pairs = [
        f"{score:.4f} for {label_of(fitness.task.subsets[name])}"
        + (f" ({fitness.ndcg[name]:.4f} on the cut)" if name in fitness.ndcg else "")
        for name, score in scores.items()
    ]
    return f"On the whole source, these queries have an nDCG@10 of {listed(pairs)}." if pairs else ""


def shared_queries_in_words(counts: Mapping[str, int], unseen: Sequence[str]) -> str:
    shared = [f"{counted(count, 'query')} with {other}" for other, count in counts.items() if count]
    none = f"It shares no query with {'those of its group that are at hand' if unseen else 'the rest of its group'}."
    sentences = [f"It shares {listed(shared)}." if shared else none] if counts else []
    sentences += [f"Its queries were not compared with those of {some_of(unseen)}, for lack of data."] if unseen else []
    return " ".join(sentences)


def suspects_in_words(suspects: Sequence[Suspect], independent: Sequence[Sequence[Subset]]) -> str:
    signs = Counter(sign for suspect in suspects for sign in suspect.evidence)
    meanings = {
        "profiles_agree": f"in the top {AGREED_RANKS} of independent profiles",
        "copy_of_positive": "nearly copying a positive",
        "positive_of_similar_query": "positive for a near-copy query",
    }
    tally = listed(f"{count:,} {meanings[sign]}" for sign, count in signs.most_common())
    words = f"Unjudged documents that may be positives: {len(suspects):,}" + (f" ({tally})." if tally else ".")
    if len(independent) < 2:
        words += (
            " Only near copies were sought; the lists of two independent profiles, such as BM25 and a dense model, "
            "would show more."
        )
    return words


def blocks_of(assessment: Assessment) -> Iterator[Block]:
    for task in assessment.tasks:
        yield Title(task.task)
        yield Bullets(task.answers)
        yield from _fidelity_blocks(task.fidelity) if task.fidelity else ()
    if any(task.fidelity for task in assessment.tasks):
        yield _FILTERING
    for each in assessment.waived:
        yield f"Waived in {each.finding.task} ({each.finding.rule}): {each.finding.message}. {each.reason}"
    yield from assessment.notes


def _fidelity_blocks(fidelity: Fidelity) -> Iterator[Block]:
    systems, unpooled = fidelity.systems, [each for each in fidelity.systems if not each.pooled]
    rows = [
        [each.system, f"{each.source:.4f}", f"{each.cut:.4f}", f"{each.change:+.4f}", "pooled" * each.pooled]
        for each in systems
    ]
    yield [["System", "nDCG@10 on the source", "On the cut", "Change", ""], *rows]
    yield Preformatted(plots.as_text(fidelity))
    swaps = some_of([f"{other} above {one}" for one, other in fidelity.swapped])
    sentences = [_tau(fidelity.kendall_tau), *([f"Unlike the source, the cut puts {swaps}."] if swaps else [])]
    if len(unpooled) < len(systems):
        sentences.append("A system that pooled chose the cut's documents, so its change proves nothing.")
        if (tau := fidelity.kendall_tau_unpooled) is not None:
            sentences.append(f"Among the others, τ is {tau:.2f}.")
    if unpooled:
        which = "that did not pool " * (len(unpooled) < len(systems))
        sentences.append(f"A system {which}moves by {fmean(abs(each.change) for each in unpooled):.4f} on average.")
    yield " ".join(sentences)


def _tau(tau: float | None) -> str:
    if tau is None:
        return "Kendall's τ needs two systems whose scores differ."
    return f"Kendall's τ between the two orders is {tau:.2f}."
