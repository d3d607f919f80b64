"""Exports, in which a name stays text whatever it holds."""

import csv
import io
import json
import shutil
import subprocess

import duckdb
import openpyxl
import polars as pl
import pytest
from helpers import Space, built, results, typed
from markdown_it import MarkdownIt

from pipeline.present import screen
from pipeline.present.latex import latex_text

NAMES = ["=SUM(A1:A9)", "<b>x</b>", "a|b_c&50%", "../x", "[it's] \\ 模型 *a*"]
space = built(
    {
        f"runs/{i}/submission.toml": typed(
            name, {"hellaswag": 30 - 5 * i, "piqa": 50, "wikitext": 20 - i}, architecture="ssm"
        )
        for i, name in enumerate(NAMES)
    }
)
ALL = ("--board", "all")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not on PATH")


@pytest.mark.parametrize("source", ["export", "mart_bracket.csv", "wide_all.csv"])
def test_in_csv_formulas_are_text_and_negative_numbers_are_numbers(space, source):
    text = space.run("export", *ALL).stdout if source == "export" else space.csv_files()[source].decode()
    rows = [row for row in csv.DictReader(io.StringIO(text)) if row.get("board", "all") == "all"]
    assert [row["model"] for row in rows] == ["'=SUM(A1:A9)", *NAMES[1:]]
    assert float(rows[3]["avg"]) == pytest.approx(-20 / 3)


def test_xlsx_parquet_and_json_hold_the_names_unchanged(space, tmp_path):
    for name in ("b.xlsx", "b.parquet", "b.json"):
        space.run("export", *ALL, "--out", tmp_path / name)
    sheet = openpyxl.load_workbook(tmp_path / "b.xlsx").active
    assert [(cell.value, cell.data_type) for cell in sheet["C"][1:]] == [(name, "s") for name in NAMES]
    assert sheet["G5"].value == pytest.approx(-20 / 3)
    assert pl.read_parquet(tmp_path / "b.parquet")["model"].to_list() == NAMES
    assert [row["model"] for row in json.loads((tmp_path / "b.json").read_text())] == NAMES


def test_markdown_renders_the_names_as_text(space):
    tokens = MarkdownIt().enable("table").parse(space.run("export", *ALL, "--format", "markdown").stdout)
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {child.type for children in cells for child in children} == {"text"}
    assert set(NAMES) <= {"".join(child.content for child in children) for children in cells}


def test_latex_sets_the_best_in_bold_which_for_perplexity_is_the_lowest(space):
    text = space.run("export", *ALL, "--format", "latex").stdout
    assert r"\textbf{30.00}" in text and r"\textbf{16.00}" in text and r"\textbf{20.00}" not in text


def test_parquet_keeps_the_types_of_empty_columns(space, tmp_path):
    space.run("export", "--out", tmp_path / "board.parquet")
    relation = duckdb.read_parquet(str(tmp_path / "board.parquet"))
    assert [str(relation.select(name).types[0]) for name in ("rank", "avg")] == ["BIGINT", "DOUBLE"]


def test_a_table_is_aligned_by_the_width_of_its_characters_and_long_text_wraps():
    columns = [["model", "模型/a", "é [b]"], ["avg", "1.50", ""], ["note", "", "x"]]
    expected = ["model    avg  note", "──────  ────  ────", "模型/a  1.50", "é [b]         x"]
    assert screen.align(columns, [False, True, False]) == expected
    wrapped = screen.align([["n", "1"], ["note", "one two three four five six seven eight"]], [True, False], 30)
    assert wrapped == ["n  note", "─  " + "─" * 27, "1  one two three four five six", "   seven eight"]


@needs("pdflatex")
def test_latex_typesets_latin_and_greek_letters_and_any_character_compiles(tmp_path):
    assert "U+" not in latex_text("Łódź ą µ αβΩ")
    body = "\n\n".join(latex_text(chr(code)) for code in (*range(32, 0x500), *range(0x2000, 0x2300), 0x6A21))
    (tmp_path / "paper.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}")
    done = subprocess.run(["pdflatex", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, [line for line in done.stdout.splitlines() if line.startswith((b"!", b"l."))]


@needs("pdflatex")
def test_latex_compiles(space, tmp_path):
    space.run("export", *ALL, "--out", tmp_path / "table.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_eee_records_stay_inside_their_folder(space, tmp_path):
    space.run("export", *ALL, "--format", "eee", "--out", tmp_path / "out")
    records = [json.loads(path.read_text()) for path in tmp_path.glob("out/data/*/*/*/*.json")]
    assert sorted(record["model_info"]["name"] for record in records) == sorted(NAMES)


@needs("every_eval_ever")
def test_eee_records_pass_that_projects_validator(shipped, tmp_path):
    shipped.run("export", *ALL, "--models", "*/*", "--format", "eee", "--out", tmp_path)
    files = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.json")]
    done = subprocess.run(["every_eval_ever", "validate", *files], cwd=tmp_path, capture_output=True, text=True)
    assert len(files) > 10 and done.returncode == 0, done.stdout


def test_any_mart_can_be_filtered(space):
    rows = space.json(
        "export", "mart_benchmark", "--board", "non-transformer", "--bracket", "pure", "--benchmark", "piqa"
    )
    assert [row["score"] for row in rows] == [50] * 5
    assert "no bracket dense" in space.run("export", "mart_benchmark", "--bracket", "dense", status=2).stderr


def test_into_refreshes_only_what_is_between_the_markers(space, tmp_path):
    readme = tmp_path / "README.md"
    readme.write_bytes(b"top\r\n<!-- floorboard:start -->\r\nstale\r\n<!-- floorboard:end -->\r\nend")
    space.run("export", *ALL, "--into", readme)
    once = readme.read_bytes()
    space.run("export", *ALL, "--into", readme)
    assert once == readme.read_bytes() and once.count(b"\n") == once.count(b"\r\n")
    assert once.startswith(b"top\r\n") and once.endswith(b"end") and b"SUM" in once and b"stale" not in once
    readme.write_text("no markers")
    assert "floorboard:start" in space.run("export", "--into", readme, status=2).stderr


@pytest.mark.parametrize(
    "query", ["drop table mart_bracket", "copy mart_bracket to 'x.csv'", "select 1; select 2", "selec"]
)
def test_sql_only_reads(space, query):
    assert space.run("sql", query, status=2).stderr.startswith("error: ")


def test_a_table_is_exported_for_the_checkpoint_that_is_named(tmp_path):
    files = {f"runs/{n}.json": results("a/b", {"piqa": 0.5}, args=f",revision=step{n}") for n in (1, 2)}
    rows = Space(tmp_path, files).build().json("export", "mart_benchmark", "--models", "a/b@step1")
    assert {row["checkpoint"] for row in rows} == {"step1"}


def first_cell(style, content):
    """The first cell under the header, as that format's reader gives it."""
    if style == "parquet":
        return pl.read_parquet(io.BytesIO(content)).rows()[0][0]
    if style == "xlsx":
        return openpyxl.load_workbook(io.BytesIO(content)).active["A2"].value
    text = content.decode()
    if style == "json":
        return next(iter(json.loads(text)[0].values()))
    if style == "csv":
        return list(csv.reader(io.StringIO(text)))[1][0]
    return text.partition("\\midrule\n")[2].splitlines()[0] if style == "latex" else text.splitlines()[2]


NESTED = [("fct_score", "protocol", ["variant", "none", "version"]), ("dim_board", "bracket_of", ["ssm", "pure"])]


@pytest.mark.parametrize("style", ["csv", "json", "markdown", "latex", "xlsx", "parquet", "table"])
@pytest.mark.parametrize(("table", "column", "words"), NESTED)
def test_a_struct_or_a_map_is_exported_in_every_format(space, tmp_path, table, column, words, style):
    out = tmp_path / "out"
    space.run("export", table, "--format", style, "--out", out)
    space.run("export", table, "--format", style, "--out", out, "--columns", column, "--digits", "1")
    cell = first_cell(style, out.read_bytes())
    assert all(word in str(cell) for word in words)
    assert isinstance(cell, str) == (style not in ("json", "parquet"))


@pytest.mark.parametrize("style", ["csv", "json", "markdown", "table"])
@pytest.mark.parametrize(("table", "column", "words"), NESTED)
def test_sql_prints_a_struct_or_a_map(space, table, column, words, style):
    printed = space.run("sql", f"select {column}, * from {table}", "--format", style).stdout
    assert all(word in str(first_cell(style, printed.encode())) for word in words)
