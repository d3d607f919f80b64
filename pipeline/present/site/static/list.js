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
  floorboard.offerDownload(lists.map(({ table }) => table));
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
})();
