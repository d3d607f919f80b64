"""Reads one reference file, by its name."""

from pipeline.core import text
from pipeline.core.errors import BadFile, unreadable
from pipeline.read.reference.boards import read_boards
from pipeline.read.reference.csv_table import read_csv_table
from pipeline.read.rows import Rows
from pipeline.schema.reference import CSV_TABLES

_BY_FILE = {f"{row_type.table}.csv": row_type for row_type in CSV_TABLES}


def read_reference_file(path: str, name: str, fault: tuple[str, str, str] | None = None) -> Rows:
    rows = Rows(f"reference/{name}")
    try:
        if fault:
            raise BadFile(*fault[1:])
        if (content := text.text_at(path)).startswith("PK\3\4"):
            raise BadFile("invalid_csv", "is a workbook under another name. Save it as CSV.")
        if name in _BY_FILE:
            read_csv_table(_BY_FILE[name], content, rows)
        else:
            read_boards(content, rows)
    except BadFile as error:
        rows.report("error", error.code, str(error))
    except RecursionError:
        rows.report("error", "too_deep", "is nested hundreds of levels deep.")
    except OSError as error:
        rows.report("error", "unreadable", unreadable(error))
    return rows
