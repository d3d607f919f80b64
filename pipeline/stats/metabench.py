"""Reconstructs full benchmark scores from metabench responses.

The method is ridge regression on a model's responses, on bumps over its accuracies, and on its similarity to
the mean responses of groups of calibration models. A calibration holds those means and the fitted weights,
never one model's responses.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from pipeline.core.errors import FloorboardError
from pipeline.stats import irt
from pipeline.stats.fair import Floats

BENCHMARKS = ("arc", "gsm8k", "hellaswag", "mmlu", "truthfulqa", "winogrande")
GROUP_SIZE = 5
FORMAT = 1
_PENALTY = 0.03
_KNOTS = np.linspace(0, 1, 11)

Responses = dict[str, Floats]  # for each benchmark, rows of 0 and 1 over its items


def group_counts(responses: Responses) -> Responses:
    """Puts similar models in groups of GROUP_SIZE, and counts each group's right answers."""
    scaled = np.hstack([rows / np.sqrt(rows.shape[1]) for rows in responses.values()])
    lengths = (scaled**2).sum(axis=1)
    distances = np.round(lengths[:, None] + lengths - 2 * scaled @ scaled.T, 9)
    is_free, groups = np.ones(len(scaled), dtype=bool), []
    for model in np.argsort(-distances.mean(axis=1), kind="stable"):
        if is_free[model] and is_free.sum() >= GROUP_SIZE:
            group = np.argsort(np.where(is_free, distances[model], np.inf), kind="stable")[:GROUP_SIZE]
            is_free[group] = False
            if distances[model, group].max() > 1e-9:  # the mean of identical models is their responses
                groups.append(group)
    return {benchmark: rows[np.array(groups)].sum(axis=1) for benchmark, rows in responses.items()}


def _similarities(responses: Responses, centres: Responses) -> Responses:
    """For each benchmark as the target, a kernel that weighs its own items most."""
    distances = {}
    for benchmark, rows in responses.items():
        centre = centres[benchmark]
        squares = (rows**2).sum(axis=1)[:, None] + (centre**2).sum(axis=1) - 2 * rows @ centre.T
        distances[benchmark] = squares / rows.shape[1]
    overall = sum(distances.values()) / len(distances)
    return {benchmark: np.exp(-2 * (0.7 * own + 0.3 * overall)) for benchmark, own in distances.items()}


def _features(responses: Responses, similarity: Floats, target: str) -> Floats:
    parts = [similarity]
    for benchmark, rows in responses.items():
        bump_weight, item_weight = (0.3, 0.15) if benchmark == target else (0.1, 0.075)
        parts.append(bump_weight * np.exp(-((rows.mean(axis=1, keepdims=True) - _KNOTS) ** 2) / 0.03))
        parts.append(item_weight * rows / np.sqrt(rows.shape[1]))
    return np.hstack([*parts, np.ones((len(similarity), 1))])


def _centres(counts: Responses, benchmarks: Sequence[str]) -> Responses:
    return {benchmark: counts[benchmark] / GROUP_SIZE for benchmark in benchmarks}


def fit_weights(responses: Responses, counts: Responses, scores: dict[str, Floats]) -> Responses:
    centres = _centres(counts, list(responses))
    among_centres = _similarities(centres, centres)
    weights: Responses = {}
    for target, similarity in _similarities(responses, centres).items():
        features, n_centres = _features(responses, similarity, target), similarity.shape[1]
        penalty = np.eye(features.shape[1])
        penalty[:n_centres, :n_centres] = among_centres[target] + 1e-4 * np.eye(n_centres)
        penalty[-1, -1] = 1e-6
        solved = np.linalg.solve(features.T @ features + _PENALTY * penalty, features.T @ scores[target])
        weights[target] = solved.astype(np.float64)
    return weights


def predict(responses: Responses, counts: Responses, weights: Responses) -> dict[str, Floats]:
    similarities = _similarities(responses, _centres(counts, list(responses)))
    predicted = {
        target: np.clip(_features(responses, similarity, target) @ weights[target], 0, 100)
        for target, similarity in similarities.items()
    }
    if len(predicted) == len(BENCHMARKS):
        predicted["mean"] = np.mean(list(predicted.values()), axis=0)
    return predicted


def margins(predicted: Floats, errors: Floats) -> Floats:
    """Errors vary with the level of the score, so each quarter of the range has its own 95% margin."""
    order = np.argsort(predicted, kind="stable")
    quarters = np.array_split(order, 4 if len(order) >= 200 else 1)
    return np.array([[np.median(predicted[q]), np.quantile(np.abs(errors[q]), 0.95)] for q in quarters]).T


def margin_at(predicted: Floats, table: Floats) -> Floats:
    return np.asarray(np.interp(predicted, table[0], table[1]))


def subsets(benchmarks: Sequence[str]) -> list[tuple[str, ...]]:
    """The sets that get a fit, fullest first: all, all but GSM8K (which permuted runs lack), and each alone."""
    found = [tuple(benchmarks), tuple(name for name in benchmarks if name != "gsm8k")]
    return list(dict.fromkeys(filter(None, [*found, *((name,) for name in benchmarks)])))


class Estimate(NamedTuple):
    score: float
    low: float
    high: float


class Calibration:
    """Named arrays in one .npz file, such as `secondary/arc/items` and `secondary/arc+mmlu/arc/weights`."""

    def __init__(self, path: Path) -> None:
        try:
            with np.load(path, allow_pickle=False) as file:
                self.arrays: dict[str, Any] = dict(file)
            if self.arrays["format"] != FORMAT:
                raise ValueError("another format")
            self.name = str(self.arrays["name"])
        except (OSError, ValueError, KeyError, EOFError, TypeError, BadZipFile) as error:
            raise FloorboardError(f"{path} is not a calibration ({error}). Remove it, or calibrate again.") from None

    def items(self, variant: str, benchmark: str) -> list[str] | None:
        items = self.arrays.get(f"{variant}/{benchmark}/items")
        return None if items is None else list(map(str, items))

    def ability(self, variant: str, benchmark: str, responses: Floats) -> float:
        slopes, intercepts = self.arrays[f"{variant}/{benchmark}/irt"]
        return float(irt.abilities(responses, slopes, intercepts)[0])

    def reconstruct(self, variant: str, responses: Responses) -> dict[str, Estimate]:
        """One model's estimates, each from the fullest fitted set of benchmarks that it has."""
        calibrated = [name for name in BENCHMARKS if self.items(variant, name)]
        counts = {name: self.arrays[f"{variant}/{name}/counts"] for name in calibrated}
        estimates: dict[str, Estimate] = {}
        for subset in subsets(calibrated):
            if set(subset) <= responses.keys() and not set(subset) <= estimates.keys():
                prefix = f"{variant}/{'+'.join(subset)}"
                weights = {name: self.arrays[f"{prefix}/{name}/weights"] for name in subset}
                for name, score in predict({name: responses[name] for name in subset}, counts, weights).items():
                    value = float(score[0])
                    margin = float(margin_at(score, self.arrays[f"{prefix}/{name}/margins"])[0])
                    estimates.setdefault(name, Estimate(value, max(value - margin, 0), min(value + margin, 100)))
        return estimates
