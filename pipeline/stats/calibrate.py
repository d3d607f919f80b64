"""Fits a metabench calibration from item responses and full scores, and cross-validates it."""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl

from pipeline.core.errors import FloorboardError
from pipeline.stats import irt, metabench
from pipeline.stats.fair import Floats
from pipeline.stats.metabench import Responses

_MIN_MODELS = 50


def answers(responses: pl.DataFrame, variant: str, benchmark: str) -> pl.DataFrame:
    """One row per model that answered every item, and a column per item."""
    rows = responses.filter(variant=variant, benchmark=benchmark)
    wide = rows.pivot("item", index="model", values="correct", aggregate_function="first")
    return wide.select("model", *sorted(wide.columns[1:])).drop_nulls().sort("model")


def _matrix(wide: pl.DataFrame, models: pl.Series) -> Floats:
    return np.asarray(wide.filter(pl.col("model").is_in(models.implode())).drop("model").to_numpy(), dtype=float)


def _rows_of(arrays: dict[str, Floats], rows: Any) -> dict[str, Floats]:
    return {name: array[rows] for name, array in arrays.items()}


def _cross_validate(
    responses: Responses, scores: dict[str, Floats], folds: Any, subsets: list[tuple[str, ...]]
) -> dict[tuple[str, ...], dict[str, Floats]]:
    held_out: dict[tuple[str, ...], dict[str, Floats]] = {subset: {} for subset in subsets}
    for fold in np.unique(folds):
        train, test = folds != fold, folds == fold
        counts = metabench.group_counts(_rows_of(responses, train))
        for subset in subsets:
            chosen = {name: responses[name] for name in subset}
            weights = metabench.fit_weights(_rows_of(chosen, train), counts, _rows_of(scores, train))
            for name, predicted in metabench.predict(_rows_of(chosen, test), counts, weights).items():
                held_out[subset].setdefault(name, np.zeros(len(folds)))[test] = predicted
    return held_out


def _report(predicted: dict[str, Floats], scores: dict[str, Floats], folds: Any) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for name, estimate in predicted.items():
        errors, is_covered = estimate - scores[name], np.zeros(len(folds), dtype=bool)
        for fold in np.unique(folds):  # a fold's margins come from the other folds' errors
            table = metabench.margins(estimate[folds != fold], errors[folds != fold])
            is_covered[folds == fold] = (np.abs(errors) <= metabench.margin_at(estimate, table))[folds == fold]
        rmse = float(np.sqrt(np.mean(errors**2)))
        rows.append({"benchmark": name, "rmse": rmse, "coverage": 100 * is_covered.mean()})
    sources = [row for row in rows if row["benchmark"] != "mean"]
    average = {key: float(np.mean([row[key] for row in sources])) for key in ("rmse", "coverage")}
    return [*rows, {"benchmark": "average", **average}]


def calibrate(
    responses: pl.DataFrame, full: pl.DataFrame, data: str, say: Callable[[str], None]
) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """The calibration's arrays, and its cross-validated errors. `data` is a short hash of the inputs."""
    arrays: dict[str, Any] = {"format": metabench.FORMAT, "name": f"metabench-ridge-{data}"}
    report = []
    for variant in sorted(set(responses["variant"])):
        present = set(responses.filter(variant=variant)["benchmark"])
        wide = {name: answers(responses, variant, name) for name in metabench.BENCHMARKS if name in present}
        complete = full.drop_nulls(list(wide))
        for name, rows in wide.items():
            complete = complete.join(rows, on="model", how="semi", maintain_order="left")
            scored = full.drop_nulls(name).join(rows, on="model", how="semi", maintain_order="left")
            if len(complete) < _MIN_MODELS:
                raise FloorboardError(
                    f"only {len(complete)} models have every {variant} item and score; {_MIN_MODELS} are needed."
                )
            arrays[f"{variant}/{name}/items"] = np.array(rows.columns[1:])
            arrays[f"{variant}/{name}/irt"] = np.array(
                irt.fit_items(_matrix(rows, scored["model"]), scored[name].to_numpy())
            )
        say(f"{variant}: fitting {len(wide)} benchmarks on {len(complete):,} models")
        matrices = {name: _matrix(rows, complete["model"]) for name, rows in wide.items()}
        scores = {name: complete[name].to_numpy() for name in wide}
        scores["mean"] = np.mean(list(scores.values()), axis=0)
        subsets = metabench.subsets(list(wide))
        foldings: dict[str, Any] = {"fold": np.random.default_rng(0).permutation(len(complete)) % 10}
        for name in ("fold", "fold_by_owner"):
            if name in full.columns and complete[name].n_unique() > 2:
                foldings[name] = complete[name].to_numpy()
        held_out = {
            name: _cross_validate(matrices, scores, folds, subsets if name == "fold" else subsets[:1])
            for name, folds in foldings.items()
        }
        for name, folds in foldings.items():
            heading = {"variant": variant, "folds": name, "n_models": len(complete)}
            report += [heading | row for row in _report(held_out[name][subsets[0]], scores, folds)]
        counts = metabench.group_counts(matrices)
        arrays |= {f"{variant}/{name}/counts": values.astype(np.uint8) for name, values in counts.items()}
        for subset in subsets:
            prefix = f"{variant}/{'+'.join(subset)}"
            weights = metabench.fit_weights({name: matrices[name] for name in subset}, counts, scores)
            arrays |= {f"{prefix}/{name}/weights": values for name, values in weights.items()}
            for name, predicted in held_out["fold"][subset].items():
                arrays[f"{prefix}/{name}/margins"] = metabench.margins(predicted, predicted - scores[name])
    return arrays, report
