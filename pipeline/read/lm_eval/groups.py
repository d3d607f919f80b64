"""A run's tree of groups and tasks."""

from collections.abc import Iterable, Mapping, Sequence

from pipeline.read.limits import MAX_GROUP_DEPTH, MAX_VALUES, check_limit

Members = dict[str, list[str]]


def depth_of(alias: str) -> int:
    """The harness indents a member's alias with one space a level, then a dash."""
    stripped = alias.lstrip(" ")
    return max(1, len(alias) - len(stripped)) if stripped.startswith("- ") else 0


def members_by_indent(aliases: Iterable[tuple[str, str]]) -> Members:
    members: Members = {}
    above: list[tuple[str, int]] = []
    for task, alias in aliases:
        depth = depth_of(alias)
        while above and above[-1][1] >= depth:
            above.pop()
        if above:
            members.setdefault(above[-1][0], []).append(task)
        above.append((task, depth))
    return members


def tree_of(members: Members) -> tuple[dict[str, str], dict[str | None, str], Mapping[str, Sequence[str | None]]]:
    """Each member's group, each group's topmost group, and the tasks below each group: [None] if there are none."""
    parents = {member: group for group, names in members.items() for member in names if member != group}
    leaves: dict[str, Sequence[str | None]] = {}
    n_steps = 0
    for group in members:
        waiting, seen = [group], {group}
        while waiting:
            below = members[waiting.pop()]
            n_steps += len(below)
            check_limit(n_steps, 2 * MAX_VALUES, "members of groups, at all levels")
            waiting += (members.keys() & below) - seen
            seen.update(below)
        leaves[group] = [name for name in seen if name not in members] or [None]
    return parents, {group: _root(group, parents) for group in members}, leaves


def _root(group: str, parents: dict[str, str]) -> str:
    above = [group]
    while above[-1] in parents and parents[above[-1]] not in above:  # a file's groups may form a loop
        above.append(parents[above[-1]])
        check_limit(len(above), MAX_GROUP_DEPTH, "levels of groups")
    return above[-1]
