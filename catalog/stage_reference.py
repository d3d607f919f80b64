"""Stages the packaged reference tables into the folder reference/ beside this script."""

from pathlib import Path

from pipeline.core.resources import STAGED_REFERENCE
from pipeline.core.workspace import Workspace
from pipeline.stage import packaged
from pipeline.stage.inputs import Inputs
from pipeline.stage.reference import load_reference


def stage_into(folder: Path) -> None:
    files = Inputs(Workspace(folder), files=[]).reference
    frames = load_reference(files)
    for path in folder.glob("*.parquet"):
        path.unlink()
    for table, frame in frames.items():
        frame.write_parquet(folder / f"{table}.parquet", compression="snappy")
    (folder / packaged.KEY).write_text(f"{packaged.key_of(files)}\n", encoding="utf-8")


if __name__ == "__main__":
    stage_into(STAGED_REFERENCE)
