"""The `source` that `new` writes for a path or an address."""

from __future__ import annotations

import contextlib
import os
import re
from pathlib import Path

from nanospec.core.addresses import KEEP_IT_SECRET, holds_secret, without_secrets
from nanospec.core.errors import InputError, NanospecError
from nanospec.core.findings import Finding, Location
from nanospec.core.wording import quoted
from nanospec.sources.access import Access, is_inside
from nanospec.sources.drafting import BLANKS, blank_mapping, question, rows_of
from nanospec.sources.layouts.folders import FOLDERS, one_table, tables_in
from nanospec.sources.layouts.shapes import (
    WRAPPINGS,
    hollow_documents,
    known_shapes,
    roles_in,
    shape_of_pairs,
    shape_of_tables,
)
from nanospec.sources.obtaining import Obtained
from nanospec.sources.reading import SourceReader
from nanospec.sources.records import format_name
from nanospec.sources.samples import Keys, Sample, sampled
from nanospec.spec.base import URL_PATTERN
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.faults import unreadable

Columns = dict[str, list[str]]
"""Those that the user named, by role: `query`, `document` or `negatives`."""

_FILE = "data"
_SHOWN_TABLES = 6


def is_address(given: str) -> bool:
    return re.match(r"[A-Za-z][A-Za-z0-9+.-]*://", given) is not None


def check_given(given: str, task: str) -> None:
    if holds_secret(given):
        raise NanospecError(f"the address of `{task}`, {without_secrets(given)}, would be published; {KEEP_IT_SECRET}")
    if is_address(given) and not re.fullmatch(URL_PATTERN, given):
        raise NanospecError(
            f"{given}, the source of `{task}`, is no http or https address; download it, and name the file"
        )
    if not (is_address(given) or os.path.exists(given)):  # noqa: PTH110
        raise NanospecError(f"{given}, the source of `{task}`, does not exist; correct the path")


def reader_for(
    given: str, task: str, folder: Path, access: Access, columns: Columns, settings: Keys, sheet: str | None = None
) -> SourceReader:
    """`settings` are the source's `split`, `ignore` and `cut`."""

    def reader(values: Keys) -> SourceReader:
        spec, place = SourceSpec.model_validate(values), Location(folder if is_address(given) else Path(given))
        return SourceReader(spec, task, folder, access, lambda *_: place, is_new=True, is_written=False)

    place = {"url": given} if is_address(given) else {"path": Path(os.path.relpath(given, folder)).as_posix()}
    values = {"files": {_FILE: place}} | settings
    obtained, split = reader(values).file(_FILE), settings.get("split")
    if obtained.root.is_file() and split:
        raise NanospecError(f"{given} is one table, so --split has no meaning; leave it out")
    if obtained.root.is_file():
        return reader(_one_table(obtained, [obtained.root], columns, values, sheet))
    if not obtained.root.is_dir():  # a pipe, which a look at its first rows would use up
        return reader(values | {"layout": "squad"})
    layout = next((name for name, (find, _) in FOLDERS.items() if find(obtained.root, task, split)), None)
    if layout and (columns or sheet):
        raise NanospecError(f"{given} is not a single table of pairs, so leave out --sheet and the column flags")
    if layout:
        return reader(values | {"layout": layout})
    if not (found := one_table(obtained.root, split)):
        raise _no_known_layout(obtained, _question_on_folder(obtained, settings))
    try:
        made = reader(_one_table(obtained, found.queries, columns, values, sheet))
    except InputError as error:
        first = error.findings[0]
        raise _no_known_layout(obtained, f"Of {first.location}: {first.message}; {first.help}") from error
    if not made.spec.layout and len(made.file(_FILE).files) != len(found.queries):
        raise NanospecError(f"no pattern names only the parts of {found.queries[0]}; put them in a folder of their own")
    return made


def is_in_repository(reader: SourceReader) -> bool:
    """Whether others could find the source: it has an address, or all its files lie in the repository."""
    obtained = reader.files[_FILE]
    local = [] if obtained.declared.url else [obtained.archive] if obtained.archive else obtained.files
    return all(file.is_file() and is_inside(file, reader.folder) for file in local)


def _one_table(obtained: Obtained, files: list[Path], columns: Columns, values: Keys, sheet: str | None) -> Keys:
    """The `source` for a file, or for the parts of one."""
    keys, sample = sampled(files[0], "pairs", sheet)
    keys |= {"sheet": sheet} if sheet else {}
    shape = None if columns or sheet else shape_of_tables(sample)
    if shape and "layout" in shape:
        return values | {"layout": shape["layout"]}
    if format_name(SourceFile(), files[0]) in (keys["format"], "csv"):
        del keys["format"]
    entry = obtained.entry_for(files) if obtained.root.is_dir() else values["files"][_FILE]
    values = {key: value for key, value in values.items() if key != "split"} | {"files": {_FILE: entry | keys}}
    if shape:
        return values | {table: shape[table] for table in CORE_TABLES}
    nested, columns = _nested(sample, columns)
    for rows in [nested] if nested else WRAPPINGS:
        if pairs := shape_of_pairs(inside := sample.at(rows), columns):
            if len(asked := inside.values(pairs["pairs"]["query"])) == 1 and isinstance(asked[0], list | dict):
                remedy = "save a row for each query; in pandas, with to_json(orient='records')"
                raise unreadable(files[0], None, "the file holds its table column by column", remedy)
            return values | pairs | {"ignore": [*values.get("ignore", ()), *pairs["ignore"]]}
    raise _question(files[0], sample, columns, values)


def _nested(sample: Sample, columns: Columns) -> tuple[str, Columns]:
    """The `rows` that reach the named columns, and their names there. `qas[].text` may be named so, or `text`."""

    def path_of(name: str) -> str:
        inner = [path for path in sample.fields if path.removesuffix("[]").endswith(f"[].{name}")]
        return inner[0] if len(inner) == 1 and name not in sample.names else name

    paths = {role: [path_of(name).removesuffix("[]") for name in names] for role, names in columns.items()}
    rows = max((rows_of(path) for own in paths.values() for path in own), key=len, default="")
    return rows, {role: [path.rpartition("[].")[2] for path in own] for role, own in paths.items()}


def _question(path: Path, sample: Sample, columns: Columns, values: Keys) -> InputError:
    by_shape = [roles_in(shape, sample, columns) for shape in known_shapes()["pairs"]]
    roles = by_shape[-1] | {"query": next((each["query"] for each in reversed(by_shape) if each["query"]), [])}
    role = "query" if len(roles["query"]) != 1 else "document"
    cause = f"both {' and '.join(map(quoted, roles[role][:2]))} may be" if roles[role] else "no field is known as"
    offer = question({path.name: sample}, values | {"pairs": blank_mapping(sample, "query", "document")})
    remedy = (
        "name the columns with --query-column NAME and --document-column NAME.\n"
        "If the queries, documents and labels are in separate files, give their folder instead.\n"
        f"For any other shape, {offer}"
    )
    rule = "ambiguous-file" if roles[role] else "missing-column"
    message = f"as a table of pairs, {cause} the {role}"
    if role == "document" and not roles[role] and (hollow := hollow_documents(sample)):
        message += f": {quoted(hollow[0])} holds only ids, numbers or gold answers"
    return InputError([Finding(rule, message, Location(path), remedy)])


def _no_known_layout(obtained: Obtained, remedy: str) -> NanospecError:
    expected = "; ".join(looks_like for _, looks_like in FOLDERS.values())
    return NanospecError(
        f"{obtained.archive or obtained.root} is in no known layout: a SQuAD file or another known shape; {expected}.\n"
        + remedy
    )


def _question_on_folder(obtained: Obtained, settings: Keys) -> str:
    key, samples = "member" if obtained.archive else "path", {}
    # One table of each folder comes first, since those of one folder are mostly alike.
    tables = [*tables_in(obtained.root).values()]
    firsts = {files[0].parent: files for files in reversed(tables)}
    for files in sorted(tables, key=lambda files: files is not firsts[files[0].parent])[:_SHOWN_TABLES]:
        with contextlib.suppress(InputError):
            samples[obtained.entry_for(files)[key]] = sampled(files[0], "pairs")[1]
    if not samples:
        return "Name one of those, or map its files with a `source`"
    values: Keys = {"files": dict.fromkeys(CORE_TABLES, obtained.entry_for(tables[0]) | {key: ""})}
    values |= {table: {"from": table} | dict.fromkeys(blanks, "") for table, blanks in BLANKS.items()}
    offer = question(samples, values | {name: value for name, value in settings.items() if name != "split"})
    return f"If one file is the whole task, name it, or give --split a word that is in its name alone. Or {offer}"
