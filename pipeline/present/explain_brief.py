"""An entry's explanation in two screens."""

from pipeline.analyse.explain import Explanation
from pipeline.analyse.table import Record, Table
from pipeline.core.names import entry_name
from pipeline.present.explain import average_lines, elsewhere, explanation_text, heading, standing_lines
from pipeline.present.formats import as_text
from pipeline.present.screen import screen_width, wrap
from pipeline.present.words import plural, some

_MOST_LINES = 48
_FEW = 3


def opening_text(found: Explanation, earlier: list[Record], flags: dict[str, Record]) -> str:
    """The whole working if it fits, and else a line for each of as many scores as do."""
    others = [wrap(_checkpoints(earlier), hang="")] if earlier else []
    whole = "\n".join([explanation_text(found, flags), *others]).rstrip() + "\n"
    if whole.count("\n") <= _MOST_LINES:
        return whole
    used = [cell for cell in found.scores if cell["is_used"]]
    used.sort(key=lambda cell: (not cell["counted"], not cell["in_raw_avg"], cell["unit"] != "perplexity"))
    shown = used[
        : max(sum(cell["counted"] or cell["in_raw_avg"] or cell["unit"] == "perplexity" for cell in used), _FEW)
    ]
    while (text := "\n".join([*_brief(found, shown, used, flags), *others]) + "\n").count("\n") > _MOST_LINES:
        if len(shown) <= _FEW:
            break
        shown = shown[: min(len(shown) - 1, _MOST_LINES)]
    return text


def _checkpoints(earlier: list[Record]) -> str:
    latest = f"This is the latest of {len(earlier) + 1:,} checkpoints, and its ranks are among all models' checkpoints."
    return f"{latest} Name another as in {entry_name(earlier[0])}."


def _brief(found: Explanation, shown: list[Record], used: list[Record], flags: dict[str, Record]) -> list[str]:
    files = list(dict.fromkeys(cell["source_file"] for cell in shown))
    cells = [
        {
            "benchmark": cell["benchmark"],
            "score": cell["score"],
            "shots": cell["n_shot"],
            "seeds": cell["n_seeds"],
            "metric": cell["metric"],
            "chance": cell["chance"],
            "normalised": cell["normalized"] if cell["counted"] else None,
            "file": files.index(cell["source_file"]) + 1 if len(files) > 1 else None,
        }
        for cell in shown
    ]
    lines = [*standing_lines(found), *heading(f"Scores on {found.board}")]
    lines += [as_text(Table.filled(cells), 2, screen_width()).rstrip()] if cells else []
    left = {
        "Not shown": [cell["benchmark"] for cell in used[len(shown) :]],
        "Not counted": [f"{cell['benchmark']} ({cell['reason']})" for cell in shown if cell["reason"]],
        "Also from other files": [cell["benchmark"] for cell in shown if cell["other_files"]],
        "Off protocol": [f"{cell['benchmark']} ({cell['protocol_note']})" for cell in shown if cell["protocol_note"]],
    }
    lines += [wrap(f"{title}: {some(names, 1)}.") for title, names in left.items() if names]
    lines += _first(average_lines(found, flags), 8) if found.board in found.standings else []
    lines += _first([*heading("Files"), *(f"  [{number}] {name}" for number, name in enumerate(files, 1))], 2 + _FEW)
    n_unused, n_others = len(found.scores) - len(used), sum(line.startswith(" ") for line in elsewhere(found))
    rest = [plural(n_unused, "score") + " not used"] * bool(n_unused) + [plural(n_others, "other note")] * bool(
        n_others
    )
    also = f" --all prints all of it, with {' and '.join(rest)}." if rest else " --all prints all of it."
    return [*lines, "", wrap(f"--benchmarks NAME shows a score's working.{also}", hang="")]


def _first(paragraphs: list[str], most: int) -> list[str]:
    """One that is long, as the sum of a hundred scores is, keeps its start and its end."""
    lines = [text.split("\n") for text in paragraphs[:most]]
    kept = ["\n".join(own if len(own) <= _FEW else [own[0], "    …", own[-1]]) for own in lines]
    return kept + ([f"  … and {len(paragraphs) - most:,} more"] if len(paragraphs) > most else [])
