"""What every template may use."""

import functools
import shlex
from pathlib import Path
from typing import Any

import jinja2

from pipeline.analyse.marts import Marts
from pipeline.core.names import entry_name
from pipeline.core.sqltext import FORMULA_STARTS
from pipeline.present import explain, pairs
from pipeline.present.formats import fixed, p_text, short_count, span_text
from pipeline.present.records import web_link
from pipeline.present.site.marks import Failures, marks
from pipeline.present.site.page import benchmark_path, board_path, model_path, numbers_path, script_data
from pipeline.present.site.repository import Repository
from pipeline.present.words import plural
from pipeline.stats.significance import LEVEL, Z


class _Templates(jinja2.Environment):
    def getattr(self, obj: Any, attribute: str) -> Any:
        """Nearly every lookup is a row's column, which Jinja would try last. A user may name a board `values`."""
        is_column = type(obj) is dict and attribute in obj and attribute not in ("get", "items", "values")
        return obj[attribute] if is_column else super().getattr(obj, attribute)


def environment(marts: Marts, repository: Repository, failures: Failures) -> jinja2.Environment:
    templates = _Templates(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    lead = marts.lead_board()
    settings = {row["name"]: row["value"] for row in marts.records("from dim_setting")}
    settings["report_url"] = web_link(settings["report_url"]) or (repository.url and f"{repository.url}/issues")
    templates.globals.update(
        boards={it["board"]: it | {"path": board_path(it, lead)} for it in marts.ask("site_boards", lead)},
        benchmarks={row["benchmark"]: row for row in marts.ask("site_benchmarks")},
        build=marts.records("from dim_build")[0],
        has_prices=bool(marts.values("select 1 from mart_price where status = 'listed' limit 1")),
        has_h_score=bool(marts.values("select 1 from mart_hscore limit 1")),
        settings=settings,
        repository=repository,
        failures=failures,
        flags=marts.flags(),
        FORMULA_STARTS=FORMULA_STARTS,
        LEVEL=LEVEL,
        Z=Z,
        explain=explain,
        pairs=pairs,
    )
    templates.filters.update(
        fixed=lambda value, digits=2: "–" if value is None else fixed(value, digits),
        count=lambda value: "–" if value is None else short_count(value),
        usd=lambda value: f"${value:.2f}" if round(value, 2) == value else f"${value:.6g}",
        name=entry_name,
        marks=lambda score: marks(score, failures),
        quote=shlex.quote,
        **{it.__name__: it for it in (model_path, benchmark_path, numbers_path, web_link, script_data)},
        **{it.__name__: it for it in (plural, p_text, span_text)},
    )
    parts = templates.globals["parts"] = templates.get_template("parts.html").module
    vars(parts)["benchmark_link"] = functools.cache(vars(parts)["benchmark_link"])  # it stands beside every score
    return templates
