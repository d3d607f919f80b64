"""The item responses and full scores from which a metabench calibration is fitted."""

import hashlib
from pathlib import Path

import polars as pl

from pipeline.core.errors import FloorboardError
from pipeline.stats import metabench


def _read(path: Path, required: set[str]) -> pl.DataFrame:
    try:
        with path.open("rb") as file:
            is_parquet = file.read(4) == b"PAR1"
        text = {"item": pl.String, "model": pl.String}
        frame = pl.read_parquet(path, glob=False) if is_parquet else pl.read_csv(path, schema_overrides=text)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise FloorboardError(f"{path} can't be read as Parquet or CSV: {str(error).splitlines()[0]}") from None
    if missing := sorted(required - set(frame.columns)):
        raise FloorboardError(f"{path} lacks the column {', '.join(missing)}. It needs {', '.join(sorted(required))}.")
    return frame


def read_calibration_data(responses_path: Path, scores_path: Path) -> tuple[pl.DataFrame, pl.DataFrame, str]:
    """The responses, the full scores, and a short hash of both."""
    responses = _read(responses_path, {"variant", "benchmark", "model", "item", "correct"})
    responses = responses.with_columns(pl.col("item").cast(pl.String), pl.col("correct").cast(pl.Float64, strict=False))
    if not responses["correct"].is_in([0.0, 1.0]).fill_null(False).all():
        raise FloorboardError(f"{responses_path}: `correct` must be 0 or 1 in every row.")
    benchmarks = set(responses["benchmark"]) & set(metabench.BENCHMARKS)
    if not benchmarks:
        raise FloorboardError(f"{responses_path}: `benchmark` must be among {', '.join(metabench.BENCHMARKS)}.")
    scores = _read(scores_path, {"model", *benchmarks}).unique("model", keep="first").sort("model")
    scores = scores.with_columns(pl.col(benchmarks).cast(pl.Float64, strict=False).fill_nan(None))
    if not 1 < (scores.select(pl.max_horizontal(benchmarks).max()).item() or 0) <= 100:
        raise FloorboardError(f"{scores_path}: the scores must be in percent.")
    return responses, scores, hashlib.sha256(responses_path.read_bytes() + scores_path.read_bytes()).hexdigest()[:8]
