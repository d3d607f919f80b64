"""The two-parameter logistic item response model: P(correct) = 1 / (1 + exp(-(a × ability + d)))."""

import numpy as np

from pipeline.stats.fair import Floats

_GRID = np.linspace(-5, 5, 201)
_ITERATIONS = 60


def _posterior(responses: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    logits = np.outer(slopes, _GRID) + intercepts[:, None]
    log_posterior = responses @ logits - np.logaddexp(0, logits).sum(axis=0) - _GRID**2 / 2
    weights = np.exp(log_posterior - log_posterior.max(axis=1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def abilities(responses: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    """Each row's posterior mean under a standard normal prior."""
    return _posterior(responses, slopes, intercepts) @ _GRID


def fit_items(responses: Floats, full_scores: Floats) -> tuple[Floats, Floats]:
    """Each item's slope and intercept, with abilities anchored to the ranks of the full scores.

    A few selected items can't tell which of their shared traits is the benchmark's own, but the full score can.
    """
    from statistics import NormalDist

    ordered = np.sort(full_scores)
    ranks = (np.searchsorted(ordered, full_scores) + np.searchsorted(ordered, full_scores, "right")) / 2
    ability = np.array([NormalDist().inv_cdf(share) for share in ranks / len(ranks)])
    design = np.stack([ability, np.ones_like(ability)], axis=1)
    parameters = np.zeros((responses.shape[1], 2))
    for _ in range(_ITERATIONS):  # Newton's method, with a weak prior for items that nearly all get right
        expected = 1 / (1 + np.exp(-np.clip(design @ parameters.T, -30, 30)))
        gradient = (responses - expected).T @ design - 0.1 * parameters
        curvature = np.tensordot(expected * (1 - expected), design[:, :, None] * design[:, None, :], (0, 0))
        step = np.linalg.solve(curvature + 0.1 * np.eye(2), gradient[:, :, None])[:, :, 0]
        parameters += np.clip(step, -1, 1)
        if np.abs(step).max() < 1e-8:
            break
    return parameters[:, 0], parameters[:, 1]
