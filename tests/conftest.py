import functools
import gc
import os
import shutil
from pathlib import Path

import pytest
from helpers import REPO, Space
from hypothesis import HealthCheck, settings

from pipeline.core import resources
from pipeline.stage import batch, cache, workers

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 200)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
gc.set_threshold(200_000)  # as the command does


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share builds run on one core: those of a file, and all those of the site."""
    for item in items:
        folder = item.path.parent.name
        item.add_marker(pytest.mark.xdist_group(item.path.stem if folder == "tests" else folder))


@pytest.fixture(scope="session", autouse=True)
def shared_staging(tmp_path_factory):
    """Builds in this process hash the code once, and stage the packaged reference tables once."""
    home, read_ahead, stage_batch = tmp_path_factory.mktemp("reference"), workers._read_ahead, batch.stage_batch

    def is_packaged(own):
        return own.is_reference and all(file.path.startswith(str(resources.REFERENCE)) for file in own.files)

    def stage(own):
        if not is_packaged(own):
            return stage_batch(own)
        first = own._replace(folder=str(home))
        if not first.receipt.exists():
            stage_batch(read_ahead(first))
        return own.record([Path(shutil.copy(path, own.folder)) for path in first.outputs()])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cache, "code_version", functools.cache(cache.code_version))
        patch.setattr(workers, "_read_ahead", lambda own: own if is_packaged(own) else read_ahead(own))
        patch.setattr(batch, "stage_batch", stage)
        yield


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped")
    shutil.copytree(REPO / "raw", root / "raw")
    return Space(root).build()
