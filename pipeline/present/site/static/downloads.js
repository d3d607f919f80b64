// A board's view as CSV or Markdown: its rows and columns in their order, every error and mark, and its filters.
"use strict";

floorboard.download = (format, view, tables) => {
  const { fixed } = floorboard;
  const { board, columns, scale, said } = view;
  const rows = tables.flatMap((table) => table.rows);
  const headings = new Map(tables.flatMap((table) => [...table.titles]));
  const order = tables[0].order ?? "rank";
  const factors = board.factors.filter((name) => rows.some((row) => Object.hasOwn(row.factors, name)));
  const hasSeeds = rows.some(({ avg_stddev }) => avg_stddev !== null);
  const notes = (row) =>
    [row.remark, ...row.flag_codes.map((flag) => flag.replaceAll("_", " "))].filter(Boolean).join("; ");
  const aside = (more) => (more ? ` (${more})` : "");
  const title = (column) => `${column.name}${column.lower_is_better ? " ↓" : ""}${aside(column.protocol.join(", "))}`;
  const marksOf = (row, column) => view.marksOf(row, column).join("; ");

  function csv() {
    const fair = {
      "Fair AVG": "fair_avg",
      "Fair AVG low": "fair_low",
      "Fair AVG high": "fair_high",
      "Estimated scores": "n_estimated",
    };
    const own = {
      Bracket: "bracket",
      Rank: "place",
      "Best rank (95%)": "place_low",
      "Worst rank (95%)": "place_high",
      Group: "group",
      Model: "full_name",
      "Display name": "name",
      ...(view.leadsFair && fair),
      AVG: "avg",
      "AVG error": "avg_stderr",
      ...(hasSeeds && { "AVG s.d. over seeds": "avg_stddev" }),
      Counted: "n_benchmarks",
      ...(view.hasFair && fair),
      Size: "size",
      Parameters: "params",
    };
    const header = columns.flatMap((column) => [title(column), `${column.name} error`, `${column.name} marks`]);
    const lines = rows.map((row) => [
      ...Object.values(own).map((key) => row[key]),
      ...columns.flatMap((column) => [...view.valueOf(row, column), marksOf(row, column)]),
      ...factors.map((name) => (Object.hasOwn(row.factors, name) ? row.factors[name] : null)),
      ...[headings.get(row), notes(row), scale, view.rankedOn, order, said],
    ]);
    const about = ["Heading", "Notes", "Scores", "Ranked on", "Sorted by", "Filters"];
    const titles = [...Object.keys(own), ...header, ...factors.map((name) => `Factor: ${name}`), ...about];
    return [titles, ...lines].map(floorboard.csvLine);
  }

  function md() {
    const text = (value) =>
      value
        .replace(/[\\|*_`[\]~$]/g, "\\$&")
        .replaceAll("&", "&amp;")
        .replaceAll("<", "&lt;")
        .replace(/\s+/g, " ");
    const number = (value, error) =>
      value === null ? "–" : `${fixed(value)} ± ${error === null ? "?" : fixed(error)}`;
    const span = ({ place, place_low: low, place_high: high }) =>
      low !== high ? `${low}–${high}` : place && !low && !view.picked.length && "± ?";
    const rank = (row) => (row.place ?? "–") + aside(span(row)) + aside(row.group > 1 && `group ${row.group}`);
    const fair = ({ fair_avg, fair_low, fair_high, n_estimated, avg_stderr }) =>
      fair_avg === null
        ? "–"
        : n_estimated
          ? `~${fixed(fair_avg, 1)} (${fixed(fair_low, 0)} to ${fixed(fair_high, 0)}${avg_stderr === null ? " ± ?" : ""})`
          : fixed(fair_avg, 1);
    const score = (column) => (row) => number(...view.valueOf(row, column)) + aside(marksOf(row, column));
    const fields = [
      ["Bracket", (row) => row.bracket],
      ["Rank", rank],
      ["Model", (row) => row.name],
      ...(view.leadsFair ? [["Fair AVG", fair]] : []),
      [
        "AVG",
        (row) => number(row.avg, row.avg_stderr) + aside(row.avg_stddev !== null && `s.d. ${fixed(row.avg_stddev)}`),
      ],
      ["Counted", (row) => `${row.n_benchmarks}`],
      ...(view.hasFair && !view.leadsFair ? [["Fair AVG", fair]] : []),
      ["Size", (row) => row.size ?? "–"],
      ...columns.map((column) => [title(column), score(column)]),
      ["Notes", (row) => [headings.get(row), notes(row)].filter(Boolean).join("; ")],
    ];
    const header = fields.map(([name]) => name);
    const lines = rows.map((row) => fields.map(([, cell]) => cell(row)));
    const [first, ...rest] = [header, ...lines].map((line) => `| ${line.map(text).join(" | ")} |`);
    const caption = `${board.title}: ${said} Ranked on ${view.rankedOn}, and sorted by ${order}. Scores are ${scale}. ± is one standard error, and ~ marks an estimate.`;
    return [first, `|${" --- |".repeat(header.length)}`, ...rest, "", text([caption, ...board.notes].join(" "))];
  }

  floorboard.save(`${board.board}-${scale}-${rows.length}-rows.${format}`, { csv, md }[format]());
};
