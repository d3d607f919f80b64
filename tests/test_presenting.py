"""Small promises of the commands that read the marts."""

import pytest
from helpers import Space, built, entry, results, typed

from pipeline.marts.database import INPUTS
from pipeline.marts.steps import STEP_OF

space = built(
    {
        "runs/a/submission.toml": typed("lab/a", {"hellaswag": 40, "piqa": 70}),
        "runs/b/submission.toml": typed("other/b", {"hellaswag": 50, "piqa": 70}),
        "runs/c.json": results("lab/c", {"leaderboard_mmlu_pro": entry(0.05, "acc")}, shots=5),
        "reference/models.csv": "model,aliases\nlab/a,First One\n",
    }
)


@pytest.mark.parametrize("command", [["show"], ["export"], ["export", "mart_bracket"]])
@pytest.mark.parametrize(("name", "expected"), [("first one", {"lab/a"}), ("lab/*", {"lab/a", "lab/c"})])
def test_models_are_chosen_by_alias_or_glob_everywhere(space, command, name, expected):
    assert {row["model"] for row in space.json(*command, "--board", "all", "--models", name)} == expected


def test_a_clamp_is_shown_as_one_and_a_folder_prepared_for_pages_takes_the_site(space, tmp_path):
    working = "100 × (5.00 − 10) ÷ (100 − 10) is below 0, so it counts as 0.00"
    assert working in " ".join(space.run("explain", "lab/c", "--board", "oll-v2").stdout.split())
    own = {".nojekyll": "", "CNAME": "example.org"}
    for name, text in own.items():
        (tmp_path / name).write_text(text)
    space.run("site", "--out", tmp_path)
    assert {name: (tmp_path / name).read_text() for name in own} == own
    assert any(working in page.read_text(encoding="utf-8") for page in tmp_path.rglob("*lab-c*.html"))


def test_the_input_hash_follows_a_change_that_only_unranks(tmp_path):
    def state(n_available):
        sizes = {"n-samples": {"piqa": {"original": n_available, "effective": 1838}}}
        space = Space(tmp_path, {"runs/r.json": results("a/b", {"hellaswag": 0.4, "piqa": 0.7}, **sizes)}).build()
        return space.row("a/b")["status"], space.sql("from dim_build")[0]["input_hash"]

    whole, cut, again = state(1838), state(5000), state(1838)
    assert (whole[0], cut[0], again) == ("ranked", "unranked", whole) and whole[1] != cut[1]
    assert (
        set(INPUTS) - {"ref_catalog"} | {"int_catalog_task"}
        <= STEP_OF["dim_build"].reads | STEP_OF["int_input_hash"].reads
    )
