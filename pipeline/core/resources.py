"""The one place that finds packaged files, in a wheel or in a checkout, and counts the cores."""

import os
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
SQL = DATA / "sql"
REFERENCE = DATA / "raw" / "reference"
GITHUB_FILES = (
    ".github/ISSUE_TEMPLATE/submission.yml",
    ".github/workflows/check.yml",
    ".github/workflows/pages.yml",
)


def n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
