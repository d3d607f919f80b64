"""Each board as a reader expects to see it: one row an entry, one column a benchmark."""

from pipeline.core.sqltext import identifier, literal
from pipeline.marts import sqlfile
from pipeline.marts.board_columns import LEADING, TRAILING
from pipeline.marts.database import Database


def wide_view(db: Database, board: str) -> sqlfile.SqlFile:
    """The view is stored in the database, so it keeps to SQL that DuckDB 1.2 reads."""
    docs = {name: sqlfile.load("mart_bracket").doc(name) for name in (*LEADING, *TRAILING)}
    scores = []
    for benchmark, unit in db.rows(
        "select benchmark, unit from dim_board_benchmark inner join dim_benchmark using (benchmark) "
        "where board = ? order by position",
        board,
    ):
        column = benchmark
        while column in docs:
            column += "_score"
        docs[column] = f"The chosen {benchmark} score ({unit}). mart_benchmark says whether it counts."
        scores.append(f"scores[list_position(benchmarks, {literal(benchmark)})] as {identifier(column)}")
    select = f"""
        select {", ".join([*LEADING, *scores, *TRAILING])}
        from (select *, rowid as row_no from mart_bracket where board = {literal(board)} and status <> 'ineligible')
        left join (
            select entry_id, list(benchmark) as benchmarks, list(score) as scores
            from mart_benchmark where board = {literal(board)} group by entry_id
        ) using (entry_id)
        order by row_no
    """
    description = f"The {board} board: one row an entry, one column a benchmark. Ineligible entries are left out."
    return sqlfile.SqlFile(f"wide_{board.replace('-', '_')}", select, description, [], [], docs)
