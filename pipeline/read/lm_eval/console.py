"""The table that the harness prints, pasted or in a log. Each table is a run."""

import json
import re
from dataclasses import dataclass, field

from pipeline.core.errors import BadFile
from pipeline.core.values import whole
from pipeline.read.limits import MAX_TASKS, MAX_VALUES, too_many_numbers
from pipeline.read.lm_eval import paths
from pipeline.read.lm_eval.groups import depth_of
from pipeline.read.lm_eval.model_args import identify, parse_model_args
from pipeline.read.rows import Rows
from pipeline.read.source import Source
from pipeline.schema.staged import FRACTIONS, Metric, Problem, Run

_ANSI = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_HEADING = re.compile(r"(?:^|\|)\s{0,200}(?:Tasks?|Groups?)\s{0,200}\|\s{0,20}Version\s{0,20}\|")
_SETTINGS = re.compile(r"limit: ([\w.]+), (?:provide_description: \w+, )?num_fewshot: ([^,]+)(?:, batch_size: (\S+))?")
_GEN_KWARGS = re.compile(r"gen_kwargs: \((.*?)\), limit: ")
_MODEL = re.compile(r"([\w./-]{1,80}) \((.*?)\), (?:gen_kwargs|limit): ")
_NUMBER = re.compile(r"([+-]?(?:\d+(?:\.(\d*))?(?:e[+-]?\d+)?|nan|inf))", re.IGNORECASE)
_MAX_LINE = 20_000


@dataclass
class Table:
    line: int
    columns: list[str]
    header: str | None
    rows: list[tuple[int, dict[str, str]]] = field(default_factory=list)


def read(source: Source, rows: Rows) -> bool:
    return source.document is None and read_console(source.text, rows)


def read_console(text: str, rows: Rows) -> bool:
    """Returns whether the text holds any harness table."""
    tables = _find_tables(text, rows) if "Version" in text else []
    if len(tables) > MAX_TASKS or sum(len(table.rows) for table in tables) > MAX_VALUES:
        raise too_many_numbers()
    runs: list[Run] = []
    for table in tables:
        run_no = len(runs) + 1
        metrics = _metrics(table, rows.run_id(run_no), rows)
        if _is_reprint(metrics):
            rows.report(
                "error",
                "reprinted_table",
                f"line {table.line}: this table was reprinted by another tool (such as llm-autoeval), in "
                "percent or with filters among the metrics. Use the results file, or raw/reported/.",
            )
        elif metrics:
            runs.append(_run(table, run_no, metrics, rows))
            rows.tables[Metric] += metrics
    _borrow_model(runs)
    rows.tables[Run] += runs
    if tables and not runs and not rows.tables[Problem]:
        raise BadFile("no_scores", f"line {tables[0].line}: the table has no rows. Paste all of it.")
    return bool(tables)


def _find_tables(text: str, rows: Rows) -> list[Table]:
    tables: list[Table] = []
    current = header = None
    before = ""  # a terminal may have wrapped the header line
    is_closed = False  # whether this table's rows end with a bar
    # Lines are counted as an editor does; a bare CR only redraws a progress bar.
    for number, physical in enumerate(text.split("\n") if "\n" in text else text.split("\r"), 1):
        line = _ANSI.sub("", physical.rstrip().rpartition("\r")[2][:_MAX_LINE]).rstrip("` ")
        if (found := _HEADING.search(line)) and "Metric" in line and "Value" in line:
            columns = [cell.strip().lower() for cell in line[found.start() :].strip("|").split("|")]
            is_closed = line.endswith("|")
            repeats_groups = columns[0].startswith("group") and tables and header is None
            if not (repeats_groups and tables[-1].columns[1:] == columns[1:]):
                tables.append(Table(number, columns, header))
            current, header = tables[-1], None
        elif "num_fewshot: " in line and _SETTINGS.search(joined := line if "limit: " in line else f"{before} {line}"):
            current, header = None, joined
        elif current and line.count("|") >= 3:
            cells = line.removesuffix("|").split("|")
            if len(cells) >= len(current.columns) and (line.endswith("|") or not is_closed):
                cells = cells[-len(current.columns) :]  # whatever a logger put in front is dropped
                if cells[1].strip(" :-") or not cells[1].strip():
                    current.rows.append((number, dict(zip(["task", *current.columns[1:]], cells, strict=True))))
            elif line.strip("|:- "):
                rows.report("error", "bad_value", f"line {number}: the row is cut short. Paste all of it.")
        elif line.strip():
            current = None
        before = line
    return tables


def _metrics(table: Table, run_id: int, rows: Rows) -> list[Metric]:
    header = _SETTINGS.search(table.header or "")
    run_shots = whole(header[2]) if header else None
    metrics: dict[tuple[str | None, ...], Metric] = {}
    task, top, version, root = "", None, None, None
    for line, row in table.rows:
        if row["task"].strip():
            task = row["task"].strip().removeprefix("- ")
            top = top if depth_of(row["task"]) else task
            root = top if depth_of(row["task"]) else None
            version = row["version"].strip().removesuffix(".0") or None
        metric, value = row.get("metric", "").strip(), _NUMBER.fullmatch(row.get("value", "").strip())
        if not task or metric in ("", "alias", "name", "sample_len", "samples") or metric.endswith("_stderr"):
            continue
        if not value:
            if "," not in metric:
                rows.report("error", "bad_value", f"line {line}: {task} {metric} is not a number.")
            continue
        stderr = _NUMBER.fullmatch(row.get("stderr", "").strip())
        shots = whole(row["n-shot"].strip()) if "n-shot" in row else run_shots
        name = row.get("filter", "").strip() or "none"
        found = Metric(run_id, rows.source_file, len(metrics), task, metric, name, float(value[1]))
        found.stderr = float(stderr[1]) if stderr and stderr[1].lower() != "nan" else None
        found.n_shot = found.n_shot_used = shots
        found.version, found.parent, found.root = version, root, root
        found.decimals = max(4, len(value[2] or ""))  # trailing zeros are dropped in printing
        metrics.setdefault((root, task, metric, name), found)
    _describe_groups(list(metrics.values()))
    return list(metrics.values())


def _describe_groups(metrics: list[Metric]) -> None:
    below: dict[str | None, list[Metric]] = {}
    for metric in metrics:
        below.setdefault(metric.root, []).append(metric)
    for group in below.get(None, []):
        if members := below.get(group.task):
            group.n_leaves = len({member.task for member in members})
            # To 0.4.3, groups and subgroups show 0 shots whatever their tasks had.
            shots = (member.n_shot for member in members if member.n_shot is not None)
            group.n_shot_used = max(shots, default=group.n_shot)


def _is_reprint(metrics: list[Metric]) -> bool:
    accuracies = [metric.value for metric in metrics if metric.metric in FRACTIONS]
    in_percent = len(accuracies) > 1 and sum(value > 1 for value in accuracies) > len(accuracies) / 2
    return in_percent or any("," in metric.metric for metric in metrics)


def _run(table: Table, run_no: int, metrics: list[Metric], rows: Rows) -> Run:
    header = rows.redacted(table.header or "")
    named, settings = _MODEL.search(header), _SETTINGS.search(header)
    args = parse_model_args(named[2]) if named else {}
    model, checkpoint = identify(args)
    limit = _NUMBER.fullmatch(settings[1]) if settings else None
    recorded = {"limit": limit and limit[1], "batch_size": settings[3]} if settings else {}
    if generation := _GEN_KWARGS.search(header):
        recorded["gen_kwargs"] = generation[1]
    return Run(
        metrics[0].run_id,
        rows.source_file,
        run_no,
        "console",
        model=model or paths.model_in(rows.source_file, (metric.task for metric in metrics)),
        model_source="file" if model else "folder",
        checkpoint=checkpoint or paths.checkpoint_in(rows.source_file),
        named_at=paths.time_in_name(rows.source_file),
        backend=named[1] if named else None,
        model_args=json.dumps(args) if named else None,
        settings=json.dumps(recorded),
        item_limit=(float(limit[1]) or None) if limit else None,
        records_limit=settings is not None,
        name_stamp=paths.name_stamp(rows.source_file),
    )


def _borrow_model(runs: list[Run]) -> None:
    """A table that lost its header line is of the one model that the file's other headers name."""
    named = {(run.model, run.checkpoint) for run in runs if run.model_source == "file"}
    if len(named) == 1:
        model, checkpoint = named.pop()
        for run in runs:
            if run.model_source == "folder":
                run.model, run.checkpoint, run.model_source = model, checkpoint, "header"
