"""The one place that finds packaged files, in a wheel or in a checkout, and counts the cores."""

import json
import os
import re
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
DATA = PACKAGE / "_data" if (PACKAGE / "_data").is_dir() else PACKAGE.parent
SQL = DATA / "sql"
REFERENCE = DATA / "raw" / "reference"
CATALOG = DATA / "catalog" / "tasks.parquet"
TOOL_CATALOG = DATA / "catalog" / "tool_tasks.parquet"
STAGED_REFERENCE = DATA / "catalog" / "reference"
GITHUB_FILES = (
    ".github/ISSUE_TEMPLATE/submission.yml",
    ".github/workflows/check.yml",
    ".github/workflows/pages.yml",
)


def installed_from() -> str | None:
    """The web address that pip installed floorboard from. A folder on this machine is of no use to another."""
    from importlib import metadata

    try:
        origin = json.loads(metadata.distribution("floorboard").read_text("direct_url.json") or "{}")
    except (metadata.PackageNotFoundError, ValueError):
        return None
    address: str = origin.get("url", "")
    if not re.fullmatch(r"https://[^\s@?#]+", address):  # a login or a query may be a secret
        return None
    if checkout := origin.get("vcs_info"):
        address = f"{checkout['vcs']}+{address}@{checkout['commit_id']}"
    return f"{address}#subdirectory={origin['subdirectory']}" if origin.get("subdirectory") else address


def n_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
