"""Which tables, columns and rows differ between two builds."""

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Table
from pipeline.core.sqltext import identifier

COLUMNS = ("table", "column", "change", "n_rows")


def _types(marts: Marts) -> dict[str, dict[str, str]]:
    marts.add_items()
    types: dict[str, dict[str, str]] = {}
    for column in marts.records("from duckdb_columns() where not internal order by table_name, column_index"):
        types.setdefault(column["table_name"], {})[column["column_name"]] = column["data_type"]
    return types


def _changed_rows(old: Marts, new: Marts, table: str, columns: list[str]) -> list[list[object]]:
    """Rows are compared by their hashes, in any order, on the columns that both builds have."""
    names, source = list(map(identifier, columns)), f"from {identifier(table)}"
    hashes = f"select hash({', '.join(names)}) as row_hash {source}"
    old.connection.register("theirs", new.connection.sql(hashes).fetchnumpy())
    [n_gone] = old.values(f"select count(*) from ({hashes} except all from theirs)")
    [n_came] = old.values(f"select count(*) from (from theirs except all {hashes})")
    changes: list[list[object]] = [
        [table, None, change, n] for change, n in (("rows only in old", n_gone), ("rows only in new", n_came)) if n
    ]
    if n_gone and n_gone == n_came:
        sums = f"select [{', '.join(f'sum(hash({name}))' for name in names)}] {source}"
        pairs = zip(columns, old.values(sums)[0], new.values(sums)[0], strict=True)
        changes += [[table, column, "values differ", None] for column, before, after in pairs if before != after]
    return changes


def diff_tables(old: Marts, new: Marts) -> Table:
    old_types, new_types = _types(old), _types(new)
    changes: list[list[object]] = []
    for table in sorted(old_types.keys() | new_types.keys()):
        before, after = old_types.get(table), new_types.get(table)
        if not before or not after:
            changes.append([table, None, "table added" if after else "table removed", None])
            continue
        for column in before | after:
            if column not in before or column not in after:
                changes.append([table, column, "column added" if column in after else "column removed", None])
            elif before[column] != after[column]:
                changes.append([table, column, f"type was {before[column]}, is {after[column]}", None])
        if shared := [column for column in before if before[column] == after.get(column)]:
            changes += _changed_rows(old, new, table, shared)
    return Table(COLUMNS, changes)
