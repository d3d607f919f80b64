"""Boards and marts as files for papers, spreadsheets and other tools."""

import datetime as dt
import io
import json
from decimal import Decimal
from typing import Any

from pipeline.core.errors import UserError, did_you_mean
from pipeline.core.sqltext import identifier, literal
from pipeline.present.choice import Choice
from pipeline.present.marts import Marts
from pipeline.present.table import Table, printable, text_of

_MAX_SHEET_ROWS = 2**20 - 1


def mart_table(marts: Marts, name: str, choice: Choice) -> Table:
    marts.add_items()
    names = marts.values("select table_name from information_schema.tables")
    found = next((table for table in (name, f"mart_{name}") if table in names), None)
    if not found:
        raise UserError(f"there is no table {name}.{did_you_mean(name, names)}")
    columns = marts.connection.sql(f"from {identifier(found)}").columns
    filters = {
        "board": [marts.board(choice.board)["board"]] if choice.board else [],
        "bracket": [choice.bracket] if choice.bracket else [],
        "benchmark": [name.lower() for name in choice.benchmarks],
        "model": sorted({entry["model"] for name in choice.models for entry in marts.entries(name)}),
    }
    for column, table in (("bracket", "dim_bracket"), ("benchmark", "dim_benchmark")):
        known = marts.values(
            f"select {column} from {table}" + (f" union select {column} from {found}" if column in columns else "")
        )
        for wanted_name in set(filters[column]) - set(known):
            raise UserError(f"there is no {column} {wanted_name}.{did_you_mean(wanted_name, known)}")
    conditions = []
    for column, wanted in filters.items():
        if wanted and column == "bracket" and column not in columns and {"board", "entry_id"} <= set(columns):
            conditions.append(
                "(board, entry_id) in (select (board, entry_id) from mart_bracket where bracket = "
                f"{literal(wanted[0])})"
            )
        elif wanted and column not in columns:
            raise UserError(f"{found} has no {column} column to filter on.")
        elif wanted:
            conditions.append(f"{column} in ({', '.join(map(literal, wanted))})")
    query = f"from {identifier(found)} where {' and '.join(conditions) or 'true'}"
    return Table(columns, marts.connection.execute(query).fetchall())


def as_xlsx(table: Table, digits: int | None) -> bytes:
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(table.rows) > _MAX_SHEET_ROWS:
        raise UserError(f"a sheet holds {_MAX_SHEET_ROWS:,} rows, and this has {len(table.rows):,}. Use parquet.")
    book = openpyxl.Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "floorboard", "A2"
    for row_no, row in enumerate((table.columns, *table.rows), 1):
        for column_no, value in enumerate(row, 1):
            if value is None or isinstance(value, int | float | Decimal | dt.date):
                cell = sheet.cell(row_no, column_no, value)
                if isinstance(value, float):
                    cell.number_format = f"{0:.{2 if digits is None else digits}f}"
            else:
                cell = sheet.cell(row_no, column_no, printable(str(value)))
                cell.data_type = "s"  # or a name that starts with = would be stored as a formula
            if row_no == 1:
                cell.font = Font(bold=True)
    for column_no, name in enumerate(table.columns):
        longest = max(len(text_of(value, 2)) for value in (name, *(row[column_no] for row in table.rows[:200])))
        sheet.column_dimensions[get_column_letter(column_no + 1)].width = min(longest + 2, 50)
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def as_parquet(table: Table, digits: int | None) -> bytes:
    import polars as pl

    frame = pl.DataFrame(table.rows, list(table.columns), orient="row", infer_schema_length=None)
    if digits is not None:
        frame = frame.with_columns(pl.col(pl.Float64).round(digits, "half_away_from_zero"))
    out = io.BytesIO()
    frame.with_columns(pl.col(pl.Null).cast(pl.String)).write_parquet(out)
    return out.getvalue()


def json_bytes(data: Any) -> bytes:
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()
