"""Hides known scores, runs the marts' own steps on the rest, and measures how well each method gets them back."""

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Table
from pipeline.core.errors import NotComparableError

_ROUNDS = 3


def backtest(marts: Marts, board: str, hide_worst: bool, seed: int) -> Table:
    with marts.fork() as own:
        own.put("dim_setting", "select 'top_three' as name, []::varchar[] as value_list")
        for round_no in range(1 if hide_worst else _ROUNDS):
            own.keep("backtest_split", board, hide_worst, str(seed), round_no)
            if not own.values("select 1 from backtest_split where n_known >= 3 limit 1"):
                raise NotComparableError(
                    f"no entry on the {board} board has three counted benchmarks, so there is nothing to hide."
                )
            own.put("int_counted", "select *, 2 as min_benchmarks from backtest_split where not is_hidden")
            settings = "select entry_id, benchmark, null::varchar as shots, benchmark as setting, score, source_file"
            own.put("int_hscore_score", f"{settings} from int_counted")
            own.remake(["mart_estimate", "mart_hscore_input"], replaced=["int_counted", "int_hscore_score"])
            own.keep("backtest_round", round_no)
            earlier = "from backtest_guesses union all " if round_no else ""
            own.put("backtest_guesses", f"{earlier}from backtest_round")
        return Table.of(own.ask("backtest_report"))
