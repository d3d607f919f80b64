"""Each board as a reader expects to see it: one row an entry, one column a benchmark."""

from pipeline.core.sqltext import identifier, literal
from pipeline.marts import sqlfile
from pipeline.marts.board_columns import LEADING, TRAILING
from pipeline.marts.database import Database


def wide_view(db: Database, board: str) -> sqlfile.SqlFile:
    """The view is stored in the database, so it keeps to SQL that DuckDB 1.2 reads."""
    docs = {name: sqlfile.load("mart_bracket").doc(name) for name in (*LEADING, *TRAILING)}
    scores: list[str] = []
    pivoted: list[str] = []
    for benchmark, unit in db.rows(
        "select benchmark, unit from int_wide_column inner join dim_benchmark using (benchmark) "
        "where board = ? and is_shown order by position",
        board,
    ):
        column = benchmark
        while column.lower() in docs or column in docs:
            column += "_score"
        docs[column] = f"The chosen {benchmark} score ({unit}). mart_benchmark says whether it counts."
        scores.append(f"s{len(pivoted)} as {identifier(column)}")
        pivoted.append(f"{literal(benchmark)} as s{len(pivoted)}")
    select = f"""
        select {", ".join([*LEADING, *scores, *TRAILING])}
        from (select *, rowid as row_no from mart_bracket where board = {literal(board)} and status <> 'ineligible')
            as entries
        left join (
            from (select entry_id, benchmark, score from mart_benchmark where board = {literal(board)})
            pivot (first(score) for benchmark in ({", ".join(pivoted) or "'' as s0"}) group by entry_id)
        ) using (entry_id)
        order by entries.row_no
    """
    description = f"The {board} board: one row an entry, one column a benchmark. Ineligible entries are left out."
    return sqlfile.SqlFile(f"wide_{board.replace('-', '_')}", select, description, [], [], docs)
