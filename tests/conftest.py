import gc
import os
import shutil
from unittest import mock

import pytest
from helpers import REPO, Space
from hypothesis import HealthCheck, settings

from pipeline.marts.database import Database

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
def shared_work():
    """Builds in this process work out a skipped step's columns once."""
    create, shapes = Database.create, {}

    def create_once(db, name, select, *parameters, **options):
        create(db, name, shapes.get(select, select), *parameters, **options)
        if select.endswith("with no data") and select not in shapes and not db.is_temporary:
            table = db.connection.table(name)
            nulls = (f'null::{kind} as "{column}"' for column, kind in zip(table.columns, table.types, strict=True))
            shapes[select] = f"select {', '.join(nulls)} with no data"

    with mock.patch.object(Database, "create", create_once):
        yield


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    root = tmp_path_factory.mktemp("shipped")
    shutil.copytree(REPO / "raw", root / "raw")
    return Space(root).build(commented=True)
