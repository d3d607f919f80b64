"""Where Submit leads, and that its commands work in the real harness."""

import html
import json
import re
import shlex
import subprocess
import sys

import pytest
from helpers import REPO, Space, results

from pipeline.core.programs import web_address

# It builds each task as a run would, which imports all its code, and stops where the data set would be downloaded.
LOAD = """
import sys, nltk
nltk.download = lambda *_: True
from lm_eval.api.task import ConfigurableTask
from lm_eval.tasks import TaskManager

class Loaded(Exception): pass
def stop(*_, **__): raise Loaded
def build(task, *args, **options):
    try: whole(task, *args, **options)
    except Loaded: print(task.config.task)
whole, ConfigurableTask.__init__, ConfigurableTask.download = ConfigurableTask.__init__, build, stop
manager = TaskManager()
for tasks in sys.argv[1:]:
    manager.load(tasks.split(","))
"""


def git(folder, *words):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@example.org", *words], cwd=folder, check=True, capture_output=True)  # fmt: skip


def page_of(space, *options):
    space.run("site", *options)
    return (space.root / "site/submit.html").read_text(encoding="utf-8")


def commands_of(page):
    return list(map(html.unescape, re.findall(r"<pre[^>]*><code>(.*?)</code>", page)))


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("git@example.org:lab/board.git", "https://example.org/lab/board"),
        ("ssh://git@example.org:2222/lab/board.git", "https://example.org/lab/board"),
        ("https://name:to@ken@example.org:8443/lab/board.git/", "https://example.org:8443/lab/board"),
        ("https://example.org/lab/board?token=1", "https://example.org/lab/board"),
        *((local, "") for local in ("/home/a/board", "../board", "file:///board", "C:/board", "javascript:x")),
    ],
)
def test_a_remote_becomes_a_web_address_without_its_secrets(remote, address):
    assert web_address(remote) == address


def test_the_site_takes_the_workspaces_git_remote_and_links_its_committed_files(tmp_path):
    space = Space(tmp_path / "board", {"runs/a b/r.json": results("a/b", {"piqa": 0.5})}).build()
    assert "This site names no repository" in page_of(space)
    git(tmp_path, "init")
    git(tmp_path, "remote", "add", "origin", "https://example.org/another/project")
    assert "This site names no repository" in page_of(space)  # the workspace is only a folder of that one

    git(space.root, "init")
    git(space.root, "remote", "add", "origin", "https://me:hunter2@example.org/lab/board.git")
    git(space.root, "add", "raw")
    git(space.root, "commit", "-m", "a")
    page = page_of(space.write({"runs/new.json": results("a/b", {"hellaswag": 0.5})}).build())
    assert commands_of(page)[0] == "git clone https://example.org/lab/board && cd board"
    assert "hunter2" not in page and "names no repository" not in page and "does not install floorboard" in page
    [model] = space.root.glob("site/models/*")
    links = set(re.findall(r'href="(https://example.org/lab/board/blob[^"]*)"', model.read_text(encoding="utf-8")))
    assert links == {"https://example.org/lab/board/blob/HEAD/raw/runs/a%20b/r.json"}


def test_the_install_line_has_the_extras_that_the_boards_tasks_need(tmp_path):
    space = Space(tmp_path).build()
    line = "pip install --requirement .github/floorboard-source.txt 'lm-eval[hf,ifeval,math]'"
    assert line in commands_of(page_of(space)) and line in (REPO / "docs/submitting.md").read_text(encoding="utf-8")
    assert "'lm-eval[hf]'" in space.run("command", "a/b").stderr
    assert "'lm-eval[hf,ifeval,math]'" in space.run("command", "a/b", "--board", "oll-v2").stderr


@pytest.mark.harness
def test_what_the_page_installs_loads_every_boards_tasks(tmp_path):
    page, clone = page_of(Space(tmp_path / "board").build()), tmp_path / "clone"
    git(tmp_path, "clone", REPO, clone)
    environment, install = commands_of(page)[:2]
    targets = json.loads(re.search(r'id="targets">(.*?)</script>', page)[1])
    commands = [shlex.split(command) for target in targets for command in target["commands"]]
    tasks = [words[words.index("--tasks") + 1] for words in commands]
    (clone / "load.py").write_text(LOAD)
    steps = [
        environment.replace("python3", shlex.quote(sys.executable)),
        "pip install --quiet torch==2.13.0",  # as in the Makefile, so that pip need not choose a build of several GB
        f"{install} > /dev/null",
        "floorboard --version > /dev/null",
        shlex.join(["python", "load.py", *tasks]),
    ]
    done = subprocess.run(["bash", "-c", " && ".join(steps)], cwd=clone, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-3000:]
    assert [target["board"] for target in targets] == ["non-transformer", "all", "oll-v1", "oll-v2"]
    assert {"piqa", "ifeval", "minerva_math_algebra", "truthfulqa_mc2", "leaderboard_ifeval"} <= set(
        done.stdout.split()
    )
