// Which of a board's rows are kept, and which of them may be sorted among each other.
"use strict";

// The filters that the form asks for, as floorboard.sift takes them.
floorboard.boardFilters = (given, { board, picked, picks }) => {
  const { architecture, open, size_min: sizeMin, size_max: sizeMax, min, max } = Object.fromEntries(given);
  const ranged = board.columns.find(({ benchmark }) => `b:${benchmark}` === given.get("range"));

  const range = (what, needs, low, high, valueOf) =>
    (low || high) && {
      says: `${what} is ${low && high ? `from ${low} to ${high}` : low ? `at least ${low}` : `at most ${high}`}`,
      needs,
      test: (row, value = valueOf(row)) => (value === null ? null : (!low || value >= low) && (!high || value <= high)),
    };
  const factors = [...document.querySelectorAll("#factors select")].map(
    ({ name, value, dataset }) =>
      value && { says: `${dataset.what} is ${value}`, test: (row) => row.factors[name.slice(2)] === value },
  );
  return [
    ...floorboard.byWords(given.get("q"), (row) => `${row.name} ${row.full_name}`),
    ...factors,
    given.get("picked") && { says: "picked rows only", test: (row) => picks.has(row.entry_id) },
    given.get("ranked") && { says: "ranked rows only", test: (row) => row.place !== null },
    given.get("latest") && { says: "latest checkpoints only", test: (row) => row.is_latest !== false },
    given.get("complete") && {
      says: picked.length ? "with every picked benchmark" : "with enough benchmarks to be ranked",
      test: (row) => !row.is_incomplete,
    },
    given.get("measured") && !picked.length && { says: "with no estimated score", test: (row) => !row.n_estimated },
    architecture && {
      says: `the architecture is ${architecture}`,
      needs: "a known architecture",
      test: (row) => row.architecture && row.architecture === architecture,
    },
    open && {
      says: `the weights are ${open === "yes" ? "" : "not "}open`,
      needs: "word on whether the weights are open",
      test: (row) => (row.open === null ? null : row.open === (open === "yes")),
    },
    range("the size in billions", "a known size", sizeMin, sizeMax, ({ params }) => params && params / 1e9),
    ranged
      ? range(
          `the raw score on ${ranged.name}`,
          `a score on ${ranged.name}`,
          min,
          max,
          (row) => row.cells.get(ranged.benchmark)?.score ?? null,
        )
      : range("AVG", "an AVG", min, max, ({ avg }) => avg),
  ].filter(Boolean);
};

// Splits rows, which are in the board's order, into the parts within which a sort by `key` compares like with like.
floorboard.boardParts = (rows, key, { board, picked, scale, leadsFair }) => {
  const { plural, some } = floorboard;
  const nameOf = new Map(board.columns.map(({ benchmark, name }) => [benchmark, name]));
  const split = (own, titleOf) => [...Map.groupBy(own, titleOf)].map(([title, rows]) => ({ title, rows }));
  const largestFirst = (parts) =>
    parts.sort((a, b) => Boolean(a.title) - Boolean(b.title) || b.rows.length - a.rows.length);
  const unsorted = (title, own) => ({ title, rows: own, staysUnsorted: true });

  function byScore(benchmark) {
    const name = nameOf.get(benchmark);
    const [partial, missing] = [`Not sorted, as each has only a part of ${name}`, `No score on ${name}`];
    const hasScale = scale === "normalised" && rows.some(({ cells }) => cells.get(benchmark)?.normalized != null);
    const parts = split(rows, ({ cells }) => {
      const cell = cells.get(benchmark);
      if ((cell?.score ?? cell?.normalized ?? null) === null) return missing;
      const how = cell.unlike || (hasScale && cell.normalized === null && "raw");
      return cell.marks.partial ? partial : how ? `Measured differently: ${how}` : "";
    });
    const last = [partial, missing].map((title) => unsorted(title, parts.find((it) => it.title === title)?.rows ?? []));
    return [...largestFirst(parts.filter(({ title }) => title !== partial && title !== missing)), ...last];
  }

  // Averages can be compared if the board ranks on them, or if they are over the same benchmarks, measured alike.
  function byAverage() {
    const isRankedOnIt = (row) => !leadsFair && row.place !== null;
    const others = rows.filter((row) => !isRankedOnIt(row) && row.avg !== null);
    const sets = largestFirst(split(others, ({ averaged }) => averaged)).map(({ rows: own }) => {
      const terms = own[0].averaged.split("\n").map((line) => line.split("\t"));
      const names = terms.map(([id, how]) => (nameOf.get(id) ?? id) + (how && ` (${how})`));
      return { title: `AVG over ${plural(names.length, "benchmark")}: ${some(names, 12)}`, rows: own };
    });
    const alone = new Set(sets.flatMap((part) => (part.rows.length > 1 ? [] : part.rows)));
    return [
      ...split(rows.filter(isRankedOnIt), ({ part }) => part),
      ...sets.filter((part) => part.rows.length > 1),
      unsorted(
        "Not sorted, as each AVG is over benchmarks or settings of its own",
        others.filter((row) => alone.has(row)),
      ),
      unsorted(
        "No AVG",
        rows.filter(({ avg }) => avg === null),
      ),
    ];
  }

  function byFairAverage() {
    const groups = split(
      rows.filter(({ is_fair }) => is_fair),
      ({ fair_group }) => fair_group,
    );
    const titleOf = (group) => (group > 1 ? `Group ${group}: these share no benchmark with the rows above` : "");
    return [
      ...groups.sort((a, b) => a.title - b.title).map(({ title, rows }) => ({ title: titleOf(title), rows })),
      unsorted(
        "Not sorted, as these have too few benchmarks in common with the others",
        rows.filter((row) => !row.is_fair),
      ),
    ];
  }

  if (key?.startsWith("b:")) return byScore(key.slice(2));
  if (key === "avg") return byAverage();
  if (key === "fair" && !picked.length) return byFairAverage();
  return key && key !== "rank" ? [{ rows }] : split(rows, ({ part }) => part);
};
