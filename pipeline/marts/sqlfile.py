"""A file of sql/: one SELECT, under a comment that documents its table.

    -- What one row is.
    --
    -- key: board, entry_id
    -- references: entry_id -> dim_entry
    -- avg: What the column holds.
    --     An indented line goes on.

`built_as: view` spares a build the copy of a table that has a row for every number read, and `published_as: view`
spares the database file. With `needs: stg_log, stg_loss`, the step has no rows, and is not run, if all of those are
empty. `per: entry` promises that no entry's rows depend on another's, so that kept.py can keep them for the next build.
Columns that mean the same in every table are documented once, in sql/_columns.toml.
"""

import functools
import re
import tomllib
from pathlib import Path
from typing import NamedTuple

from pipeline.core import resources
from pipeline.core.names import HALF_MARKS, OTHER_TOOLS
from pipeline.stats.significance import Z

_READ = r"\b(?:int_|dim_|fct_|mart_|stg_|ref_|request\.)\w+"  # a table, or a column of the request
_CALL = r"(\w+)\("


class SqlFile(NamedTuple):
    name: str
    select: str
    description: str
    key: list[str]
    references: list[tuple[str, str]]
    column_docs: dict[str, str]
    needs: frozenset[str] = frozenset()
    is_built_as_view: bool = False
    is_published_as_view: bool = False
    is_per_entry: bool = False

    def doc(self, column: str) -> str:
        if self.name.startswith("int_") and column not in self.column_docs:
            return _shared_docs().get(column, f"A working column of {self.name}.sql.")
        return self.column_docs.get(column) or _shared_docs()[column]

    @property
    def reads(self) -> frozenset[str]:
        return self.needs.union(re.findall(_READ, re.sub(r"--.*|'[^']*'", "", self.select)))


@functools.cache
def _shared_docs() -> dict[str, str]:
    return tomllib.loads((resources.SQL / "_columns.toml").read_text(encoding="utf-8"))


@functools.cache
def paths() -> dict[str, Path]:
    return {path.stem: path for path in sorted(resources.SQL.glob("*/**/*.sql"))}


@functools.cache
def macros() -> dict[str, str]:
    """Each one's definition by its name, after those that it calls."""
    text = f"create macro z_95() as {Z};\ncreate macro half_marks() as {HALF_MARKS};\n"
    text += f"create macro tool_name(tool) as (map {OTHER_TOOLS})[tool];\n"
    text += (resources.SQL / "_macros.sql").read_text(encoding="utf-8")
    return {found[2]: found[1] for found in re.finditer(r"(?ms)^create (macro (\w+).*?;)$", text)}


def macros_in(select: str) -> list[str]:
    """Those that it calls, however indirectly. Making them all would take longer than most queries do."""
    called, needed = set(re.findall(_CALL, select)), []
    for name, definition in reversed(macros().items()):
        if name in called:
            called.update(re.findall(_CALL, definition))
            needed.append(name)
    return needed[::-1]


@functools.cache
def load(name: str) -> SqlFile:
    text = paths()[name].read_text(encoding="utf-8")
    header = re.match(r"(--.*\n)+", text)
    assert header, f"{name}.sql must say what a row is"
    description, _, fields = re.sub(r"\n--  +", " ", header[0]).partition("\n--\n")
    docs = dict(re.findall(r"^-- (\w+): (.*)", fields, re.MULTILINE))
    return SqlFile(
        name,
        text[header.end() :].strip(),
        " ".join(description.replace("\n--", " ").removeprefix("--").split()),
        re.findall(r"\w+", docs.pop("key", "")),
        re.findall(r"(\w+) -> (\w+)", docs.pop("references", "")),
        docs,
        frozenset(re.findall(r"\w+", docs.pop("needs", ""))),
        docs.pop("built_as", "") == "view",
        docs.pop("published_as", "") == "view",
        docs.pop("per", "") == "entry",
    )
