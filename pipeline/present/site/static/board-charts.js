// A board's two charts, of the rows that pass its filters. Each says what it leaves out.
"use strict";

floorboard.drawBoardCharts = (() => {
  const { fixed, plural } = floorboard;
  const MOST_LEADERS = 12;
  const MOST_DOTS = 400;
  const MOST_NAMES = 40;
  const section = document.getElementById("charts");
  if (!section) return () => {};
  const [intervals, scatter] = ["intervals", "scatter"].map((id) => ({
    chart: new floorboard.Chart(section.querySelector(`#${id} .chart`)),
    note: section.querySelector(`#${id} p`),
  }));

  // How many rows are drawn, a remark on them, and how many are left out for each reason.
  function noteOn(shown, remark, reasons) {
    const typed = shown.some(({ flag_codes }) => flag_codes.includes("typed"))
      ? " * marks a row with typed scores."
      : "";
    const said = shown.length ? `${plural(shown.length, "row")}.${remark}${typed}` : "There is nothing to draw.";
    const parts = Object.entries(reasons).flatMap(([why, n]) => (n ? [`${plural(n, "row")} ${why}`] : []));
    return parts.length ? `${said} Left out: ${parts.join(", ")}.` : said;
  }

  function point(row, { measure, leadsFair }, hasBrackets) {
    const { standing: value, margin, name, short, page, colour, shape, bracket } = row;
    const standing = (leadsFair && row.n_estimated ? "~" : "") + fixed(value, 1);
    const star = row.flag_codes.includes("typed") ? "*" : "";
    const figures = standing + (margin === null ? " ± ?" : "") + star;
    const interval = margin === null ? "error unknown" : `${fixed(value - margin, 1)} to ${fixed(value + margin, 1)}`;
    const place = row.place ? `rank ${row.place}${hasBrackets ? ` in ${bracket}` : ""}` : "unranked";
    const facts = [
      `${measure} ${standing} (${interval})`,
      place,
      row.size,
      row.price !== null && `$${row.price} per million`,
    ];
    facts.push(...row.flag_codes.map((flag) => flag.replaceAll("_", " ")));
    const ends = margin === null ? { low: null, high: null } : { low: value - margin, high: value + margin };
    const label = `${[hasBrackets && bracket, row.place].filter(Boolean).join(" ") || "–"} · ${short}`;
    return {
      value,
      name,
      short: short + star,
      page,
      colour,
      shape,
      bracket,
      figures,
      label,
      ...ends,
      is_hollow: !row.place,
      about: facts.filter(Boolean).join(", "),
    };
  }

  // The ranked rows of a bracket that none beats with less of x.
  function frontierOf(rows, xOf) {
    const best = new Map();
    return rows
      .filter(({ place }) => place)
      .sort((a, b) => xOf(a) - xOf(b) || b.standing - a.standing)
      .filter((row) => {
        const isBetter = row.standing > (best.get(row.bracket) ?? -Infinity);
        if (isBetter) best.set(row.bracket, row.standing);
        return isBetter;
      });
  }

  function drawIntervals(rows, pointOf, unplaced) {
    const brackets = [...new Set(rows.map(({ bracket }) => bracket))].map((name) =>
      rows.filter(({ bracket }) => bracket === name),
    );
    const firsts = (n) => brackets.flatMap((own) => own.slice(0, n));
    let each = MOST_LEADERS;
    while (each > 1 && firsts(each).length > MOST_LEADERS) each--;
    const shown = firsts(each);
    const unknown = shown.some(({ margin }) => margin === null)
      ? " A dotted line means that the error is unknown."
      : "";
    intervals.note.textContent = noteOn(shown, unknown, { "further down": rows.length - shown.length, ...unplaced });
    intervals.chart.draw("intervals", { points: shown.map((row, place) => ({ ...pointOf(row), row: place })) });
    return shown;
  }

  function drawScatter(rows, pointOf, unplaced, against) {
    const known = rows.filter((row) => row[against === "size" ? "params" : "price"] !== null);
    // A log axis has no 0, so what is free stands a step to the left of the cheapest.
    const free = 10 ** (Math.floor(Math.log10(Math.min(1, ...known.map(({ price }) => price || 1)))) - 1);
    const xOf = (row) => (against === "size" ? row.params : row.price || free);
    const frontier = frontierOf(known, xOf);
    const shown = [...new Set([...frontier, ...[...known].sort((a, b) => !a.place - !b.place)])].slice(0, MOST_DOTS);
    const placed = (own) => own.map((row) => ({ ...pointOf(row), x: xOf(row) }));
    const line = frontier.length > 1 ? ` The line joins the best ranked rows for their ${against}.` : "";
    const leftOut = { [`with no ${against}`]: rows.length - known.length, "further down": known.length - shown.length };
    scatter.note.textContent = noteOn(shown, line, { ...leftOut, ...unplaced });
    const named = [...new Set([...known.slice(0, 1), ...frontier.toReversed(), ...shown])].slice(0, MOST_NAMES);
    const data = { points: placed(shown).reverse(), frontier: placed(frontier), named: placed(named) };
    const xs = shown.length ? shown.map(xOf) : [1];
    const [least, most] = [Math.min(...xs), Math.max(...xs)];
    const room = most < 3 * least ? 2 : 1.25; // an axis needs some width, even for one size
    const signals = { free: known.some(({ price }) => price === 0) ? free : -1, span: [least / room, most * room] };
    scatter.chart.draw(against, data, signals);
    return shown;
  }

  return (all, view, against) => {
    const entries = all.filter(({ status }) => status !== "placeholder");
    const rows = entries.filter(({ standing }) => standing !== null);
    const nAveraged = entries.filter(({ avg }) => avg !== null).length;
    const unplaced = view.picked.length
      ? { "without every picked benchmark": entries.length - rows.length }
      : {
          "with no average": entries.length - nAveraged,
          "with too few benchmarks in common with these": nAveraged - rows.length,
        };
    const hasBrackets = new Set(entries.map(({ bracket }) => bracket)).size > 1;
    const pointOf = (row) => point(row, view, hasBrackets);
    const drawn = [...drawIntervals(rows, pointOf, unplaced), ...drawScatter(rows, pointOf, unplaced, against)];
    const colours = new Set(drawn.map(({ colour }) => colour));
    for (const item of section.querySelectorAll("[data-colour]")) item.hidden = !colours.has(item.dataset.colour);
    for (const title of section.querySelectorAll(".measure")) title.textContent = view.measure;
  };
})();
