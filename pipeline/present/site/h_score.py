"""The H-Score's page."""

from pipeline.analyse.choice import Choice
from pipeline.analyse.h_score import load_h_score
from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record, grouped
from pipeline.present.board import h_score_table
from pipeline.present.site.page import Page


def h_score_page(marts: Marts) -> Page:
    h_score = load_h_score(marts, Choice())
    inputs = marts.ask("site_h_scores")
    names = {row["benchmark"]: row["name"] for row in marts.records("select benchmark, name from dim_benchmark")}
    counted = {cell["setting"]: cell for cell in inputs if cell["status"] != "omitted"}
    columns = [counted[setting] for setting in h_score.settings]
    cells = grouped(inputs, "entry_id", "benchmark")
    rows = []
    for row, shown in zip(h_score.rows, h_score_table(h_score).records(), strict=True):
        own = [_cell(cells.get((row["entry_id"], it["benchmark"]), []), it["setting"]) for it in columns]
        rows.append(row | shown | {"columns": own, "has_other_shots": any(others for _, others in own)})
    headers = [f"{names.get(it['benchmark'], it['benchmark'])}, {it['shots'] or 'shots not given'}#" for it in columns]
    return Page("h-score.html", "h_score.html", {"rows": rows, "h_score": h_score, "headers": headers})


def _cell(scores: list[Record], setting: str) -> tuple[Record | None, list[Record]]:
    """The score that counts and, unless it was reported, the unused scores at other shots."""
    own = next((score for score in scores if score["setting"] == setting), None)
    return own, [] if own and own["status"] == "reported" else [it for it in scores if it["status"] == "omitted"]
