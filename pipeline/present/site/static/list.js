// Sorts, filters and downloads a page's lists. A filter named x looks at each row's data-x.
"use strict";
(() => {
  const form = document.getElementById("controls");
  if (!form) return;
  const set = floorboard.follow(form, draw);
  const lists = [...document.querySelectorAll("table.list")].map((table) => ({
    rows: floorboard.listed(table),
    table: new floorboard.LongTable(table, set),
  }));
  const all = lists.flatMap(({ rows }) => rows);

  function filterOf({ name, value, type, dataset: { what } }) {
    const passes = type === "number" ? (own) => Number(own) <= Number(value) : (own) => own.split("|").includes(value);
    return {
      says: `${what} is ${type === "number" ? "at most " : ""}${value}`,
      needs: `a known ${what}`,
      test: ({ tr }) => (tr.dataset[name] ? passes(tr.dataset[name]) : null),
    };
  }

  function draw(given) {
    const chosen = [...form.querySelectorAll("[data-what]")].filter((field) => field.value).map(filterOf);
    const { kept, said } = floorboard.sift(all, [...floorboard.byWords(given.get("q"), ({ text }) => text), ...chosen]);
    const wanted = new Set(kept);
    for (const { rows, table } of lists) {
      const own = rows.filter((row) => wanted.has(row));
      table.show(table.arrange(own, given, floorboard.cellValue).map(({ tr }) => tr));
    }
    document.getElementById("count").textContent = said;
  }

  // A cell's value, and all that is printed beside it.
  function fieldsOf(row, key) {
    const cell = row.tr.cells[key];
    const tidy = (nodes) => nodes.map(({ textContent }) => textContent.replace(/\s+/g, " ").trim()).filter(Boolean);
    const [asides, rest] = [[...cell.querySelectorAll(".pm, small")], cell.cloneNode(true)];
    for (const aside of rest.querySelectorAll(".pm, small")) aside.remove();
    const [text = ""] = tidy([rest]);
    const notes = [...(text.startsWith("~") ? ["estimate"] : []), ...tidy(asides)];
    return [cell.matches(".num") ? floorboard.cellValue(row, key) : text, notes.join("; ")];
  }

  // Of several lists, each row says which it is from.
  document.getElementById("download").onclick = ({ target }) => {
    const titles = [...lists[0].table.headers.values()].flatMap(({ textContent }) => [
      textContent,
      `${textContent} notes`,
    ]);
    const lines = lists.flatMap(({ table }) =>
      table.rows.map((row) => [
        ...[...table.headers.keys()].flatMap((key) => fieldsOf(row, key)),
        lists.length > 1 ? table.table.parentElement.ariaLabel : "",
        document.getElementById("count").textContent,
      ]),
    );
    const isKept = (_, n) => (n % 2 === 0 && n < titles.length) || lines.some((line) => line[n]);
    const csv = [[...titles, "Table", "Filters"], ...lines].map((line) => line.filter(isKept));
    floorboard.save(`${target.dataset.name.toLowerCase()}-${lines.length}-rows.csv`, csv.map(floorboard.csvLine));
  };
})();
