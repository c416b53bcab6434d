"""Updates the figures of existing specs to the published ones."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.core.wording import counted, some_of
from nanospec.interop.hakari.checkout import Checkout
from nanospec.interop.hakari.figures import published_figures
from nanospec.interop.hakari.metadata import conflicts_in
from nanospec.pipeline.catalogue import Catalogue
from nanospec.pipeline.updates import differing_figures, edit_between, edited, group_changes
from nanospec.spec.tasks import Group
from nanospec.spec.yaml.editing import Edit, edit_spec


def figure_edits(specs: Path, names: Iterable[str], checkout: Checkout) -> dict[Group, list[Edit]]:
    """The edits for each group that has a folder. As in `sync`, absent and waived figures are not changed."""
    published = {task.id: (file, task) for name in names for file, task in checkout.tasks[name].items()}
    folders = [specs / name for name in names if (specs / name).is_dir()]
    if not folders:
        raise NanospecError(
            f"{specs} holds none of the published groups; name the specs with --specs, or leave out --update"
        )
    edits: dict[Group, list[Edit]] = {}
    for group in Catalogue(folders).usable().groups:
        updated = {task: task for task in group.tasks}
        for task in (task for task in group.tasks if task.id in published):
            file, source = published.pop(task.id)
            for conflict in conflicts_in(source):
                checkout.ledger.conflict(file, conflict, task.id)
            figures = published_figures(source, checkout.config(source))
            updated[task] = edited(task, differing_figures(task, figures))
            edits.setdefault(group, []).append(edit_between(task, updated[task]))
        edits.setdefault(group, []).append(edit_spec(group.document, group_changes(group.with_tasks(updated.values()))))
    if absent := list(published):
        note = f"No spec exists for {counted(len(absent), 'published task')}: {some_of(absent)}. --update adds none."
        checkout.ledger.notes.append(note)
    checkout.ledger.notes.append("Only figures were compared. Recipes, corrections and prose are as they were.")
    return edits
