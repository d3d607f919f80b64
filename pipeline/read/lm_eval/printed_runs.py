"""Whose each printed table is, and how it was run: the nearest header line, command or heading above it says."""

import json
import re
from typing import NamedTuple

from pipeline.core.naming import STEP
from pipeline.read.fields import as_limit
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.headings import Heading, Section, name_from, naming_headings
from pipeline.read.lm_eval.model_args import arguments_of, identify, parse_model_args
from pipeline.read.lm_eval.surroundings import MODEL, SETTINGS, Above, Command, Header
from pipeline.read.rows import Rows
from pipeline.schema.staged import Measurement, Run

_GEN_KWARGS = re.compile(r"gen_kwargs: ?\((.*?)\), ?limit:")


class Printed(NamedTuple):
    above: Above
    metrics: list[Measurement]


class _Named(NamedTuple):
    """What a line says of the model."""

    line: int
    source: str
    model: str | None = None
    checkpoint: str | None = None
    arguments: str | None = None


_NOBODY = _Named(-1, "folder")


def describe_runs(tables: list[Printed], rows: Rows) -> list[Run]:
    sections = [Section(t.above.headings, frozenset((m.task, m.n_shot) for m in t.metrics)) for t in tables]
    runs, last = [], _NOBODY
    for run_no, ((above, metrics), headings) in enumerate(zip(tables, naming_headings(sections), strict=True), 1):
        run = Run(metrics[0].run_id, rows.source_file, run_no, "console", "", "folder")
        run.named_at, run.name_stamp = paths.time_in_name(rows.source_file), paths.name_stamp(rows.source_file)
        commanded = above.command and _read_command(above.command, run, rows)
        headed = above.header and _read_header(above.header, run, rows)
        last = headed if headed and (headed.model or not commanded) else commanded or headed or last
        named = _with_headings(last, [heading._replace(text=rows.redacted(heading.text)) for heading in headings], run)
        run.model = named.model or paths.model_in(rows.source_file, (metric.task for metric in metrics))
        run.model_source = named.source if named.model else "folder"
        run.checkpoint, run.arguments = named.checkpoint, named.arguments
        last = last._replace(source="header") if last.source == "file" else last  # for the tables that follow
        runs.append(run)
    _borrow_model(runs)
    return runs


def _read_header(header: Header, run: Run, rows: Rows) -> _Named:
    text = rows.redacted(header.text)
    named, settings, generation = MODEL.search(text), SETTINGS.search(text), _GEN_KWARGS.search(text)
    recorded = {"gen_kwargs": generation[1]} if generation else {}
    if settings:
        run.item_limit, run.records_limit = as_limit(settings[1]), True
        recorded = {"limit": settings[1] if run.item_limit else None, "batch_size": settings[3], **recorded}
    run.settings = json.dumps(recorded)
    if not named:
        return _Named(header.line, "file")
    args = parse_model_args(named[2])
    run.backend, run.model_args = named[1], json.dumps(args)
    arguments = arguments_of(args, named[1], gen_kwargs=parse_model_args(recorded.get("gen_kwargs")))
    return _Named(header.line, "file", *identify(args), arguments)


def _read_command(command: Command, run: Run, rows: Rows) -> _Named:
    """A page's command may not be quite the one that ran, so it names the model but vouches for nothing."""
    invocation = command.invocation
    args, generation = (rows.redacted(invocation.arguments(flag)) for flag in ("model_args", "gen_kwargs"))
    model, checkpoint = identify(args)
    run.item_limit = as_limit(invocation.get("limit"))
    if not model or re.search(r"[$<{]|^path/to/", model):
        return _Named(command.line, "command")
    arguments = arguments_of(args, invocation.get("model") or "hf", gen_kwargs=generation)
    return _Named(command.line, "command", model, checkpoint, arguments)


def _with_headings(named: _Named, headings: list[Heading], run: Run) -> _Named:
    run.headings = [heading.text for heading in headings] or None
    nearer = [heading.text for heading in headings if heading.line > named.line or not named.model]
    steps, names = [text for text in nearer if STEP.fullmatch(text)], [t for t in nearer if not STEP.fullmatch(t)]
    if names:
        model = name_from(names, named.model)
        is_variant = named.model and (model or "").startswith(f"{named.model} (")
        named = named._replace(model=model) if is_variant else _Named(named.line, "heading", model)
    return named._replace(checkpoint=steps[-1]) if steps else named


def _borrow_model(runs: list[Run]) -> None:
    """A table with nothing above it is of the one model that the file's header lines name."""
    named = {(run.model, run.checkpoint): run.arguments for run in runs if run.model_source == "file"}
    for run in runs if len(named) == 1 else []:
        if run.model_source == "folder" and not run.model_args:
            [((run.model, run.checkpoint), run.arguments)], run.model_source = named.items(), "header"
