"""The judgement of one submission: where it would rank, or what is missing and how to mend it."""

from dataclasses import dataclass

from pipeline.present.explain import protocol_of, score_text, standing_text
from pipeline.present.marts import Marts, Record, entry_name
from pipeline.present.table import Table, as_markdown, as_text, fixed, markdown_text, screen_width, wrap

COLUMNS = (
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
    "architecture is unknown": 'Add architecture = "hybrid", "rnn" or "ssm" to submission.toml.',
    "no bracket takes": "This board is not for that architecture. Try --board all.",
    "no command": (
        'Add command = "lm_eval …" to submission.toml, exactly as it was run, or run it with `floorboard record`.'
    ),
    "not the exact command": "Replace the command in submission.toml with the one that made these results.",
    "no harness commit": 'Add harness_commit = "…" to submission.toml: a commit, or a released version such as 0.4.8.',
    "counted benchmarks": "Run more of the board's benchmarks: `floorboard command MODEL_ID` prints the command.",
    "partial scores": "Run whole benchmarks: every task of a group, and no --limit.",
    "not the latest": "This board ranks only a model's latest checkpoint.",
}


@dataclass
class Verdict:
    board: str
    rows: list[Record]
    scores: list[Record]
    problems: list[Record]

    @property
    def is_rankable(self) -> bool:
        is_clean = all(problem["severity"] != "error" for problem in self.problems)
        return is_clean and bool(self.rows) and not any(row["fix"] or row["rank"] is None for row in self.rows)

    def table(self) -> Table:
        problems = [f"{p['severity']}: {p['source_file']}: {p['message']}" for p in self.problems]
        table = Table.of(self.rows, COLUMNS)
        table.notes = problems if self.rows else ["No scores were found.", *problems]
        return table

    def text(self, is_markdown: bool) -> str:
        def line(text: str, bullet: bool = False) -> str:
            return (
                f"{'- ' if bullet else ''}{markdown_text(text)}" if is_markdown else wrap(text, "  " if bullet else "")
            )

        title = f"{'Can be ranked' if self.is_rankable else 'Cannot be ranked yet'} on the {self.board} board"
        blocks = [f"### {title}" if is_markdown else title]
        if not self.rows:
            blocks.append(line("No scores were found. Add the harness's results file, or type them under [scores]."))
        for row in self.rows:
            average = (
                "" if row["avg"] is None else f"; avg {fixed(row['avg'], 2)} over {row['n_benchmarks']} benchmarks"
            )
            advice = [*row["fixes"], *([f"Flags: {row['flags']}."] if row["flags"] else [])]
            blocks += [
                line(f"{entry_name(row)}: {standing_text(row)}{average}."),
                "\n".join(line(a, True) for a in advice),
            ]
            table = Table(
                ("benchmark", "score", "protocol", "counted"),
                [
                    [
                        cell["benchmark"],
                        score_text(cell),
                        protocol_of(cell),
                        "yes" if cell["counted"] else cell["reason"],
                    ]
                    for cell in self.scores
                    if cell["entry_id"] == row["entry_id"]
                ],
            )
            blocks.append((as_markdown(table, 2) if is_markdown else as_text(table, 2, screen_width())).rstrip())
        blocks.append(
            "\n".join(line(f"{p['severity']}: {p['source_file']}: {p['message']}", True) for p in self.problems)
        )
        return "\n\n".join(filter(None, blocks)) + "\n"


def judge(marts: Marts, board: Record, files: set[str]) -> Verdict:
    name, own = board["board"], "source_file in (select unnest($2::varchar[]))"
    rows = marts.records(
        f"""
        select *, runs.faults from mart_bracket
        inner join (
            select entry_id, if(bool_or(is_reproducible), null, max(not_reproducible)) as faults
            from dim_run where {own} group by entry_id
        ) as runs using (entry_id)
        where board = $1 order by rank, model, checkpoint
        """,
        name,
        sorted(files),
    )
    for row in rows:
        # An entry that ranks on earlier runs doesn't make this submission reproducible.
        missing = f"{row['reason']} {row['faults'] if board['needs_command'] else ''}"
        row["fixes"] = [fix for sign, fix in _FIXES.items() if sign in missing]
        if row["rank"] and row["fixes"]:
            row["fixes"].insert(0, f"The rank rests on other runs; this one has {row['faults']}.")
        row["fix"] = " ".join(row["fixes"]) or None
    ids = [row["entry_id"] for row in rows]
    scores = marts.records("from mart_benchmark where board = ? and list_contains(?, entry_id)", name, ids)
    problems = marts.records(f"from mart_problem where (severity <> 'info' or $1) and {own}", not rows, sorted(files))
    return Verdict(name, rows, scores, problems)
