"""How a folder was read: in a line above its board, and run by run."""

from collections import Counter

from pipeline.analyse.board import Board
from pipeline.analyse.runs import STATUSES
from pipeline.analyse.table import Record, Table, grouped
from pipeline.core.grouping import group_by
from pipeline.core.names import entry_name
from pipeline.present.screen import printable, styled, wrap
from pipeline.present.words import plural, setting_text, some

_COLUMNS = (
    *("source_file", "run_no", "status", "display_name", "model", "checkpoint", "factors", "protocol", "benchmarks"),
    *("reason", "date", "tool", "entry_id", "run_id"),
)
_USUAL = {"variant": "none", "filter": "none", "version": "current", "chat_template": "off", "system_prompt": "none"}
_USUAL |= {"tool": "lm_eval", "multiturn": "off", "sampler": "default", "task_args": "none", "pass_k": "1"}
_DETAILS = ("prompt", "pattern", "split", "metric", "filter")  # which most tasks have one of their own for


def reading(board: Board) -> str:
    """As in `30 runs: 6 rows by folder, 5 seeds each.`"""
    read = board.reading
    if not read["n_runs"]:
        return ""
    by = f" by {_and(read['factors'])}" if read["n_rows"] > 1 and read["factors"] else ""
    fewest, most = read["seeds"]
    seeds = f"{most} seeds{' each' * (read['n_rows'] > 1)}" if fewest == most else f"{fewest} to {most} seeds each"
    parts = [
        f"{plural(read['n_runs'], 'run')}: {plural(read['n_rows'], 'row')}{by}",
        *([seeds] if (most or 1) > 1 else []),
    ]
    sentences = [", ".join(parts) + "."]
    unused = {"is superseded": read["n_superseded"], "is a copy": read["n_copies"]}
    verbs = {"is superseded": "are superseded", "is a copy": "are copies"}
    if texts := [f"{n:,} {text if n == 1 else verbs[text]}" for text, n in unused.items() if n]:
        sentences.append(f"Of the runs, {_and(texts)}.")
    if unshown := read["unshown"]:
        ways = [f"{setting_text(it['setting'], it['value'])} ({some(it['benchmarks'], 2)})" for it in unshown]
        sentences.append(f"Also run, and not shown: {some(ways, 4)}. {_how_to_show(unshown[0])}")
    elif texts:
        sentences.append("`floorboard runs` lists them.")
    return " ".join(sentences)


def _how_to_show(way: Record) -> str:
    if way["setting"] in ("metric", "filter"):
        return f"--metric {way['benchmarks'][0]}={way['value']} shows it."
    if way["setting"] in ("variant", "version"):
        return "`floorboard runs` lists them."
    return f"--split-by {way['setting']} shows it."


def _and(texts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(texts[:-1]), texts[-1])))


def _protocol(scores: list[Record], is_brief: bool) -> str:
    """The settings that are not the usual ones. In brief, a task's own details are given only if they set it aside."""

    def text(score: Record) -> str:
        told = {change["setting"] for change in score["changes"]}
        own = (
            setting_text(key, value)
            for key, value in score["protocol"].items()
            if value and (key in told or (value != _USUAL.get(key) and not (is_brief and key in _DETAILS)))
        )
        return ", ".join(filter(None, (*own, score["incomplete"])))

    ways = group_by(scores, text)
    return "; ".join(f"{way} ({_names(own, is_brief)})" if len(ways) > 1 else way for way, own in ways.items() if way)


def _names(scores: list[Record], is_brief: bool) -> str:
    names = list(dict.fromkeys(score["benchmark"] for score in scores))
    return some(names, 2) if is_brief else ", ".join(names)


def _reason(run: Record, is_brief: bool) -> str | None:
    if not run["scores"]:
        return str(run["problem"] or "it has no score on this board")
    unused = grouped([score for score in run["scores"] if score["status"] not in STATUSES[:2]], "reason")
    return "; ".join(f"{_names(own, is_brief)}: {reason}" for reason, own in unused.items()) or None


def _record(run: Record, is_brief: bool) -> Record:
    return run | {
        "factors": ", ".join("{factor}={value}".format(**own) for own in run["factors"]) or None,
        "protocol": _protocol(run["scores"], is_brief) or None,
        "benchmarks": _names(run["scores"], is_brief) or None,
        "reason": _reason(run, is_brief),
    }


def for_programs(runs: list[Record]) -> Table:
    return Table.of([_record(run, is_brief=False) for run in runs], _COLUMNS)


def for_readers(runs: list[Record]) -> Table:
    records = [_record(run, is_brief=True) | {"row": run["model"] and entry_name(run)} for run in runs]
    return Table.of(records, ("row", "source_file", "status", "factors", "protocol", "reason"))


def runs_text(runs: list[Record]) -> str:
    """Each row with its runs below it. What they all share is said once."""
    lines = []
    for own in grouped(runs, "entry_id").values():
        records = [_record(run, is_brief=True) for run in own]
        shared = [key for key in ("factors", "protocol") if len({record[key] for record in records}) == 1]
        about = "; ".join(filter(None, (records[0][key] for key in shared)))
        lines.append(styled(printable(entry_name(own[0]) if own[0]["model"] else "In no row"), "bold"))
        lines += [styled(wrap(about, "  "), "dim")] if about else []
        n_in_file = Counter(record["source_file"] for record in records)
        for record in records:
            table = f" (table {record['run_no']})" if n_in_file[record["source_file"]] > 1 else ""
            lines.append(f"  {record['status']:10}  {printable(record['source_file'])}{table}")
            details = (record[key] for key in ("factors", "protocol", "reason") if key not in shared)
            lines += [wrap(text, " " * 14) for text in ["; ".join(filter(None, details))] if text]
    counts = Counter(run["status"] for run in runs)
    totals = ", ".join(f"{counts[status]:,} {status}" for status in STATUSES if counts[status])
    return "\n".join([*lines, "", f"{plural(len(runs), 'run')}: {totals}." if runs else "There are no runs."]) + "\n"
