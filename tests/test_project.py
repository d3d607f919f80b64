"""The shipped board, the package, and docs that can't drift."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import zipfile

import duckdb
import msgspec
import pytest
import yaml
from helpers import REPO, SHARED, Space, needs_shared, results, run

from pipeline.cli import cli
from pipeline.core import resources
from pipeline.marts import sqlfile
from pipeline.marts.steps import PUBLISHED, STEP_OF, steps_for
from pipeline.schema.reference import Line

MANUAL = {
    path: path.read_text(encoding="utf-8")
    for path in (REPO / "README.md", REPO / "sql/README.md", *REPO.glob("docs/*.md"))
}
GENERATED = {REPO / "docs" / name for name in ("commands.md", "keys.md", "problems.md", "tables.md")}


def test_myosotis_has_its_published_average_and_says_why_it_is_unranked(shipped):
    row = shipped.row("Myosotis-1", "non-transformer")
    assert (round(row["avg"], 2), row["status"], row["flags"]) == (6.20, "unranked", "typed")
    assert "no command" in row["reason"]


def test_the_shipped_data_is_clean_and_its_demo_runs_are_verified(shipped):
    assert not shipped.sql("from mart_problem where severity <> 'info'")
    assert [cell["is_verified"] for cell in shipped.cells("openai-community/gpt2").values()] == [True, True]
    assert not shipped.sql(
        "from dim_chance_floor join dim_benchmark using (benchmark) where floor_set = 'core' and description is null"
    )


@pytest.mark.parametrize("board", ["non-transformer", "all", "published", "oll-v1", "oll-v2", "h-score"])
def test_every_board_fits_in_80_columns(shipped, board, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    assert 0 < max(map(len, shipped.run("show", "--board", board).stdout.splitlines())) <= 80


def test_a_rank_on_the_demonstration_tasks_is_not_passed_off_as_a_lead(shipped):
    assert "rank 1, but it shares no benchmark" in shipped.run("explain", "gpt2").stdout


def test_the_database_is_self_contained_and_documented(shipped, tmp_path):
    with duckdb.connect(shutil.copy(shipped.root / "marts/floorboard.duckdb", tmp_path / "copy.duckdb")) as copy:
        query = "select table_name from duckdb_tables() where comment <> '' union all select view_name from duckdb_views() where comment <> '' and not internal"
        assert sorted(copy.sql(query).fetchall()) == sorted(copy.sql("show tables").fetchall())
        assert not copy.sql("from duckdb_columns() where not internal and coalesce(comment, '') = ''").fetchall()
        assert copy.sql("select piqa from wide_all where model = 'Myosotis-1'").fetchall() == [(57.56,)]


@pytest.mark.skipif("OLD_DUCKDB_PYTHON" not in os.environ, reason="OLD_DUCKDB_PYTHON names no Python with DuckDB 1.2")
def test_duckdb_1_2_reads_every_table_and_view(shipped):
    script = (
        "import duckdb, sys; db = duckdb.connect(sys.argv[1], read_only=True); "
        "print(duckdb.__version__, sum(len(db.sql(f'from {t}').fetchall()) for t, in db.sql('show tables').fetchall()))"
    )
    answer = subprocess.check_output(
        [os.environ["OLD_DUCKDB_PYTHON"], "-c", script, shipped.root / "marts/floorboard.duckdb"], text=True
    )
    assert answer.split() == [
        "1.2.0",
        str(sum(len(shipped.sql(f"from {t['name']}")) for t in shipped.sql("show tables"))),
    ]


def test_the_road_to_a_rank_is_short_and_reads_no_feature_and_no_later_folder():
    folders = {name: path.relative_to(resources.SQL).parts[0] for name, path in sqlfile.paths().items()}
    road = [step.makes[0] for step in steps_for(["int_rank"]) if step.makes[0] in folders]
    assert len(road) == 40
    assert {folders[name] for name in road} == {"1_reference", "2_runs", "3_tasks", "4_scoring"}
    assert [
        (name, read) for name in road for read in STEP_OF[name].reads if folders.get(read, "") > folders[name]
    ] == []


def test_every_step_is_used_and_is_on_the_map():
    assert {name for step in steps_for([*PUBLISHED, "int_wide_column"]) for name in step.makes} == set(STEP_OF)
    guide = (resources.SQL / "README.md").read_text(encoding="utf-8")
    road = [step.makes[0] for step in steps_for(["int_rank"]) if step.reads]
    assert [name for name in road if f"`{name}`" not in guide] == []


def test_the_command_reference_is_current():
    reference = runpy.run_path(REPO / "docs/make_commands.py")["reference"]()
    assert reference + "\n" == MANUAL[REPO / "docs/commands.md"], "run `make docs`"


def test_the_registry_lists_exactly_the_problem_codes():
    python = "".join(path.read_text(encoding="utf-8") for path in resources.PACKAGE.rglob("*.py"))
    sql = "".join(path.read_text(encoding="utf-8") for path in resources.SQL.glob("[5f]*/**/*.sql"))
    after_severity = r"""(?:["'](?:error|warning|info)["'](?: as severity)?,|BadFile\(|\b(?:warn|lose)\(|doubt\(\w+,)\s*["'](\w+)["']"""
    codes = set(re.findall(after_severity, python + sql)) | set(re.findall(r"'(integrity_\w+)'", sql))
    registry = runpy.run_path(REPO / "docs/make_problems.py")["registry"]()
    listed = [code for section in registry.values() for code in section]
    assert sorted(listed) == sorted((codes | {"duplicate"}) - {"warning", "info"})


def test_the_reference_of_problems_and_flags_is_current(shipped):
    reference = runpy.run_path(REPO / "docs/make_problems.py")["reference"]
    page = MANUAL[REPO / "docs/problems.md"]
    assert reference(str(shipped.root / "marts/floorboard.duckdb")) + "\n" == page, "run `make docs`"
    flags = re.findall(r"(?m)^\| `(\w+)` \| (\w*) \|", page.partition("## Flags")[2])
    assert flags == [(row["flag"], row["word"] or "") for row in shipped.sql("from dim_flag")]


def test_the_reference_of_keys_is_current_and_has_every_key():
    script = runpy.run_path(REPO / "docs/make_keys.py")
    assert script["reference"]() + "\n" == MANUAL[REPO / "docs/keys.md"], "run `make docs`"
    not_typed = {*Line.__struct_fields__, "alias_list"}
    for declared in script["FILES"].values():
        keys = [field.name for field in msgspec.structs.fields(declared) if field.name not in not_typed]
        assert list(script["meanings"](declared)) == keys


def test_the_written_pages_have_at_most_20000_words():
    written = MANUAL.keys() - GENERATED - {REPO / "sql/README.md"}
    assert sum(len(MANUAL[path].split()) for path in written) <= 20_000


def test_the_worked_example_prints_what_it_says(tmp_path, monkeypatch):
    text = MANUAL[REPO / "docs/example.md"]
    Space(tmp_path, {"runs/results.json": re.findall(r"```json\n(.*?)```", text, re.DOTALL)[0]}).build("--keep-steps")
    monkeypatch.chdir(tmp_path)
    shown = re.findall(r"```console\n\$ floorboard (.*?)\n(.*?)```", text, re.DOTALL)
    assert len(shown) == 5 and [(command, run(*shlex.split(command)).stdout) for command, _ in shown] == shown


@pytest.mark.parametrize(
    ("page", "folder"),
    [
        ("quantising.md", REPO / "examples/quantisation"),
        ("answers.md", REPO / "examples/answers"),
        ("exports.md", REPO),
        ("reproducing.md", REPO),
        ("sweep.md", REPO / "examples/sweep"),
        ("sources.md", REPO),
        ("queries.md", REPO),
        ("training.md", REPO),
        pytest.param("training.md", SHARED / "studies", marks=needs_shared),
    ],
)
def test_the_guides_print_what_they_say(page, folder, monkeypatch):
    monkeypatch.chdir(folder)
    monkeypatch.setenv("COLUMNS", "80")
    shown = re.findall(r"```console\n\$ floorboard (.*?)\n(.*?)```", MANUAL[REPO / "docs" / page], re.DOTALL)
    shown = [block for block in shown if ("pythia" in block[0]) == (folder == SHARED / "studies")]
    assert shown and [(command, run(*shlex.split(command), status=None).stdout) for command, _ in shown] == shown


def test_the_manuals_suite_counts_when_it_is_added_to_a_new_workspace(tmp_path):
    text = MANUAL[REPO / "docs/inputs.md"].partition("### A suite of your own")[2]
    run("init", tmp_path)
    blocks = re.findall(r"```(?:csv\n.*?\n|toml)(.*?)```", text, re.DOTALL)
    for name, lines in zip(("chance_floors.csv", "recipes.csv", "boards.toml"), blocks, strict=True):
        with (tmp_path / "raw/reference" / name).open("a") as file:
            file.write(lines)
    tasks = {"quiz_p0": {"acc,none": 0.4}, "quiz_p1": {"acc,none": 0.7}, "translate_en_no": {"bleu,none": 20.0}}
    space = Space(tmp_path, {"runs/r.json": results("m", tasks, 5)}).build()
    assert space.sql("select round(avg, 6) as avg from mart_bracket where board = 'lab'") == [{"avg": (60 + 20) / 2}]


def test_the_readmes_sample_is_real_output(monkeypatch):
    monkeypatch.chdir(REPO)
    monkeypatch.setenv("COLUMNS", "80")
    [(command, sample)] = re.findall(
        r"```console\n\$ floorboard (.*?)\n(.*?)```", MANUAL[REPO / "README.md"], re.DOTALL
    )
    assert command.startswith("rank examples/sweep/runs") and run(*shlex.split(command)).stdout == sample


def test_the_python_guides_example_runs(shipped, monkeypatch):
    monkeypatch.chdir(shipped.root)
    exec(re.findall(r"```python\n(.*?)```", MANUAL[REPO / "docs/python.md"], re.DOTALL)[0], scope := {})
    assert scope["table"]["display_name"][0] == "mamba2-2.7b" and not scope["ws"].build().changed


def test_the_table_reference_is_current(shipped):
    reference = runpy.run_path(REPO / "docs/make_tables.py")["reference"](str(shipped.root / "marts/floorboard.duckdb"))
    assert reference + "\n" == MANUAL[REPO / "docs/tables.md"], "run `make docs`"


def test_the_manuals_queries_run_and_its_commands_exist(shipped, monkeypatch):
    monkeypatch.chdir(shipped.root)
    answers = [
        shipped.json("sql", query)
        for query in re.findall(r"```sql\n(.*?)```", MANUAL[REPO / "docs/queries.md"], re.DOTALL)
    ]
    assert all(answers[:2]) and "fla-hub/rwkv7-2.9B-world" in {row["model"] for row in answers[0]}
    assert [row["score"] for row in answers[1]] == [
        cell["score"] for cell in shipped.cells("fla-hub/rwkv7-2.9B-world").values()
    ]
    assert {row["task"] for row in answers[-4]} == {"piqa"} and answers[-3] == []  # the shipped data has no errors
    assert sorted(row["score"] for row in answers[-2]) == sorted(
        row["value"] for row in shipped.sql("from fct_item_total")
    )
    assert len(answers[-1]) == 2 * 2 * 40 * 2  # models, tasks, items, metrics
    assert all(f"floorboard {name}" in "".join(MANUAL.values()) for name in cli.list_commands(None))


def anchors_of(page):
    """As GitHub makes them from the headings."""
    prose = re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose)}


def test_every_link_leads_to_a_file_and_to_a_heading_in_it():
    broken = []
    for page in (*MANUAL, REPO / "CHANGELOG.md"):
        for name, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
            target = page.parent / name if name else page
            if not target.exists() or (anchor and anchor not in anchors_of(target)):
                broken.append((page.name, name, anchor))
    assert broken == []


@pytest.mark.parametrize(
    ("args", "allowed"),
    [(["--help"], []), (["show"], ["duckdb"]), (["sql", "select 1"], ["duckdb"]), (["build"], [])],
)
def test_light_commands_import_nothing_heavy(shipped, args, allowed):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "pipeline", *args],
        cwd=shipped.root,
        capture_output=True,
        text=True,
        check=True,
    )
    assert sorted(set(re.findall(r"\| +(duckdb|polars|pandera|altair|vl_convert)\b", done.stderr))) == allowed


def test_init_writes_read_only_workflows_and_overwrites_nothing(tmp_path):
    run("init", tmp_path)
    assert yaml.safe_load((tmp_path / ".github/workflows/check.yml").read_text())["permissions"] == {"contents": "read"}
    (tmp_path / "raw/reference/models.csv").write_text("model\nmine\n")
    run("init", tmp_path)
    assert (tmp_path / "raw/reference/models.csv").read_text() == "model\nmine\n"
    assert "Awaiting results: Mamba-2, RWKV-6, S4" in run("build", "-C", tmp_path, "--strict").stdout
    assert "floorboard init" in run("build", "-C", tmp_path / "raw", status=2).stderr


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_the_workflows_pass_actionlint():
    done = subprocess.run(["actionlint", *REPO.glob(".github/workflows/*.yml")], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_wheel_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=REPO, check=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")

    def python(*args):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        return subprocess.check_output([sys.executable, *args], cwd=tmp_path, env=environment, text=True)

    assert python("-c", "from pipeline.core import resources; print(resources.SQL)").startswith(str(tmp_path))
    python("-m", "pipeline", "init", "board")
    shutil.copytree(REPO / "raw/runs/posted", tmp_path / "board/raw/runs/posted")
    assert "6.20" in python("-m", "pipeline", "build", "-C", "board")
    assert "6.20" in python("-m", "pipeline", "rank", "board/raw/runs")
    assert python("-c", "import floorboard; print(floorboard.open('board').board('all').height > 0)") == "True\n"
    assert "Wrote" in python("-m", "pipeline", "site", "-C", "board")
