"""A run's tree of groups and tasks."""

from collections.abc import Iterable

from pipeline.read.limits import MAX_GROUP_DEPTH, MAX_VALUES, too_large
from pipeline.schema.staged import Metric


def depth_of(alias: str) -> int:
    """The harness indents a member's alias with one space a level, then a dash."""
    stripped = alias.lstrip(" ")
    return max(1, len(alias) - len(stripped)) if stripped.startswith("- ") else 0


def members_by_indent(tasks: Iterable[tuple[str, int]]) -> dict[str, list[str]]:
    members: dict[str, list[str]] = {}
    above: list[tuple[str, int]] = []
    for task, depth in tasks:
        while above and above[-1][1] >= depth:
            above.pop()
        if above:
            members.setdefault(above[-1][0], []).append(task)
        above.append((task, depth))
    return members


def place_in_groups(metrics: list[Metric], members: dict[str, list[str]], is_stated: bool) -> None:
    """Gives members their parents, and groups their shots and sizes, which only the leaves record truly.

    A tree read from indents can mislead, so it gives neither member counts nor sizes.
    """
    parents = {member: group for group, names in members.items() for member in names if member != group}
    roots = {group: _root(group, parents) for group in members}
    by_task = {metric.task: metric for metric in metrics}
    n_memberships = 0
    for metric in metrics:
        if parent := parents.get(metric.task):
            metric.parent, metric.root = parent, roots[parent]
        if metric.task not in members:
            continue
        leaves = [by_task[name] for name in _leaves(metric.task, members) if name in by_task]
        if (n_memberships := n_memberships + len(leaves)) > MAX_GROUP_DEPTH * MAX_VALUES:
            raise too_large(f"{MAX_GROUP_DEPTH * MAX_VALUES:,} members of groups")
        shots = {leaf.n_shot_used for leaf in leaves} - {None}
        if shots:
            metric.n_shot_used = shots.pop() if len(shots) == 1 else None
        metric.n_leaves = len(leaves)
        if is_stated:
            metric.n_members = len(members[metric.task])
            scored, available = [leaf.n_samples or 0 for leaf in leaves], [leaf.n_available or 0 for leaf in leaves]
            if leaves and all(scored) and all(available):
                metric.n_samples, metric.n_available = (min(sum(sizes), 2**53) for sizes in (scored, available))


def _root(group: str, parents: dict[str, str]) -> str:
    above = [group]
    while above[-1] in parents and parents[above[-1]] not in above:  # a file's groups may form a loop
        above.append(parents[above[-1]])
        if len(above) > MAX_GROUP_DEPTH:
            raise too_large(f"{MAX_GROUP_DEPTH} levels of groups")
    return above[-1]


def _leaves(group: str, members: dict[str, list[str]]) -> list[str]:
    leaves: list[str] = []
    waiting, seen = [group], {group}
    while waiting:
        for name in members[waiting.pop()]:
            if name not in seen:
                seen.add(name)
                (waiting if name in members else leaves).append(name)
    return leaves
