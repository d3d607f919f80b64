"""The steps that make the marts. Each file of sql/ is one, and each runs after those that make what it reads.

The int_ tables are steps on the way, and the rest are published.
"""

import functools
from collections.abc import Callable, Collection
from typing import NamedTuple

from pipeline.core import resources
from pipeline.core.request import Request
from pipeline.marts import sqlfile
from pipeline.marts.database import INPUTS, Database
from pipeline.marts.factors.describe import describe_files
from pipeline.marts.factors.submissions import apply_submissions
from pipeline.marts.python.commands import check_commands
from pipeline.marts.python.estimates import estimate_missing
from pipeline.marts.python.own_columns import join_own_columns
from pipeline.marts.python.reconstruct import reconstruct
from pipeline.marts.python.top_three import find_top_three


class Step(NamedTuple):
    makes: tuple[str, ...]
    reads: frozenset[str]
    run: Callable[[Database], None]


def _python(run: Callable[[Database], None], reads: str, makes: str) -> Step:
    return Step(tuple(makes.split()), frozenset(reads.split()), run)


_HASHED = [name for name in INPUTS if name != "ref_catalog"]  # of which dim_build takes only the part in use


def _hash_inputs(db: Database) -> None:
    sums = (f"select sum(hash(t)) as row_hash from {name} as t" for name in _HASHED)
    db.create("int_input_hash", " union all ".join(sums))


_STEPS = (
    Step(tuple(f"request.{name}" for name in Request._fields), frozenset(), Database.load_request),
    *(Step((name,), frozenset(), functools.partial(Database.load, name=name)) for name in INPUTS),
    *(
        Step((name,), sqlfile.load(name).reads, functools.partial(Database.run, name=name))
        for name, path in sqlfile.paths().items()
        if not path.is_relative_to(resources.SQL / "queries")
    ),
    _python(_hash_inputs, reads=" ".join(_HASHED), makes="int_input_hash"),
    _python(
        apply_submissions, reads="stg_submission stg_run stg_log stg_problem request.folders", makes="int_submitted"
    ),
    _python(
        describe_files,
        reads="int_submitted stg_submission stg_run stg_log stg_measurement stg_reported ref_arguments ref_models "
        "ref_prices request.tools request.split_by request.paths request.folders request.sides request.repeats",
        makes="int_owner int_factor int_model_name int_option_problem",
    ),
    _python(
        check_commands,
        reads="ref_arguments " + " ".join(sqlfile.load("command_inputs").reads),
        makes="int_command int_command_problem",
    ),
    _python(
        join_own_columns,
        reads="stg_own_cell dim_entry dim_model dim_factor dim_run",
        makes="int_own_value int_own_problem",
    ),
    _python(estimate_missing, reads="int_fair_input", makes="int_fair_benchmark int_fair_entry int_fair_cell"),
    _python(
        find_top_three,
        reads="int_hscore_score int_hscore_order dim_setting dim_entry dim_model",
        makes="int_hscore_top int_hscore_problem",
    ),
    _python(reconstruct, reads="int_metabench_source", makes="int_metabench"),
)
STEP_OF = {name: step for step in _STEPS for name in step.makes}
PUBLISHED = tuple(name for name in STEP_OF if name in sqlfile.paths() and not name.startswith("int_"))
# The steps that have a row for every score, and that nothing reads once the marts are made.
BULKY = frozenset(
    ("int_open_number", "int_recipe_score", "int_benchmark_score", "int_choice", "int_candidate", "int_curve_point")
)


def scoring_tables() -> list[str]:
    """The steps of sql/4_scoring, and the unpublished tables that they start from."""
    scoring = {name for name, path in sqlfile.paths().items() if path.parent.name == "4_scoring"}
    return sorted(name for name in scoring.union(*(STEP_OF[name].reads for name in scoring)) if name.startswith("int_"))


def steps_for(tables: Collection[str], given: Collection[str] = ()) -> list[Step]:
    """The steps that make these tables from the `given` ones, each after those that it reads."""
    steps: dict[Step, None] = {}

    def add(name: str) -> None:
        if (step := STEP_OF[name]) not in steps:
            for read in sorted(step.reads.difference(given)):
                add(read)
            steps[step] = None

    for table in tables:
        add(table)
    return list(steps)
