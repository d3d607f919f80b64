"""The owner's own columns: --with, and raw/reference/columns*."""

import io
import json

import openpyxl
import pytest
from helpers import Space, built, results, run

import floorboard

RUNS = {
    f"runs/{size}/{method}/r.json": results(f"lab/owl-{size}", {"hellaswag": score, "piqa": 0.7})
    for score, (size, method) in zip(
        (0.6, 0.5, 0.4, 0.3), (("7b", "bf16"), ("7b", "int4"), ("1b", "bf16"), ("1b", "int4")), strict=True
    )
} | {"runs/submission.toml": "paths = '{size}/{method}/**'\n"}
space = built(RUNS)
CLEAN = "size,method,speed\n7b,bf16,10.5\n7b,int4,1020.25\n1b,bf16,30\n1b,int4,40\n"


def joined(space, tmp_path, content, name="own.csv", *options, status=0):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    done = space.run("show", "--board", "all", "--with", tmp_path / name, "--format", "json", *options, status=status)
    return json.loads(done.stdout or "[]"), " ".join(done.stderr.split())


def workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("a.csv", ("My speeds;;\r\n\r\n" + CLEAN.replace(",", ";").replace(".", ",").title().replace("Speed", "speed")).encode("utf-16")),
        ("a.tsv", CLEAN.replace(",", "\t").replace("1020", "1,020")),
        ("a.csv", ",size,method,speed\n" + "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN.splitlines()[1:]))),
        ("a.md", "| size | method | speed |\n|---|---|---|\n| 7B | bf16 | 10.5 tok/s |\n| 7B | int4 | **1020.25** |\n| 1B | bf16 | 30 |\n| 1B | int4 | 40 (+33%) |\n"),
        ("a.xlsx", workbook(["size", "method", "speed"], ["7b", "bf16", 10.5], ["7b", "int4", 1020.25], ["1b", "bf16", 30], ["1b", "int4", 40])),
        ("a.csv", 'run,speed\n"lab/owl-7b (7b, bf16)",10.5\n"owl-7b (7b, int4)",1020.25\nOWL-1B/bf16,30\n"owl-1b (1b, int4)",40\n'),
        ("a.csv", "model,method,seed,speed\nowl-7b,bf16,1,10\nowl-7b,bf16,2,11\nowl-7b,int4,1,1020.25\nowl-1b,bf16,1,30\nowl-1b,int4,1,40\n"),
    ],
)  # fmt: skip
def test_a_table_gives_the_same_column_however_it_is_saved_and_keyed(space, tmp_path, name, content):
    rows, said = joined(space, tmp_path, content, name)
    assert [row["speed"] for row in rows] == [10.5, 1020.25, 30, 40] and "warning" not in said


@pytest.mark.parametrize(
    ("content", "speeds", "message"),
    [
        (CLEAN + "3b,int4,5\n", [10.5, 1020.25, 30, 40], "line 6: 3b, int4 matches no row"),
        (CLEAN + "1b,int4,41\n", [10.5, 1020.25, 30, None], "line 6: speed of owl-1b/int4 differs from line 5's"),
        ("method,speed\nint4,4\n", [None, 4, None, 4], "line 2: int4 matches 2 rows"),
        ("model,speed\nowl-7b,1\nowl-1b/int4,2\n", [None, None, None, 2], "line 2: owl-7b matches 2 rows"),
        (
            "size,method,speed\n7b,bf16,2 GB\n7b,int4,1 GB\n1b,bf16,250 MB\n",
            [2, 1, None, None],
            "line 4: speed is 250 MB, but its column is in GB",
        ),
        (CLEAN.replace("30", "fast"), [10.5, 1020.25, None, 40], "line 4: speed is fast, expected a number"),
        (
            'size,method,speed\n7b,bf16,"1,020"\n1b,bf16,30\n',
            [None, None, 30, None],
            "could be a thousand or a decimal",
        ),
    ],
)
def test_a_line_that_fits_no_row_or_several_is_named(space, tmp_path, content, speeds, message):
    rows, said = joined(space, tmp_path, content)
    assert [row["speed"] for row in rows] == speeds and message in said


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,speed\njay,1\n", "gives no row a value: line 2: jay matches no row"),
        ("size,method,speed\n", "needs a header"),
        ("size,speed,speed\n1b,1,2\n", "line 1: two columns are named speed"),
        ("a,b\n" + "1,2\n" * 100_001, "has over 200,000 cells"),
    ],
    ids=range(4),
)
def test_a_table_that_gives_nothing_is_an_error(space, tmp_path, content, message):
    assert message in joined(space, tmp_path, content, status=2)[1]


def test_own_columns_filter_group_and_sort_and_a_line_for_a_hidden_row_is_no_fault(space, tmp_path):
    content = "size,method,bits,rank\n7b,bf16,16,=a\n7b,int4,4,b\n1b,bf16,16,c\n1b,int4,4,d\n"
    rows, said = joined(space, tmp_path, content, "own.csv", "--where", "bits<8", "--sort", "rank_own:desc")
    assert [(row["bits"], row["rank"], row["rank_own"]) for row in rows] == [
        (4, 2, "d"),
        (4, 1, "b"),
    ] and "warning" not in said
    rows, _ = joined(space, tmp_path, content, "own.csv", "--group-by", "bits")
    assert [(row["bits"], row["rank"]) for row in rows] == [(4, 1), (4, 2), (16, 1), (16, 2)]
    assert ",'=a" in space.run("export", "--board", "all", "--with", tmp_path / "own.csv").stdout
    assert (
        "is one of this command's inputs"
        in space.run("export", "--with", tmp_path / "own.csv", "--out", tmp_path / "own.csv", status=2).stderr
    )


def test_no_heading_takes_the_place_of_a_column_of_ours(space, tmp_path):
    content = "size,method,listed_at,piqa_delta,place\n7b,bf16,1,2,3\n"
    rows, _ = joined(space, tmp_path, content, "own.csv", "--group-by", "size", "--baseline", "bf16")
    assert [rows[2][key] for key in ("listed_at_own", "piqa_delta_own", "place", "piqa_delta")] == [1, 2, 3, 0]


def test_a_workspace_keeps_its_columns_and_lends_them(tmp_path):
    space = Space(tmp_path, RUNS | {"reference/columns.csv": CLEAN + "3b,int4,5\n"}).build()
    assert [row["speed"] for row in space.json("show", "--board", "all")] == [10.5, 1020.25, 30, 40]
    assert list(space.problems("columns.csv")) == ["unmatched_line"]
    assert space.sql("select sum(number) as total from dim_own_value") == [{"total": 1100.75}]
    lent = json.loads(run("export", "-C", tmp_path, tmp_path / "raw/runs", "--board", "all", "--format", "json").stdout)
    assert lent[0]["speed"] == 10.5
    (tmp_path / "new.csv").write_text(CLEAN.replace("10.5", "11.5"))
    assert floorboard.open(tmp_path).board("all", with_columns=tmp_path / "new.csv")["speed"][0] == 11.5
    assert (
        space.write({"reference/columns.csv": CLEAN.replace("10.5", "9.5")})
        .build()
        .json("show", "--board", "all")[0]["speed"]
        == 9.5
    )
