"""A seed makes a repeat, and never a row, whether it is in the settings, the path or the name of the weights."""

import functools
import json
import re

from pipeline.core.grouping import group_by
from pipeline.core.naming import STEP
from pipeline.marts.factors.labels import SEED, TIME, Labels, is_models_folder, n_shared, without
from pipeline.marts.factors.offers import Factor, File
from pipeline.read.lm_eval.paths import SIZE

SEED_ARGUMENT = re.compile(r"(.*[._])?seed")


def seed_of(file: File) -> str | None:
    """All of a run's seeds. The harness's default is left out beside one that the owner chose."""
    given = [own.value for own in file.factors if "seed" in own.factor and SEED_ARGUMENT.fullmatch(own.factor)]
    return _joined(file.named_seed, *given, file.recorded_seed)


@functools.lru_cache(maxsize=1024)
def _joined(*given: str | None) -> str | None:
    seeds = dict.fromkeys(filter(None, given))
    return "/".join(seed for seed in seeds if "," not in seed or len(seeds) == 1 or seed != "0,1234,1234,1234") or None


def join_seeds(files: list[File], labels: Labels) -> None:
    """Takes the seeds out of the runs' labels, and gives one name to the weights that differ only in theirs."""
    runs = [file for file in files if file.run_id is not None]
    for file in runs:
        found = SEED.findall(file.name) + SEED.findall(file.source_file)
        named = [file.picked["seed"].value] if "seed" in file.picked else found
        file.named_seed = "/".join(dict.fromkeys(seed.lstrip("0") or "0" for seed in named)) or None
    seeded = [file for file in runs if seed_of(file)]
    if len(set(map(seed_of, seeded))) < 2:
        return
    labels.load(seeded)
    for file, label in _unseeded({file: "/".join(labels.of[file]) for file in seeded}).items():
        labels.of[file] = tuple(filter(None, label.split("/")))
    own = [f for f in seeded if f.picked["model"].source not in ("submission", "paths") and "seed" not in f.split_by]
    names = _unseeded({file: file.name for file in own if file.picked["model"].source != "folder"})
    taken = {file.name for file in runs if file not in names}
    for file, name in names.items():
        file.picked["model"].value = f"{name} (seeds)" if name in taken else name
    in_path = (file for file in own if file.picked["model"].source != "folder" and _path_has_seed(file))
    for alike in group_by(in_path, lambda file: tuple(file.labels) or labels.of[file]).values():
        _join_weights(alike)


def _unseeded(texts: dict[File, str]) -> dict[File, str]:
    """The texts that are another seed's too once their own is taken out, as `owl-s1` and `owl-s2` are."""
    short = {}
    for text, files in group_by(texts, texts.__getitem__).items():
        numbers = {(seed_of(file) or "").partition("/")[0] for file in files}
        if SEED.search(text):
            short[text] = without(SEED, TIME.sub("\0", text))
        elif len(numbers) == 1:
            number = rf"(?<![^\W_])(?<!\d\.)(?:s|run[-_]?)?0*{re.escape(numbers.pop())}(?![^\W_]|\.\d)"
            if found := re.search(number, text):
                short[text] = without(TIME, f"{text[: found.start()]}\0{text[found.end() :]}")
    seeds = {
        key: {seed_of(file) for file in files}
        for key, files in group_by(
            (f for f in texts if texts[f] in short), lambda f: _stepless(short[texts[f]])
        ).items()
    }
    return {f: short[text] for f, text in texts.items() if text in short and len(seeds[_stepless(short[text])]) > 1}


def _stepless(name: str) -> str:
    return without(STEP, name)


def _path_has_seed(file: File) -> bool:
    path = "/".join(part for part in file.source_file.split("/") if not is_models_folder(part, file))
    return "seed" in file.picked or bool(SEED.search(path))


def _join_weights(files: list[File]) -> None:
    """Where one label has a folder for each seed, and each holds other weights, those are the seeds of one model."""
    pairs = {(file.named_seed, _stepless(file.name)) for file in files}
    names = sorted({name for _, name in pairs})
    if not 1 < len(names) == len(pairs) == len({seed for seed, _ in pairs}):
        return
    are_kin = all(name.count("/") != 1 for name in names) or len({re.sub(r"\d+", "", name) for name in names}) == 1
    if are_kin and len({tuple(size[0] for size in SIZE.finditer(name)) for name in names}) == 1:
        pieces = [re.split(r"([\W_])", name) for name in names]
        n_start = n_shared(pieces)
        n_end = n_shared([own[n_start:][::-1] for own in pieces])
        start, end = "".join(pieces[0][:n_start]), "".join(pieces[0][len(pieces[0]) - n_end :])
        for file in files:
            file.picked["model"].value = f"{start}*{end}"


def repeats(files: list[File], labels: Labels) -> dict[File, tuple[str, str]]:
    """Of one row's runs, those that are repeats: each with its seed, and what it must share with the others."""
    runs = [file for file in files if file.run_id is not None and not file.original]
    seeds = {file: seed_of(file) for file in runs}
    if len(set(seeds.values()) - {None}) < 2:
        seeds = dict.fromkeys(runs)
    seeds |= {file: f"run {file.run_id}" for file in runs if file.repeats == "mean" and not seeds[file]}
    return {file: (seed, _conditions(file, labels)) for file, seed in seeds.items() if seed and len(runs) > 1}


def _conditions(file: File, labels: Labels) -> str:
    """A name that someone gave may cover several labels. Where the owner marked the seeds, they may differ in more."""
    others = (
        []
        if file.named_seed or file.is_home_made
        else [(own.factor, own.value) for own in file.factors if own.role == "other"]
    )
    return json.dumps([labels.of.get(file) if file.is_named else None, *others])


def seed_factor(file: File) -> list[Factor]:
    source = "paths" if "seed" in file.picked else "folder" if file.named_seed else "file"
    is_split = "seed" in file.split_by
    seed = seed_of(file) if file.named_seed or file.recorded_seed else None
    return [Factor("seed", seed, source, *(("name", f"seed={seed}") if is_split else ("repeat",)))] if seed else []
