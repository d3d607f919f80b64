"""Boards and marts as files for papers, spreadsheets and other tools."""

import datetime as dt
import io
import json
from dataclasses import replace
from decimal import Decimal
from typing import Any

import duckdb

from pipeline.analyse.board import Board
from pipeline.analyse.choice import Choice
from pipeline.analyse.h_score import load_h_score
from pipeline.analyse.layout import Layout, arranged
from pipeline.analyse.marts import Marts
from pipeline.analyse.query import whole_table
from pipeline.analyse.table import Table
from pipeline.analyse.wide import wide_table
from pipeline.core.errors import FloorboardError
from pipeline.core.names import H_SCORE
from pipeline.core.scratch import private_scratch
from pipeline.core.sqltext import identifier
from pipeline.present.board import for_programs, h_score_table
from pipeline.present.eee import eee_records
from pipeline.present.formats import render, text_of
from pipeline.present.latex import as_latex
from pipeline.present.notes import board_notes
from pipeline.present.paper import for_readers
from pipeline.present.runs import reading
from pipeline.present.screen import printable
from pipeline.present.study import study_warnings
from pipeline.present.styles import FOR_READERS
from pipeline.present.words import captioned

_MAX_SHEET_ROWS = 2**20 - 1
EEE_MARK = b'"evaluation_id": "floorboard-'  # only a record of ours has it


def as_xlsx(table: Table, digits: int | None) -> bytes:
    import openpyxl
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    if len(table.rows) > _MAX_SHEET_ROWS:
        raise FloorboardError(f"a sheet holds {_MAX_SHEET_ROWS:,} rows, and this has {len(table.rows):,}. Use parquet.")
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


def as_parquet(relation: duckdb.DuckDBPyRelation, digits: int | None) -> bytes:
    if digits is not None:
        columns = zip(map(identifier, relation.columns), map(str, relation.types), strict=True)
        relation = relation.project(
            ", ".join(f"round({c}, {digits}) as {c}" if kind == "DOUBLE" else c for c, kind in columns)
        )
    with private_scratch() as folder:
        relation.to_parquet(str(folder / "table.parquet"))  # DuckDB's COPY
        return (folder / "table.parquet").read_bytes()


def _json(data: Any) -> bytes:
    return (json.dumps(data, indent=2, ensure_ascii=False) + "\n").encode()


def eee_files(marts: Marts, choice: Choice) -> dict[str, bytes]:
    return {path: _json(record) for path, record in eee_records(Board(marts, choice)).items()}


def exported(
    marts: Marts, name: str | None, choice: Choice, layout: Layout, style: str, digits: int | None
) -> tuple[bytes, list[str]]:
    """A table by name or else a board, and the notes that its format has no place for."""
    if layout.caption and style not in FOR_READERS:
        raise FloorboardError(f"{style} has no place for a caption. Use latex or markdown.")
    is_ignored = bool(name) and (choice.common or choice.scores != "raw")
    remarks = [f"--common and --scores are for a board, so {name} is written without them."] if is_ignored else []
    if name:
        relation = arranged(whole_table(marts, name, choice), layout, choice.sort)
        if style == "parquet":
            return as_parquet(relation, digits), remarks
        table = Table.fetch(relation)
        table.caption = layout.caption
    elif choice.board == H_SCORE:
        h_score = load_h_score(marts, choice)
        table, relation = h_score_table(h_score), arranged(h_score.relation(), layout, choice.sort)
        if style == "parquet":
            return as_parquet(relation, digits), table.notes
        table = replace(Table.fetch(relation), notes=table.notes) if layout.columns or choice.sort else table
        table.caption = captioned(layout.caption, table.notes)
    else:
        board = Board(marts, choice)
        if style == "eee":
            return _json(list(eee_records(board).values())), []
        if style in ("model-index", "eval-results"):
            from pipeline.present import hub  # YAML is slow to load

            block, notes = hub.model_index(board) if style == "model-index" else hub.eval_results(board)
            return block.encode(), notes
        remarks = [f"warning: {note}" for note in study_warnings(board)]
        if style == "parquet":
            return as_parquet(wide_table(board, layout), digits), remarks + board_notes(board, choice.by == "fair")
        remarks = [*filter(None, [reading(board)]), *remarks]
        table = for_readers(board, layout, style == "latex") if style in FOR_READERS else for_programs(board, layout)
    if style == "xlsx":
        return as_xlsx(table, digits), remarks + table.notes
    text = as_latex(table, digits) if style == "latex" else render(table, style, digits)
    return text.encode(), remarks + ([] if style in ("markdown", "table") or table.caption else table.notes)
