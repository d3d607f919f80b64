// Sorts and filters a page's lists. A filter named x looks at each row's data-x.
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

  function test({ name, value, type, dataset }) {
    const passes = type === "number" ? (own) => Number(own) <= Number(value) : (own) => own.split("|").includes(value);
    return [`a known ${dataset.what}`, ({ tr }) => (tr.dataset[name] ? passes(tr.dataset[name]) : null)];
  }

  function draw(given) {
    const isMatch = floorboard.matcher(given.get("q"));
    const filters = [...form.querySelectorAll("[data-what]")].filter((field) => field.value);
    const { kept, said } = floorboard.sift(all, [["", ({ text }) => isMatch(text)], ...filters.map(test)]);
    const wanted = new Set(kept);
    for (const { rows, table } of lists) {
      const own = rows.filter((row) => wanted.has(row));
      table.show(table.arrange(own, given, floorboard.cellValue).map(({ tr }) => tr));
    }
    document.getElementById("count").textContent = said;
  }
})();
