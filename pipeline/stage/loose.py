"""The files that a command reads: those of a workspace, or else those at the paths that it is given."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pipeline.core import text, values
from pipeline.core.errors import NotFoundError
from pipeline.core.names import (
    HELM_FILES,
    HELM_REQUESTS,
    address_of,
    is_archive,
    is_excluded,
    is_table,
    is_there,
    settings_name,
)
from pipeline.core.output import MANIFEST, listed
from pipeline.core.workspace import ADDRESSES, Workspace
from pipeline.stage.scan import RawFile, scan, scan_workspace, set_aside


def files_of(workspace: Workspace) -> list[RawFile]:
    """An archive is still one file here, and nothing has been fetched."""
    for path in workspace.paths:
        if not is_there(path):
            raise NotFoundError(f"{path} does not exist.")
    if workspace.has_root:
        workspace.require_raw()
    return _without_ours(loose_files(workspace.paths)) if workspace.paths else stored_files(workspace)


def stored_files(workspace: Workspace) -> list[RawFile]:
    """Those of raw/, and those at the addresses that it lists."""
    files = scan_workspace(workspace.raw)
    for listing in [file for file in files if file.name == ADDRESSES and not file.fault]:
        files.remove(listing)
        lines = (values.tidy(line).strip("\"'") for line in text.split_lines(text.text_at(listing.path)))
        for number, line in enumerate(lines, 1):
            if address := address_of(line):
                found = _listed(address, path := os.path.abspath(address), address.replace("://", "/"))
                files += [as_named(file) if file.path == path else file for file in found]
            elif line and not line.startswith("#"):
                message = f"line {number}: expected an address such as s3://bucket/runs."
                files.append(set_aside(listing.path, listing.name, "error", "bad_value", message))
    by_name = {file.name: file for file in files} | {file.name: file for file in files if file.is_named}
    return list(by_name.values())  # as one address may lie below another


def _listed(address: str, path: str, name: str) -> list[RawFile]:
    from pipeline.stage.remote import list_address

    return list_address(address, path, name)


def _without_ours(files: list[RawFile]) -> list[RawFile]:
    """Marts or a site may have been written among the results."""
    folders = [Path(file.path).parent for file in files if file.path.endswith(MANIFEST)]
    ours = {str(folder / name) for folder in folders for name in (MANIFEST, *(listed(folder) or ()))}
    return [file for file in files if file.path not in ours]


def _is_folder(path: Path) -> bool:
    return path.is_dir() or is_archive(path.name) or not path.exists()  # the last is an address


def folder_names(paths: Sequence[Path], files: list[RawFile]) -> list[str]:
    """How the files' names start, for each folder that was given."""
    tops = {os.path.abspath(path if _is_folder(path) else path.parent) for path in paths}
    tops |= {os.path.dirname(file.path) for file in files if file.is_named}
    names = set()
    for file in files if tops else ():  # a shell's * may give thousands of tops, so a file looks up its own folders
        folder = file.path
        while folder := folder.rpartition(os.sep)[0]:
            if folder in tops:
                names.add(file.name.removesuffix(file.path[len(folder) :].replace(os.sep, "/")))
    return sorted(names)


def loose_files(paths: Sequence[Path]) -> list[RawFile]:
    """The files, each named from the folder that was given, as that folder may be all that names a model."""
    addresses = {Path(os.path.abspath(path)): address_of(path) for path in paths}
    absolute = [path for path in addresses if not any(parent in addresses for parent in path.parents)]
    of_helm = (*HELM_FILES, HELM_REQUESTS)
    beside = [path.with_name("submission.toml") for path in absolute if not _is_folder(path)]
    beside += [path.with_name(name) for path in absolute if path.name in HELM_FILES for name in of_helm]
    beside += [path.with_name(settings_name(path.name)) for path in absolute if is_table(path.name)]
    absolute += [path for path in dict.fromkeys(beside) if path.is_file() and path not in absolute]
    folders = {path: path if _is_folder(path) else path.parent for path in absolute}
    names = Counter(folder.name for folder in set(folders.values()))
    base = Path(os.path.commonpath(list(folders.values())))
    files: list[RawFile] = []
    for path, folder in folders.items():
        top = base.parent if names[folder.name] > 1 else folder.parent
        name = path.relative_to(top).as_posix().removeprefix(".") if path != top else ""
        files += _listed(address, str(path), name) if (address := addresses.get(path)) else scan(str(path), name)
    named = set(map(str, addresses))
    return [as_named(file) if file.path in named else file for file in files]


def as_named(file: RawFile) -> RawFile:
    """A table is read more readily if it was named, so its stamp says so."""
    return file._replace(is_named=True, stamp=f"{file.stamp}+named")


def without(files: list[RawFile], globs: Sequence[str]) -> tuple[list[RawFile], list[str]]:
    """Sets aside the files that a glob matches, from any folder down. Also returns the globs that match nothing."""
    if not globs:
        return files, []
    used, kept = set(), []
    for file in files:
        parts = file.name.split("/")
        paths = ["/".join(parts[start:]) for start in range(len(parts))]
        hits = {
            glob
            for glob in globs
            if any(is_excluded(path, glob) for path in paths) or is_excluded(file.path, os.path.abspath(glob))
        }
        used |= hits
        kept.append(set_aside(file.path, file.name, "info", "excluded", "is excluded.") if hits else file)
    return kept, [glob for glob in globs if glob not in used]
