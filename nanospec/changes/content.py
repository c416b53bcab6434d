"""Changes of a task's queries, documents, labels, candidates and scores."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Set
from decimal import Decimal
from typing import Any

from nanospec.changes.report import ChangeNote
from nanospec.changes.sides import Side
from nanospec.core.wording import counted, listed, quoted, some_of
from nanospec.scoring.comparison import declared_figures, moved_figures
from nanospec.scoring.metrics import measure_profile
from nanospec.spec.digests import list_settings
from nanospec.spec.figures import METRIC_LABELS, METRICS, SCORE_DECIMALS, rounded
from nanospec.spec.models import figures_in
from nanospec.spec.source_inputs import pins_by_place
from nanospec.spec.yaml.parsing import dotted
from nanospec.spec.yaml.values import leaves
from nanospec.tables.dataset import TaskData
from nanospec.tables.faults import shown

# Each table's plural and noun, its count, and the section and keys of other figures that show a change in it.
_TABLES = {
    "queries": ("queries", "query", "queries", "mean_chars", ("query",)),
    "corpus": ("documents", "document", "documents", "mean_chars", ("document",)),
    "qrels": (
        "labels",
        "label",
        "positive_qrels",
        "positives_per_query",
        ("min", "median", "max", "multi_positive_queries"),
    ),
}
_BY_FIGURES = "only figures and hashes were compared, because there is no data"


def table_changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    if edited := [
        f"`{name}`" for name, each in new.unpinned.items() if each not in (old.unpinned.get(name), old.hash_of(name))
    ]:
        yield ChangeNote(
            "tables-edited", f"the content of {listed(edited)} changed, and no longer fits its locked hash", True
        )
    if old.has_data and not new.has_data:
        yield ChangeNote(
            "data-removed", "its tables or its source are gone, so its figures can no longer be checked", True
        )
    if not (old.data and new.data):
        yield from [*_by_figures(old, new)] or _by_scores(old, new)
        return
    then, now = old.task, new.task
    yield from _by_texts("queries", old.data.queries, new.data.queries, then.dropped_queries | now.dropped_queries)
    yield from _by_texts("corpus", old.data.corpus, new.data.corpus, then.dropped_documents | now.dropped_documents)
    yield from _by_rows(
        "qrels", _labels(old.data), _labels(new.data), lambda key, grade: f"{quoted(key[0])}–{quoted(key[1])} {grade:g}"
    )
    if old.data.hashes["corpus"] == new.data.hashes["corpus"] and old.data.order != new.data.order:
        yield ChangeNote(
            "documents-reordered", "the documents were reordered, which may change the order of ties in a rerun"
        )


def _by_texts(table: str, old: Mapping[str, str], new: Mapping[str, str], dropped: Set[str]) -> Iterator[ChangeNote]:
    """A text that a correction drops is not quoted, since it may be personal data and CI logs are often public."""
    return _by_rows(table, old, new, lambda key, text: quoted(key) + f" {shown(text)}" * (key not in dropped))


def _labels(data: TaskData) -> dict[tuple[str, str], float]:
    return {(query, key): grade for query, grades in data.judgments.items() for key, grade in grades.items()}


def _by_rows(
    table: str, old: Mapping[Any, Any], new: Mapping[Any, Any], told: Callable[[Any, Any], str]
) -> Iterator[ChangeNote]:
    plural, noun, *_ = _TABLES[table]
    differing = {
        "removed": [told(key, value) for key, value in old.items() if key not in new],
        "added": [told(key, value) for key, value in new.items() if key not in old],
        "changed": [_changed(told, key, old[key], value) for key, value in new.items() if old.get(key, value) != value],
    }
    for verb, rows in differing.items():
        if rows:
            share = "" if verb == "added" else f" of {len(old):,}"
            yield ChangeNote(f"{plural}-{verb}", f"{counted(len(rows), noun)}{share} {verb}: {some_of(rows)}", True)


def _changed(told: Callable[[Any, Any], str], key: object, old: Any, new: Any) -> str:
    """Two texts are shown from just before they part."""
    if not isinstance(new, str):
        return f"{told(key, old)} → {new:g}"
    same = next(
        (at for at, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1]), min(len(old), len(new))
    )
    start = max(0, same - 15)
    return f"{told(key, '…' * bool(start) + old[start:])} → {shown('…' * bool(start) + new[start:])}"


def _by_figures(old: Side, new: Side) -> Iterator[ChangeNote]:
    for table, (plural, noun, count, section, keys) in _TABLES.items():
        hashes = old.hash_of(table), new.hash_of(table)
        if hashes[0] and hashes[0] == hashes[1]:
            continue
        before, after = getattr(old.spec.counts, count), getattr(new.spec.counts, count)
        figures = [declared_figures(getattr(side.spec, section)) for side in (old, new)]
        moved = [f"`{section}.{key}` {words}" for key, words in _moved(*figures).items() if key in keys]
        if table == "qrels" and (
            words := _moved(*(declared_figures(each.spec.counts) for each in (old, new))).get("judgments")
        ):
            moved.append(f"`counts.judgments` {words}")
        if before and before != after:
            verb = "added" if after > before else "removed"
            message = f"at least {counted(abs(after - before), noun)} {verb}: {before:,} → {after:,}"
            yield ChangeNote(f"{plural}-{verb}", f"{message} ({_BY_FIGURES})", True)
        elif all(hashes) or moved:
            yield ChangeNote(
                f"{plural}-changed", f"the {plural} changed: {some_of(moved) or 'another hash'} ({_BY_FIGURES})", True
            )


def _by_scores(old: Side, new: Side) -> Iterator[ChangeNote]:
    """With no hashes to go by: the same recipe scores otherwise only on other data."""
    if all(side.hash_of(table) for side in (old, new) for table in _TABLES) or _pins(old) == _pins(new):
        return
    for name in (name for name in old.task.subsets if name in new.task.subsets):
        if list_settings(old.task, name) == list_settings(new.task, name) and _moved(
            old.task.scores(name), new.task.scores(name)
        ):
            yield ChangeNote(
                "data-changed", f"the data has other pins, and `{name}` other scores by the same recipe", True
            )
            return


def _pins(side: Side) -> object:
    source, data = side.spec.source, side.task.group.spec.data
    return sorted(pins_by_place(source).values()) if source else None, data and (data.hub, data.revision)


def _moved(old: Mapping[str, Decimal | int], new: Mapping[str, Decimal | int]) -> dict[str, str]:
    moved = moved_figures(dict(leaves(old)), dict(leaves(new)))
    return {str(keys[0]): words for keys, words in moved.items()}


def figure_changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    """Figures that moved although the tables did not, as a waived one can. Scores have a kind of their own."""
    moved = moved_figures(figures_in(old.spec), figures_in(new.spec))
    if told := [f"`{dotted(keys)}` {words}" for keys, words in moved.items() if keys[-1] not in METRICS]:
        yield ChangeNote("figures-changed", f"declared figures moved: {some_of(told)}")


def list_changes(old: Side, new: Side) -> Iterator[ChangeNote]:
    for name in (name for name in new.task.subsets if name not in old.task.subsets):
        yield ChangeNote("subset-added", f"the subset `{name}` is new, with {_scores(new, name)}")
    for name in old.task.subsets:
        if name not in new.task.subsets:
            had_lists = name in old.spec.profiles or old.hash_of(name) is not None
            yield ChangeNote(
                "subset-removed", f"the subset `{name}` is gone, which had {_scores(old, name)}", had_lists
            )
        else:
            scores = list(_score_changes(old, new, name))
            yield from _candidate_changes(old, new, name, bool(scores))
            yield from scores


def _candidate_changes(old: Side, new: Side, name: str, scores_moved: bool) -> Iterator[ChangeNote]:
    hashes, before, after = (old.hash_of(name), new.hash_of(name)), old.lists(name), new.lists(name)
    depths = [min(side.task.subsets[name].depth, side.spec.counts.documents) for side in (old, new)]
    if (
        old.task.subsets[name].depth != new.task.subsets[name].depth
        and depths[0] != depths[1]
        and name in old.spec.profiles
    ):
        yield ChangeNote(
            "candidates-changed",
            "the lists of `{}` had up to {:,} ids, and now have up to {:,}".format(name, *depths),
            True,
        )
    elif not all(hashes):
        if hashes[0] and new.data and new.is_local and not after:
            yield ChangeNote("candidates-changed", f"the stored lists of `{name}` are gone", True)
        elif scores_moved and list_settings(old.task, name) != list_settings(new.task, name):
            yield ChangeNote(
                "candidates-changed", f"`{name}` has another recipe and other scores ({_BY_FIGURES})", True
            )
        elif _were_remade(old, new, name):
            yield ChangeNote("candidates-changed", f"the lists of `{name}` are built by another recipe or model", True)
    elif hashes[0] != hashes[1] and not (before and after):
        yield ChangeNote("candidates-changed", f"the stored lists of `{name}` have another hash ({_BY_FIGURES})", True)
    elif hashes[0] != hashes[1] and before and after:
        shared = [query for query in after.lists if query in before.lists]
        moved = [quoted(query) for query in shared if before.lists[query] != after.lists[query]]
        words = f"differ for {len(moved):,} of {counted(len(shared), 'query')}: {some_of(moved)}"
        yield ChangeNote(
            "candidates-changed",
            f"the stored lists of `{name}` {words if moved else 'follow the change of queries'}",
            True,
        )


def _were_remade(old: Side, new: Side, name: str) -> bool:
    """Lists that each machine builds for itself have no hash. A depth beyond the corpus' size moves none of them."""
    before, after = (side.task.lock.subset(name).inputs for side in (old, new))
    settings = [
        {key: value for key, value in list_settings(side.task, name).items() if not key.endswith("depth")}
        for side in (old, new)
    ]
    return bool(
        before
        and after
        and (settings[0] != settings[1] or before.models | after.models != after.models | before.models)
    )


def _score_changes(old: Side, new: Side, name: str) -> Iterator[ChangeNote]:
    """The declared scores, or where those stayed, what the stored lists give."""
    scores, told = _moved(old.task.scores(name), new.task.scores(name)), name
    shared = None
    if old.data and new.data and old.lists(name) and new.lists(name):
        if not scores:
            scores, told = _moved(*(_measured(side, name, None) for side in (old, new))), f"{name}, by its stored lists"
        both = {query for query in old.data.positives if query in new.data.positives}
        shared = {query for query in both if old.data.queries[query] == new.data.queries[query]}
        shared = None if len(shared) == len(old.data.positives) == len(new.data.positives) else shared
    if scores:
        message = f"{told}: " + ", ".join(f"{METRIC_LABELS[key]} {words}" for key, words in scores.items())
        if shared:
            before, after = (_measured(side, name, shared)["ndcg@10"] for side in (old, new))
            message += f"; on the {counted(len(shared), 'shared query')} alone, nDCG@10 {before} → {after}"
        yield ChangeNote("scores-changed", message)
    elif old.task.scores(name).keys() != new.task.scores(name).keys():
        yield ChangeNote("scores-changed", f"{name}: {_scores(old, name)} → {_scores(new, name)}")


def _scores(side: Side, name: str) -> str:
    return ", ".join(f"{METRIC_LABELS[key]} {score}" for key, score in side.task.scores(name).items()) or "no scores"


def _measured(side: Side, name: str, queries: set[str] | None) -> dict[str, Decimal]:
    stored = side.loaded.stored(name)
    positives = {query: own for query, own in stored.data.positives.items() if queries is None or query in queries}
    lists = {query: ids for query, ids in stored.stored.lists.items() if query in positives}
    figures = measure_profile(lists, positives, stored.subset, side.task.recall).figures
    return {metric: rounded(figures[metric], SCORE_DECIMALS) for metric in METRICS}
