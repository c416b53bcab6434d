"""Makes the specs of a checkout, and writes their files."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from nanospec.core.files import write_atomically
from nanospec.core.staging import Stage, refuse_replacing, staging
from nanospec.core.wording import some_of
from nanospec.interop.hakari.checkout import Checkout
from nanospec.interop.hakari.corrections import correction_notes
from nanospec.interop.hakari.specs import imported_collection, imported_group
from nanospec.prose.naming import with_placeholders
from nanospec.spec.tasks import Owner, Task
from nanospec.spec.yaml.values import change
from nanospec.spec.yaml.writer import dump_yaml, plain_values, schema_comment


def imported_specs(wanted: Sequence[str], checkout: Checkout) -> list[Owner]:
    """The specs of the `wanted` groups, or of all. A collection is included only if all its groups are."""
    ledger, names = checkout.ledger, wanted or list(checkout.tasks)
    groups = {name: group for name in names if (group := imported_group(name, checkout))}
    owners: list[Owner] = [*groups.values(), *(task for group in groups.values() for task in group.tasks)]
    for name, config in checkout.configs.collections.items():
        if not (absent := [member for member in config.members if member not in groups]) and config.members:
            owners += filter(None, [imported_collection(name, groups.values(), checkout)])
        elif len(absent) < len(config.members) or not wanted:
            ledger.leave_out(f"configs: {name}", f"the collection needs {some_of(absent) or 'a member'} too")
    if not wanted:
        checkout.count_the_unused()
    ledger.notes += correction_notes({owner.id for owner in owners if isinstance(owner, Task)})
    ledger.notes += checkout.caveats({file: task for name in groups for file, task in checkout.tasks[name].items()})
    return owners


def write_specs(owners: Iterable[Owner], specs: Path, overwrite: bool) -> list[Path]:
    """Writes the specs, and returns the files that are new or changed."""
    texts = dict(_file_of(owner, specs) for owner in owners)
    changed = [path for path, text in texts.items() if not path.is_file() or path.read_bytes() != text.encode()]
    remedy = "Pass --update to replace only their figures, or --overwrite; or choose another --group or --specs"
    refuse_replacing([] if overwrite else changed, remedy)
    with contextlib.ExitStack() as opened:  # nothing is moved into place until every file is written
        stages: dict[Path, Stage] = {}
        for path in changed:
            folder = path.parent if specs.exists() else specs
            stages[folder] = stages.get(folder) or opened.enter_context(staging(folder))
            write_atomically(stages[folder].path_for(path), texts[path])
    return changed


def _file_of(owner: Owner, specs: Path) -> tuple[Path, str]:
    kind = type(owner).__name__.lower()
    path = specs / f"{owner.id}.yaml" if isinstance(owner, Task) else specs / owner.name / f"{kind}.yaml"
    values = plain_values(owner.spec)
    for place, text in with_placeholders(owner).items():
        change(values, {place: text})
    return path, schema_comment(kind, path.parent) + dump_yaml(values)
