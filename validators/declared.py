"""The rules whose findings come from reading a file, or from another command, rather than from a rule function."""

from nanospec.validators.registry import declare

_SPECS = "Spec files"
_TABLES = "Data files"

declare("yaml-syntax", _SPECS, "A spec is one YAML document of plain values. Tags are refused, so a spec runs no code.")
declare(
    "spec-too-large",
    _SPECS,
    "A spec is past a limit on its size, its nesting or what its aliases expand to. The message gives the limit.",
)
declare("duplicate-key", _SPECS, "A key is given twice in one mapping. Most YAML readers keep the last one silently.")
declare("unknown-key", _SPECS, "A key is not part of the format. A misspelt figure would otherwise go unchecked.")
declare("missing-key", _SPECS, "A required key is absent or blank.")
declare("invalid-value", _SPECS, "A value has the wrong type, or lies outside its range.")
declare("schema-violation", _SPECS, "A spec (under `validate --schema`) or a config does not fit its JSON Schema.")
declare(
    "misplaced-spec",
    _SPECS,
    """A spec is not read, because it lies directly in the specs folder or one folder too deep. Move it into its group's
    folder. A file that lies deeper still, or has another extension, is only a warning.""",
)
declare("missing-group", _SPECS, "Task files lie in a folder that has no group.yaml.")

declare("unreadable-file", _TABLES, "A file is cut off, corrupt or not decodable. No part of it is used.")
declare("missing-column", _TABLES, "A table lacks a column that it needs, under all of its usual names.")
declare(
    "ambiguous-file",
    _TABLES,
    """A file can be read in more than one way. The message names the cause. A possible header or column of grades is
    only a warning in a table that has its declared counts or hashes.""",
)
declare("row-too-long", _TABLES, "A row is longer than the limit, which is far more than a real document needs.")
declare("duplicate-table", _TABLES, "Two files hold one table, so it is unclear which is the data.")
declare(
    "invalid-review",
    _TABLES,
    """A row of a review sheet has an answer that is neither yes, no nor a grade; names a task, query or document that
    is not there; or contradicts another row or a correction. No row of the sheet is applied.""",
)
declare("missing-shard", _TABLES, "A table's shards are not all there.")
declare(
    "absent-data",
    _TABLES,
    """A group's `data.path` does not exist, so its figures are not checked. Under `check` this is an error, and so are
    a task's missing tables, and missing lists that the lock records.""",
    "warning",
)
declare(
    "unused-data-folder",
    _TABLES,
    "The `--data` folder holds none of the selected groups. It is an error under `--require-data` and `--strict`.",
    "warning",
)
declare(
    "unconfirmed-record",
    "Changes",
    """Under `check --since`, this run could not confirm a new or changed score, pool or recorded check. Waive it if a
    maintainer has confirmed it with a run that CI cannot repeat.""",
    waivable=True,
)
declare(
    "check-switched-off",
    "Changes",
    """Under `check --since`, the change takes away the data, the source or the recipe of a declared profile, or brings
    a tolerance above 0.05. Waive it where that is meant, as when a group moves to the Hub.""",
    waivable=True,
)
declare(
    "nothing-to-check",
    "Changes",
    """Under `check --since`, a task that changed has no tables, no source and no Hub copy within reach, or its source
    cannot be found. Waive it where the data cannot be shared with CI.""",
    waivable=True,
)
declare(
    "self-excusing-change",
    "Changes",
    "Under `check --since`, a change moves a figure, and the new value passes only by a waiver or a wider tolerance.",
)
declare(
    "proof-removed",
    "Changes",
    "Under `check --since`, a task has lost a pin, a score or its lock, and its `version` was not raised.",
)
declare(
    "undeclared-change",
    "Changes",
    "Under `check --since`, a breaking change comes with no higher `version`, or a removed task is not `retired`.",
)
declare("incomplete-data", _TABLES, "A task has some of corpus, queries and qrels, but not all three.")

declare("source-not-found", "Sources", "A source's `path` names no file.")
declare("source-hash-mismatch", "Sources", "A source's file is not the one that its `sha256` pins.")
declare(
    "source-outside-repository",
    "Sources",
    "A spec makes `build` read or write outside the specs folder's parent. That needs `--allow-outside`.",
)
declare("unsafe-archive", "Sources", "An archive is past a limit, or has a member that is a link or leads out of it.")
declare(
    "ids-do-not-meet",
    "Sources",
    """The ids in the qrels do not match those of the queries or the corpus. Either many labels name unknown queries
    while many queries have no label, or the ids differ only in spelling. nanospec never repairs ids by itself, but the
    help shows a `source` that does.""",
)
declare(
    "differs-from-source",
    "Sources",
    """Under `check` and `build --check`, a task's tables differ from those that its source gives.""",
)

declare(
    "stale-waiver",
    "Settings",
    """A waiver's rule ran and found nothing, so the waiver is no longer needed, and could hide a later fault.
    A waiver of a rule that could not run, for lack of data, is left alone.""",
)

declare(
    "damaged-lock",
    "Locks",
    "A lock cannot be read, has a merge conflict, or was edited after nanospec wrote it. `sync` writes it anew.",
)
declare(
    "orphaned-file",
    "Locks",
    """A lock or a table belongs to no task. `sync` moves such files after a rename, and removes those that it built for
    a task that is now `retired`. Tables that never had a lock are only a warning.""",
)

declare("invalid-source", "Import", "A file is not published task metadata, or has a value that is invalid in a spec.")
declare(
    "unknown-source-key",
    "Import",
    "Published metadata has a key that `import` does not know. It is kept under `extra`.",
    "warning",
)
declare(
    "source-conflict",
    "Import",
    """A checkout gives two values for one figure. The spec takes the value in the metadata, and prefers the one under
    `candidate_subsets`.""",
    "warning",
)

declare("stale-page", "Pages", "A generated file differs from what the specs give. The finding shows the difference.")
declare("missing-page", "Pages", """A page, chart or config is missing from the pages' folder. Run `generate`.""")
declare(
    "orphaned-page",
    "Pages",
    """The pages' folder holds a file that the specs do not give. `generate` removes it if nanospec wrote it under that
    name, and otherwise leaves it, with a warning. Hidden files are ignored.""",
)
declare(
    "page-collision",
    "Pages",
    """Two things would be written to one file, whatever the letter case: a repeated or reserved name, or the configs
    of a task `a.b` with a subset `c` and of a task `a` with a subset `b.c`.""",
)
declare(
    "no-derivatives",
    "Pages",
    """`export --to hub` wrote a task whose licence forbids derivative works, such as CC BY-ND. A Nano task is cut from
    its source, so uploading it may need the owner's permission.""",
    severity="warning",
)
declare("invalid-template", "Pages", "A template in the `--templates` folder cannot be read or rendered.")
declare(
    "run-of-the-cut",
    "Runs",
    """`assess --system` needs a run over the whole source, and this one's settings say that it was made on the task. It
    would show that the cut changes nothing. A deep run with only the task's documents is a warning.""",
)
