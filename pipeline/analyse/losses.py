"""The files that should have given scores: whose each may be, and whether it is known to be an old one."""

import datetime as dt
import re
from collections import defaultdict
from functools import cached_property

from pipeline.analyse.marts import Marts
from pipeline.analyse.table import Record
from pipeline.read.lm_eval import paths

_ANY_TIME_ZONE = dt.timedelta(days=1)  # a file's name has local time, and its content UTC
_AGAIN = re.compile(r"(re-?run|re-?try|again|attempt|try|job|shard|part|day|nightly)?[\W\d_]*", re.IGNORECASE)


class Losses:
    def __init__(self, marts: Marts) -> None:
        self.marts, self.rows = marts, marts.records("from fct_lost_score")
        self._owners: dict[tuple[object, ...], set[str]] = {}

    def of(self, entry: Record) -> list[Record]:
        """The entry's losses. One that was given by its path owns every loss under that path."""
        files = entry.get("files")
        return [
            loss
            for loss in self.rows
            if (files and loss["source_file"] in files and loss["run_id"] is None)
            or ((not files or loss["run_id"]) and entry["entry_id"] in self._owners_of(loss))
        ]

    def ownerless_since(self, score: Record) -> list[Record]:
        """The losses that name no task or model and lie beside the score, as where each commit has a folder."""
        nameless = (loss for loss in self.rows if loss["task"] is None and loss["models"] is None)
        return [
            loss
            for loss in nameless
            if _lies_beside(loss["source_file"], score["source_file"])
            and not self._owners_of(loss)
            and not self._is_of_another_model(loss["source_file"], score)
            and not self._is_older(loss, score)
        ]

    def at(self, entry: Record, wanted: Record, score: Record | None) -> list[Record]:
        """Those that may be an attempt at the benchmark of `wanted`, and are not known to be older than `score`."""
        tasks = {None, wanted["benchmark"], wanted["asked_as"], *(wanted["tasks"] or ())}
        own = [loss for loss in self.of(entry) if loss["task"] in tasks]
        if score is None:
            return own
        own = [loss for loss in own if not self._is_older(loss, score)]
        return own + self._later_logs(entry, score)

    def _is_of_another_model(self, name: str, score: Record) -> bool:
        """True if its path has a step or is in a harness's model folder, or if folders are named after models."""
        if paths.checkpoint_in(name) or "__" in name.rpartition("/")[0].rpartition("/")[2]:
            return True
        models = {_plain(run["model"].rpartition("/")[2]) for run in self._runs if run["run_id"] == score["run_id"]}
        return not models.isdisjoint(map(_plain, score["source_file"].split("/")[:-1]))

    def _is_older(self, loss: Record, score: Record) -> bool:
        name, used = loss["source_file"], score["source_file"]
        if name == used:
            if score["run_id"] is None:  # a log that is compared for want of its results
                return True
            return any(run["run_id"] == loss["run_id"] and run["run_no"] < score["run_no"] for run in self._runs)
        if loss["date"] and score["date"]:
            return bool(loss["date"] < score["date"])
        lost_at, used_at = loss["local_time"] or paths.time_in_name(name), paths.time_in_name(used)
        if not lost_at and not used_at:
            lost_at, used_at = _time_in_folders(name), _time_in_folders(used)
        if lost_at and used_at:
            return (lost_at + _ANY_TIME_ZONE if lost_at.time() == dt.time() else lost_at) < used_at
        lost_at = lost_at or _time_in_folders(name)
        return bool(lost_at and score["date"] and lost_at + 2 * _ANY_TIME_ZONE < score["date"])

    def _later_logs(self, entry: Record, score: Record) -> list[Record]:
        """A job that dies leaves a log with no table, named as the last one's was: slurm-8.out after slurm-7.out."""
        is_logged = score["source_kind"] == "console"  # where a results file has the score, only an empty log is a sign
        logs = [score["source_file"]] if is_logged else self._logs.get(entry["entry_id"], [])
        last = {_pattern(name): _numbers(name) for name in sorted(logs, key=_numbers)}
        later = [
            {"source_file": name, "run_id": None, "task": None, "models": None, "has_other_scores": False}
            for pattern, numbers in last.items()
            for name, code in self._scoreless_by_pattern.get(pattern, ())
            if _numbers(name) > numbers and (is_logged or code == "empty_file")
        ]
        return [loss for loss in later if entry["entry_id"] in self._owners_of(loss)]

    @cached_property
    def _logs(self) -> dict[str, list[str]]:
        query = "select entry_id, list(source_file) as names from dim_run where kind = 'console' group by entry_id"
        return {row["entry_id"]: row["names"] for row in self.marts.records(query)}

    @cached_property
    def _scoreless_by_pattern(self) -> dict[str, list[tuple[str, str]]]:
        found = defaultdict(list)
        for note in self.marts.records("from mart_problem where code in ('not_results', 'empty_file')"):
            found[_pattern(note["source_file"])].append((note["source_file"], note["code"]))
        return found

    @cached_property
    def _runs(self) -> list[Record]:
        return self.marts.records("select run_id, run_no, entry_id, model, checkpoint, source_file from dim_run")

    @cached_property
    def _runs_by_folder(self) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for run in self._runs:
            for folder in _folders(run["source_file"]):
                found[folder].append(run)
        return found

    def _owners_of(self, loss: Record) -> set[str]:
        if (key := (loss["source_file"], loss["run_id"], str(loss["models"]))) not in self._owners:
            self._owners[key] = {run["entry_id"] for run in self._neighbours(loss)}
        return self._owners[key]

    def _neighbours(self, loss: Record) -> list[Record]:
        """The runs that a file may be a rerun of: those of the model that it names, and else those nearest to it."""
        name, models = loss["source_file"], loss["models"]
        if loss["run_id"]:
            return [run for run in self._runs if run["run_id"] == loss["run_id"]]
        step, own_folder = paths.checkpoint_in(name), name.rpartition("/")[0].rpartition("/")[2]

        def may_be(run: Record) -> bool:
            if step and run["checkpoint"] and step not in run["checkpoint"]:
                return False
            if models is None and "__" in own_folder:  # the harness's own folder for one model
                return f"/{own_folder}/" in f"/{run['source_file']}" or _plain(own_folder) == _plain(run["model"])
            return models is None or run["model"] in models

        for folder in _folders(name):
            runs = list(filter(may_be, self._runs_by_folder.get(folder, ())))
            if runs and (not folder or _label(folder.rpartition("/")[2]) or models):
                return _alike(runs, name, folder, is_named=bool(models) or "__" in own_folder)
        return []


def _alike(runs: list[Record], name: str, folder: str, is_named: bool) -> list[Record]:
    """Of several entries' runs in a folder, those whose names or paths are like the file's."""

    def label_of(path: str) -> str:
        return next(filter(None, map(_label, path[len(folder) :].strip("/").split("/"))), "")

    if len({run["entry_id"] for run in runs}) == 1 or not (label := label_of(name)):
        return runs
    alike = [
        run
        for run in runs
        for other in filter(None, (label_of(run["source_file"]), _plain(run["model"].rpartition("/")[2])))
        if label in other or other in label
    ]
    same = [run for run in runs if label_of(run["source_file"]) == label]
    has_own_folder = label != _label(name.rpartition("/")[2])
    return same or alike or ([] if has_own_folder and not is_named else runs)


def _lies_beside(name: str, other: str) -> bool:
    """Whether one name at most sets its folder apart from the other's, not counting times."""
    own, others = ({_label(part) for part in path.split("/")[:-1]} for path in (name, other))
    return len(own - others - {""}) <= 1


def _label(part: str) -> str:
    """What a folder's or a file's name says, without its time and such words as `results` and `rerun`."""
    telling = paths.telling_part(part, set())
    return "" if _AGAIN.fullmatch(telling) else _plain(telling)


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _folders(name: str) -> list[str]:
    """From the nearest to the top, which is ''."""
    parts = name.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]


def _time_in_folders(name: str) -> dt.datetime | None:
    return next(filter(None, map(paths.time_in_name, _folders(name))), None)


def _pattern(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _numbers(name: str) -> list[int]:
    return [int(digits[:30]) for digits in re.findall(r"\d+", name)]
