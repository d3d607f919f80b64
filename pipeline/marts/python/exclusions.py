"""The step that finds the files which a submission's `exclude` sets aside, by the rule that `submit` also uses."""

from pipeline.core.names import is_excluded
from pipeline.marts.database import Database
from pipeline.schema.declare import Row


class Exclusion(Row):
    source_file: str
    submission_file: str


def find_exclusions(db: Database) -> None:
    below = db.rows('select source_file, submission_file, path_below, "exclude" from int_below where "exclude" <> []')
    db.store(
        "int_exclusion",
        Exclusion,
        [
            Exclusion(source_file, submission_file)
            for source_file, submission_file, path, globs in below
            if source_file != submission_file and any(is_excluded(path, glob) for glob in globs)
        ],
    )
