"""A `layout` as the files and the mappings that it stands for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from nanospec.core.errors import NanospecError
from nanospec.sources.base import Source
from nanospec.sources.layouts.folders import FOLDERS, Found, data_files, one_table, stem_of
from nanospec.sources.layouts.shapes import known_shapes, shape_of_tables
from nanospec.sources.mapping import MappedRows, mapped_tables
from nanospec.sources.obtaining import Locate, Obtained
from nanospec.sources.records import file_rows
from nanospec.sources.repeated_rows import distinct
from nanospec.sources.samples import Keys, Sample, reading_keys
from nanospec.spec.source import SourceSpec
from nanospec.spec.source_file import SourceFile
from nanospec.spec.tasks import CORE_TABLES
from nanospec.tables.cells import as_id
from nanospec.tables.hints import Hints, changes_a_task, effect_of_ignoring
from nanospec.tables.locate import entries
from nanospec.tables.reader import read_records
from nanospec.tables.rows import TextRow
from nanospec.tables.trec_ids import ID_MAP

_SQUAD_FIELDS = frozenset(["id", "context", "question", "answers"])


def find_files(spec: SourceSpec, root: Path, task: str) -> Found:
    if spec.layout == "squad":
        found = one_table(root, spec.split) if root.is_dir() else Found([root], [root], [root], None)
        looks_like = "a SQuAD file, or a folder with the parts of one for the `split`"
    else:
        find, looks_like = FOLDERS[str(spec.layout)]
        found = find(root, task, spec.split)
    if found:
        return found
    raise NanospecError(f"{root} is not {looks_like}; correct `layout`, `path` or `member`")


@dataclass
class Preset:
    """`keys` are those that read its files, such as `format`. Reading settles them and the `mappings`."""

    spec: SourceSpec
    obtained: Obtained
    found: Found
    locate: Locate

    def __post_init__(self) -> None:
        self.keys: Keys = {"format": "auto"}
        self.mappings: Keys = known_shapes()["standard"]

    def read(self, hints: Hints) -> Source:
        if self.spec.layout == "squad":
            return self._squad(hints)
        for path in entries(self.obtained.root):
            if changes_a_task(name := stem_of(path)) and {*data_files(path)} - {*self.obtained.files}:
                remedy = f"no mapping can read it; {effect_of_ignoring(name)}"
                hints.pass_over(path, 1, f"the table `{name}`, which changes a task,", remedy, 0, name)
        source = mapped_tables(*self._rows(self.obtained, hints))
        return _with_original_ids(replace(source, split=self.found.split), self.obtained.root / ID_MAP)

    def spelled_out(self) -> Keys:
        """The keys of a `source` that reads the same tables."""
        return self._with_files({name: self.obtained.entry_for(getattr(self.found, name)) for name in CORE_TABLES})

    def _with_files(self, places: Keys) -> Keys:
        keys = self.keys | self.obtained.declared.model_dump(include={"plain_cells"}, exclude_none=True)
        files = {table: places.get(table, {}) | keys for table in CORE_TABLES}
        return {"files": files} | {table: {"from": table} | self.mappings[table] for table in CORE_TABLES}

    def _rows(self, obtained: Obtained, hints: Hints) -> Iterator[MappedRows]:
        spec = SourceSpec.model_validate(self._with_files({}) | {"layout": self.spec.layout})
        files = {
            table: replace(obtained, declared=file, files=getattr(self.found, table))
            for table, file in spec.files.items()
        }
        return (MappedRows(table, spec, files, self.locate, hints) for table in CORE_TABLES)

    def _squad(self, hints: Hints) -> Source:
        self.keys = reading_keys(self.found.queries[0], "pairs")
        declared, whole = SourceFile(**self.keys), replace(hints, wanted=_SQUAD_FIELDS, all_columns=True)
        parsed = {file: list(file_rows(declared, file, "pairs", whole)) for file in self.found.queries}
        obtained = replace(self.obtained, parsed=parsed)
        if not (shape := shape_of_tables(Sample.of(parsed[self.found.queries[0]]))) or "layout" not in shape:
            raise NanospecError(
                f"{self.found.queries[0]} is not SQuAD: it has neither `paragraphs`, nor `context`, `question` and "
                "`answers`; correct `layout`, `path` or `member`"
            )
        # In a blind test set no question has an answer, and each belongs to its paragraph.
        self.mappings = _filled_in(shape, "true")
        _, questions, _ = self._rows(obtained, hints)
        questions.names.add("question")  # tells a lone question from a list
        if any(map(questions.value(f"{{{{ {shape['answers']} }}}}", bool, "where"), questions)):
            self.mappings = _filled_in(shape, f"{shape['answers']} != []")
        corpus, questions, labels = self._rows(obtained, hints)
        source = mapped_tables(corpus, questions, labels, in_one_pass=True)
        documents = distinct(paragraphs := list(source.documents()))
        dropped = {"unanswerable_questions": questions.left_out, "repeated_documents": len(paragraphs) - len(documents)}
        return replace(source, documents=lambda: iter(documents), split=self.found.split, dropped=dropped)


def _filled_in(shape: Keys, is_answered: str) -> Keys:
    return {
        table: {key: value.replace("$is_answered", is_answered) for key, value in shape[table].items() if value}
        for table in CORE_TABLES
    }


def _with_original_ids(source: Source, id_map: Path) -> Source:
    """Gives back the ids that `export` had to respell. Without its map, an id such as `a%20b` is taken as written."""
    if not id_map.is_file():
        return source
    originals = {
        as_id(record.get("exported"), "exported", id_map, row): as_id(record.get("original"), "original", id_map, row)
        for row, record in read_records(id_map)
    }

    def original(identifier: str) -> str:
        return originals.get(identifier, identifier)

    def documents() -> Iterator[TextRow]:
        return (row._replace(id=original(row.id)) for row in source.documents())

    queries = [row._replace(id=original(row.id)) for row in source.queries]
    judgments = [
        row._replace(query_id=original(row.query_id), document_id=original(row.document_id)) for row in source.judgments
    ]
    return replace(source, queries=queries, judgments=judgments, documents=documents)
