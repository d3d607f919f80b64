"""What git and other programs on this machine can tell us."""

import re
import subprocess
from pathlib import Path

_REMOTE = re.compile(
    r"(?P<scheme>https?)://(?:[^/]*@)?(?P<site>[\w.-]+(?::\d+)?)/(?P<path>.+)"
    r"|(?:ssh://(?:[^/]*@)?|[\w.-]+@)(?P<host>[\w.-]+)(?::\d+/|[:/])(?P<folder>.+)",
    re.IGNORECASE,
)


def output_of(*command: str) -> str | None:
    """None if it can't be run, or fails."""
    try:
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=True, timeout=60)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.strip()


def web_address(remote: str) -> str:
    """A git remote as a browser's address, without any name or token in it. It is empty for a local path."""
    if not (found := _REMOTE.fullmatch(re.split(r"[?#]", remote.strip())[0].rstrip("/").removesuffix(".git"))):
        return ""
    return f"{found['scheme'] or 'https'}://{found['site'] or found['host']}/{found['path'] or found['folder']}"


def origin_of(folder: Path) -> str:
    return web_address(output_of("git", "-C", str(folder), "remote", "get-url", "origin") or "")
