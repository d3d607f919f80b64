"""The rules by which what people type is matched to files."""

from fnmatch import fnmatchcase


def is_excluded(path: str, glob: str) -> bool:
    """Whether a glob names the file, a folder above it, or its bare name. Both start at the same folder."""
    glob = glob.replace("\\", "/").removeprefix("./").removesuffix("/")
    return fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*") or fnmatchcase(path.rpartition("/")[2], glob)
