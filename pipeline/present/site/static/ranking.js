// Ranks a board again on some of its benchmarks, as `floorboard show --benchmarks` does. It only averages: the marts
// have normalised each score and said whether it can count. A test holds it equal to the command line.
"use strict";

// Returns the rows that have any of the picked columns, in their new order and with their new standing.
floorboard.rankAgain = (rows, picked, averagesCategories) => {
  const sum = (values) => values.reduce((total, value) => total + Math.round(value * 1e12), 0) / 1e12; // as exact_sum
  const meanOf = (terms) => ({
    value: sum(terms.map(({ value }) => value)) / terms.length,
    error: terms.some(({ error }) => error === null)
      ? null
      : Math.hypot(...terms.map(({ error }) => error)) / terms.length,
  });
  const isPicked = new Set(picked.map(({ benchmark }) => benchmark));
  const isOfScores = (flag) => !/^integrity_|^model_from/.test(flag); // the others are of the row's runs

  function standing(row) {
    const counts = ({ benchmark, part_of }) =>
      row.cells.get(benchmark)?.counts_if_picked &&
      !(isPicked.has(part_of) && row.cells.get(part_of)?.counts_if_picked);
    const [counted, parts] = [picked.filter(counts), new Map()];
    for (const { benchmark, category } of counted) {
      const { normalized, normalizedError } = row.cells.get(benchmark);
      const part = averagesCategories ? category : "";
      parts.set(part, [...(parts.get(part) ?? []), { value: normalized, error: normalizedError }]);
    }
    const mean =
      counted.length >= Math.min(2, picked.length)
        ? meanOf([...parts.values()].map(meanOf))
        : { value: null, error: null };
    const lacked = picked.filter((column) => !counted.includes(column)).map(({ name }) => name);
    const cells = counted.map(({ benchmark }) => row.cells.get(benchmark));
    const isMarked = (flag) => picked.some(({ benchmark }) => row.cells.get(benchmark)?.marks[flag]);
    let remark;
    if (row.is_superseded) remark = "not the latest checkpoint";
    else if (lacked.length)
      remark = `has no counted score on ${lacked.slice(0, 3).join(", ")}${lacked.length > 3 ? ` or ${lacked.length - 3} more` : ""}`;
    else remark = cells.find(({ why_no_rank }) => why_no_rank)?.why_no_rank ?? null;
    // The seeds' spread of a mean is at most the mean of its terms' spreads.
    const seedMargin = sum(cells.map(({ seeds }) => seeds?.[2] ?? 0)) / cells.length;
    return {
      ...row,
      remark,
      counted,
      status: remark ? "unranked" : "ranked",
      part: remark ? "Unranked" : "",
      is_incomplete: lacked.length > 0,
      flag_codes: row.flag_codes.filter((flag) => isMarked(flag) || !isOfScores(flag)),
      averaged: counted.map(({ benchmark }, n) => `${benchmark}\t${cells[n].unlike}`).join("\n"),
      avg_stddev: null,
      avg: mean.value,
      avg_stderr: mean.error,
      n_benchmarks: counted.length,
      place: null,
      place_low: null,
      place_high: null,
      group: null,
      fair_avg: null,
      // An average over only some of them can't be drawn beside the others.
      standing: lacked.length ? null : mean.value,
      margin: mean.error === null ? null : Math.hypot(floorboard.Z * mean.error, seedMargin),
    };
  }

  const level = ({ avg }) => (avg === null ? -1e300 : Math.round(avg * 1e9)); // equal to nine decimals is a tie
  const found = rows.filter(({ cells }) => picked.some(({ benchmark }) => cells.has(benchmark))).map(standing);
  found.sort(
    (a, b) => Boolean(a.remark) - Boolean(b.remark) || level(b) - level(a) || (a.name > b.name) - (a.name < b.name),
  );
  const ranked = new Map();
  for (const row of found.filter(({ remark }) => !remark)) {
    const { n = 0, last } = ranked.get(row.bracket) ?? {};
    row.place = last && level(last) === level(row) ? last.place : n + 1;
    ranked.set(row.bracket, { n: n + 1, last: row });
  }
  return found;
};
