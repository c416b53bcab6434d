"""The part of a page that its author wrote: prose, training notes, sources and citations."""

from __future__ import annotations

from functools import cached_property

from nanospec.generator.citations import how_to_cite, sources_of
from nanospec.generator.leakage import leakage_warning
from nanospec.generator.markdown_prose import MarkdownProse
from nanospec.prose.marks import MARKED_NUMBER, marked_passages
from nanospec.prose.named_figures import Figures, figures_of
from nanospec.prose.placeholders import filled, passages
from nanospec.prose.standings import objection, score_table
from nanospec.spec.narrative import Citation, Provenance, Training
from nanospec.spec.tasks import Collection, Owner, Task, is_markdown


class Authored:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self.name = owner.name
        self.provenance = owner.spec.provenance or Provenance()
        written = owner.spec.training or Training()
        useful = [self._passages["training", "useful_data", index] for index in range(len(written.useful_data))]
        note = self._passages.get(("training", "leakage_note"))
        self.training = written.model_copy(update={"leakage_note": note, "useful_data": useful})

    @cached_property
    def figures(self) -> Figures:
        return figures_of(self._owner)

    @cached_property
    def _passages(self) -> dict[tuple[str | int, ...], str]:
        texts = dict(passages(self._owner)) | marked_passages(self._owner)
        return {path: filled(text, self.figures) if "{{" in text else text for path, text in texts.items()}

    @property
    def contradictions(self) -> int:
        """How many typed numbers are marked as contradicting the spec."""
        return sum(len(MARKED_NUMBER.findall(text)) for text in self._passages.values() if "⚠" in text)

    @property
    def description(self) -> str:
        return self._passage("description")

    def prose(self, *keys: str) -> str:
        """A passage with its placeholders filled, as in `prose("profiles", "bm25")`. It is empty if there is none."""
        return self._passage("prose", *keys)

    def _passage(self, *path: str) -> str:
        text = self._passages.get(path, "")
        if not (text and is_markdown(self._owner)):
            return text
        passage = MarkdownProse(text)
        passage.pages = self._linkable
        return passage

    @cached_property
    def references(self) -> list[Citation]:
        return sources_of(self._owner)

    @property
    def citations(self) -> dict[str, str]:
        return how_to_cite(self._owner)

    @cached_property
    def _linkable(self) -> set[str]:
        """The pages that this page's prose may link to, because they are always generated together with it."""
        home = self._owner.group if isinstance(self._owner, Task) else self._owner
        folders = {f"../{each.name}/": each for each in home.groups} if isinstance(home, Collection) else {"": home}
        return {"index.md", "../index.md"} | {
            f"{folder}{name}.md"
            for folder, group in folders.items()
            for name in ("index", *(task.name for task in group.tasks))
        }

    @cached_property
    def leakage(self) -> tuple[str, str] | None:
        return leakage_warning(self.training)

    @property
    def sections(self) -> dict[str, str]:
        """The passages under `prose.sections`, by their headings."""
        return {str(path[2]): self.prose(*map(str, path[1:])) for path in self._passages if path[1:2] == ("sections",)}

    @property
    def failed_claims(self) -> list[str]:
        objections = (objection(claim, score_table(self._owner)) for claim in self._owner.spec.claims)
        return [reason for reason in objections if reason]
