"""A page for each benchmark, and their list."""

import itertools
from collections.abc import Iterator
from operator import itemgetter

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped
from pipeline.present.site.page import Page, benchmark_path


def benchmark_pages(marts: Marts, benchmarks: list[Record]) -> Iterator[Page]:
    floors = grouped(marts.records("from dim_chance_floor"), "benchmark")
    recipes = grouped(marts.records("from dim_recipe"), "floor_set", "benchmark")
    parts = grouped(benchmarks, "part_of")
    paged = {benchmark["benchmark"]: benchmark for benchmark in benchmarks if benchmark["has_page"]}
    yield Page("benchmarks.html", "benchmarks.html", {"listed": list(paged.values())})

    def page(name: str, cells: list[Record]) -> Page:
        context: Record = {
            "benchmark": paged.pop(name),
            "floors": floors.get(name, []),
            "recipes": recipes,
            "parts_of_it": parts.get(name, []),
            "rankings": grouped(cells, "board"),
        }
        if name == "metabench":
            context["estimates"] = _estimates(marts)
        return Page(benchmark_path(name), "metabench.html" if name == "metabench" else "benchmark.html", context)

    for name, cells in itertools.groupby(marts.fork().stream("benchmark_rankings"), itemgetter("benchmark")):
        yield page(name, list(cells))
    yield from (page(name, []) for name in list(paged))


def _estimates(marts: Marts) -> list[list[Record]]:
    """Those of each entry and variant, with the highest mean first."""
    mean = "max(reconstructed) filter (benchmark = 'mean') over (partition by entry_id, variant)"
    found = marts.records(f"from mart_metabench order by {mean} desc nulls last, rowid")
    return list(grouped(found, "entry_id", "variant").values())
