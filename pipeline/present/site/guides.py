"""The pages that there is one of: the method, submitting, searching, the models, the comparison, the calculator."""

from collections.abc import Iterator

from pipeline.analyse.harness_command import harness_commands, harness_requirement
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped
from pipeline.present.site.compare import compared_boards
from pipeline.present.site.page import Page


def guide_pages(marts: Marts, models: list[Record]) -> Iterator[Page]:
    brackets = grouped(marts.records("from dim_bracket order by position, architecture"), "board")
    rules = {
        "floors": grouped(marts.records("from dim_chance_floor"), "floor_set"),
        "recipes": grouped(marts.records("from dim_recipe"), "floor_set", "benchmark"),
        "brackets": brackets,
    }
    yield Page("method.html", "method.html", rules)
    targets = [
        {key: board[key] for key in ("board", "title", "is_default", "min_benchmarks", "needs_command")}
        | {"commands": harness_commands(marts, board["board"], "MODEL_ID")}
        | {"brackets": {row["architecture"]: row["bracket"] for row in brackets.get(board["board"], [])}}
        for board in marts.records("from dim_board where takes_runs order by not is_default, position")
    ]
    targets = [target for target in targets if target["commands"]]
    harness = harness_requirement(command for target in targets for command in target["commands"])
    yield Page("submit.html", "submit.html", {"targets": targets, "harness": harness})
    yield Page("search.html", "search.html", {})
    yield Page("models.html", "models.html", {"models": models})
    yield Page("compare.html", "compare.html", {"sources": compared_boards(marts)})
    listed = (
        "from mart_price where status = 'listed' order by input_usd_per_mtok + output_usd_per_mtok, model, provider"
    )
    yield Page("cost.html", "cost.html", {"prices": marts.records(listed)})
