"""The marts, as one ordered list of steps. Each makes a table from earlier ones.

A name is a file of sql/. The dim_, fct_ and mart_ tables are published; int_ tables are scaffolding.
"""

from collections.abc import Callable

from pipeline.marts.database import Database
from pipeline.marts.python.commands import check_commands
from pipeline.marts.python.estimates import estimate_missing
from pipeline.marts.python.exclusions import find_exclusions
from pipeline.marts.python.reconstruct import reconstruct
from pipeline.marts.python.top_three import find_top_three

STEPS: tuple[str | Callable[[Database], None], ...] = (
    # The rules
    "dim_chance_floor",
    "dim_recipe",
    "dim_board",
    "dim_bracket",
    "dim_placeholder",
    "dim_setting",
    "int_alias",
    "int_known_task",
    "int_recipe",
    "mart_price",
    # Runs and logs, and whose they are
    "int_below",
    find_exclusions,
    "int_submitted",
    "int_run",
    "fct_metric",
    "int_written",
    "int_spelling",
    "int_number",
    "int_command_input",
    check_commands,
    "dim_run",
    "dim_log",
    "fct_item_total",
    # Published numbers
    "mart_reported",
    "int_published_score",
    # Scores
    "int_task_score",
    "int_recipe_score",
    "int_run_score",
    "fct_score",
    "int_integrity",
    "dim_model",
    "dim_entry",
    "dim_benchmark",
    "mart_model",
    "mart_reported_gap",
    # Boards
    "dim_board_benchmark",
    "mart_benchmark",
    "int_standing",
    "int_rank_interval",
    "int_common_avg",
    "int_fair_input",
    estimate_missing,
    "mart_fair_benchmark",
    "mart_estimate",
    "int_fair_avg",
    "mart_bracket",
    "int_wide_column",
    # The H-Score
    "int_hscore_score",
    "int_hscore_order",
    find_top_three,
    "mart_hscore_input",
    "mart_hscore",
    # metabench
    "int_metabench_source",
    reconstruct,
    "mart_metabench",
    # The build itself
    "int_run_problem",
    "int_reference_problem",
    "mart_problem",
    "dim_build",
)

PUBLISHED = tuple(step for step in STEPS if isinstance(step, str) and not step.startswith("int_"))
