"""Renders the site's pages into a folder."""

import itertools
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import jinja2

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.core.errors import FloorboardError
from pipeline.core.output import DATABASE
from pipeline.core.pool import worker_pool
from pipeline.core.workspace import site_output
from pipeline.present.site.benchmarks import benchmark_pages
from pipeline.present.site.compare import write_compared
from pipeline.present.site.guides import guide_pages
from pipeline.present.site.h_score import h_score_pages
from pipeline.present.site.marks import Failures, failures_of
from pipeline.present.site.models import model_pages
from pipeline.present.site.page import Page, write_script
from pipeline.present.site.repository import Repository
from pipeline.present.site.search import site_models, write_search
from pipeline.present.site.templating import environment

_FOLDERS = ("static", "boards", "models", "benchmarks", "data")
_MODELS_AT_ONCE = 500


def write_site(marts: Marts, out: Path, is_usual_place: bool, repository: Repository) -> int:
    """Replaces the site's own files in `out`, leaves any others, and returns the number of pages."""
    output = site_output(out)
    theirs = [] if is_usual_place or output.files() else [name for name in _FOLDERS if (out / name).exists()]
    if theirs:
        raise FloorboardError(f"{out} already has {theirs[0]}, which floorboard did not write. Choose another --out.")
    with output.replacing() as new:
        if ".nojekyll" in output.files() or not os.path.lexists(out / ".nojekyll"):
            (new / ".nojekyll").touch()
        return _write_all(marts, new, repository)


def _write_all(marts: Marts, folder: Path, repository: Repository) -> int:
    shutil.copytree(Path(__file__).with_name("static"), folder / "static", copy_function=shutil.copyfile)
    for name in _FOLDERS:
        (folder / name).mkdir(exist_ok=True)
        (folder / name).chmod(0o755)
    assert marts.path
    shutil.copyfile(marts.path, folder / "data" / DATABASE)
    models, benchmarks = site_models(marts), marts.ask("site_benchmarks")
    failures = failures_of(marts)
    templates = environment(marts, repository, failures)
    # Models' pages are most of a large site, so all but the first few hundred are written on another core. A variant's
    # needs the item files, which the copy of the database lacks.
    plain = [model for model in models if not model["baseline"]]
    first, *others = [plain[start : start + _MODELS_AT_ONCE] for start in range(0, len(plain) or 1, _MODELS_AT_ONCE)]
    with worker_pool(1) as pool:
        elsewhere = [pool.submit(_write_models, folder, repository, failures, others)] if others else []
        write_search(marts, folder, models, benchmarks)
        write_compared(marts, folder, benchmarks, failures)
        here = itertools.chain(
            _pages_with_charts(marts, folder, failures),
            h_score_pages(marts),
            benchmark_pages(marts, benchmarks),
            guide_pages(marts, models),
            model_pages(marts, folder, first + [model for model in models if model["baseline"]], failures),
        )
        return _write_pages(templates, folder, here) + sum(work.result() for work in elsewhere)


def _pages_with_charts(marts: Marts, folder: Path, failures: Failures) -> Iterator[Page]:
    from pipeline.present.charts import render, site  # slow to load, and of no use on the other core
    from pipeline.present.site.boards import board_pages

    drawings = site.drawings()
    write_script(folder, "static/charting", drawings, code=render.runtime())
    yield from board_pages(marts, folder, drawings["intervals"], failures)


def _write_models(folder: Path, repository: Repository, failures: Failures, batches: list[list[Record]]) -> int:
    with Marts.open(folder / "data" / DATABASE) as marts:
        pages = (page for models in batches for page in model_pages(marts, folder, models, failures))
        return _write_pages(environment(marts, repository, failures), folder, pages)


def _write_pages(templates: jinja2.Environment, folder: Path, pages: Iterable[Page]) -> int:
    n_pages = 0
    for path, template, context in pages:
        page = templates.get_template(template).stream(context, path=path, root="../" * path.count("/"))
        page.enable_buffering(1000)
        page.dump(str(folder / path), encoding="utf-8")
        n_pages += 1
    return n_pages
