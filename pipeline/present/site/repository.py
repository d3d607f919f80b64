"""Where the board is kept: Submit, "Report an error" and the links to source files all lead there."""

from typing import NamedTuple
from urllib.parse import quote

from pipeline.analyse.marts import Marts
from pipeline.core.errors import FloorboardError
from pipeline.core.programs import origin_of, output_of, web_address
from pipeline.present.records import web_link


class Repository(NamedTuple):
    url: str | None
    committed: frozenset[str] = frozenset()  # its files under raw/
    names_floorboard: bool = True  # whether it says where pip can get floorboard

    def link_to(self, source_file: str) -> str | None:
        return f"{self.url}/blob/HEAD/raw/{quote(source_file)}" if source_file in self.committed else None


def find_repository(marts: Marts, given: str | None) -> Repository:
    """The git remote counts only for a workspace that is a whole clone. Another project's can't take submissions."""
    if given and not web_link(web_address(given)):
        raise FloorboardError(f"--repository is {given}, expected an address such as https://github.com/lab/board.")
    [setting] = marts.values("select value from dim_setting where name = 'repository'")
    url, workspace = web_link(web_address(setting or given or "")), marts.workspace
    if not workspace or workspace.paths or not (workspace.root / ".git").exists():
        return Repository(url)
    url = url or web_link(origin_of(workspace.root))
    files = url and output_of("git", "-C", str(workspace.raw), "ls-tree", "-r", "-z", "--name-only", "HEAD")
    return Repository(url, frozenset((files or "").split("\0")), workspace.has_source())
