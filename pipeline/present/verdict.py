"""The judgement of a submission in words, with how to mend what it lacks."""

from pipeline.analyse.table import Record, Table
from pipeline.analyse.verdict import Verdict
from pipeline.core.names import entry_name
from pipeline.present.explain import protocol_of, score_text, standing_text
from pipeline.present.formats import as_markdown, as_text, fixed, markdown_text
from pipeline.present.problems import problem_lines
from pipeline.present.screen import screen_width, wrap

_COLUMNS = (
    "board",
    "bracket",
    "rank",
    "model",
    "checkpoint",
    "avg",
    "n_benchmarks",
    "status",
    "reason",
    "flags",
    "fix",
)
_FIXES = {
    "unknown_architecture": 'Add architecture = "hybrid", "rnn" or "ssm" to submission.toml.',
    "no_bracket": "This board is not for that architecture. Try --board all.",
    "no_command": (
        'Add command = "lm_eval …" to submission.toml, exactly as it was run, or run it with `floorboard record`.'
    ),
    "wrong_command": "Replace the command in submission.toml with the one that made these results.",
    "no_harness_commit": 'Add harness_commit = "…" to submission.toml: a commit, or a released version such as 0.4.8.',
    "other_tool": "This board takes runs of lm-evaluation-harness: `floorboard command MODEL_ID` prints the command.",
    "too_few_benchmarks": "Run more of the board's benchmarks: `floorboard command MODEL_ID` prints the command.",
    "not_latest": "This board ranks only a model's latest checkpoint.",
}


def _fixes(row: Record) -> list[str]:
    fixes = [fix for code, fix in _FIXES.items() if code in row["lacks"]]
    if "integrity_samples" in row["flag_codes"]:
        fixes.insert(0, "Submit the results file and the samples logs of one run, as the harness wrote them.")
    if "too_few_benchmarks" in row["lacks"] and "partial" in row["flag_codes"]:
        fixes.append("Run whole benchmarks: every task of a group, and no --limit.")
    if row["rank"] and fixes and row["own_faults"]:
        verb = "is" if "other_tool" in row["lacks"] else "has"
        fixes.insert(0, f"The rank rests on other runs; this one {verb} {row['own_faults']}.")
    return fixes


def _problem_lines(verdict: Verdict) -> list[str]:
    asides = (
        problem | {"message": f"{problem['message']} In notes, this does not block the results.", "severity": "info"}
        for problem in verdict.asides
    )
    return problem_lines([*verdict.problems, *asides])


def _title(verdict: Verdict) -> str:
    if verdict.is_suspect:
        return f"Needs a maintainer's look before it goes on the {verdict.board} board: a score may have been edited"
    if verdict.is_rankable:
        return f"Can be ranked on the {verdict.board} board"
    if any(row["rank"] for row in verdict.rows):
        return f"Has a rank on the {verdict.board} board, but needs mending"
    return f"Cannot be ranked yet on the {verdict.board} board"


def verdict_table(verdict: Verdict) -> Table:
    table = Table.of([row | {"fix": " ".join(_fixes(row)) or None} for row in verdict.rows], _COLUMNS)
    table.notes = [*([] if verdict.rows else ["No scores were found."]), *_problem_lines(verdict)]
    return table


def verdict_text(verdict: Verdict, is_markdown: bool) -> str:
    def line(text: str, bullet: bool = False) -> str:
        return f"{'- ' if bullet else ''}{markdown_text(text)}" if is_markdown else wrap(text, "  " if bullet else "")

    title = _title(verdict)
    blocks = [f"### {title}" if is_markdown else title]
    if not verdict.rows:
        blocks.append(line("No scores were found. Add the harness's results file, or type them under [scores]."))
    for row in verdict.rows:
        average = "" if row["avg"] is None else f"; avg {fixed(row['avg'], 2)} over {row['n_benchmarks']} benchmarks"
        advice = [*_fixes(row), *([f"Flags: {row['flags']}."] if row["flags"] else [])]
        blocks += [line(f"{entry_name(row)}: {standing_text(row)}{average}."), "\n".join(line(a, True) for a in advice)]
        scores = [
            [cell["benchmark"], score_text(cell), protocol_of(cell), "yes" if cell["counted"] else cell["reason"]]
            for cell in verdict.scores
            if cell["entry_id"] == row["entry_id"]
        ]
        table = Table(("benchmark", "score", "protocol", "counted"), scores)
        blocks.append((as_markdown(table, 2) if is_markdown else as_text(table, 2, screen_width())).rstrip())
    blocks.append("\n".join(line(problem, True) for problem in _problem_lines(verdict)))
    return "\n\n".join(filter(None, blocks)) + "\n"
