// Sorts, filters and downloads a board. The numbers come from the page; nothing is scored here.
"use strict";
(() => {
  const form = document.getElementById("controls");
  if (!form) return;
  const { element, fixed } = floorboard;
  const PAGE = 50; // only this many rows are laid out at once, which keeps thousands of models quick
  const save = floorboard.bind(form);
  const columnBoxes = [...form.querySelectorAll("[data-column]")];
  const compareLink = document.getElementById("compare");
  const comparePage = compareLink.getAttribute("href");
  const picks = new Set(floorboard.state().getAll("pick"));
  let sort = floorboard.state().get("sort") ?? "";
  for (const box of columnBoxes) box.checked = !floorboard.state().getAll("hide").includes(box.dataset.column);

  const number = (text) => (text ? Number(text) : null);
  const columns = [...document.querySelector(".board").tHead.rows[0].cells].map((th, index) => ({
    index,
    key: th.dataset.key,
    name: th.firstChild.textContent,
    rising: "rising" in th.dataset,
    counts: "counts" in th.dataset,
  }));
  const columnOf = (key) => columns.find((column) => column.key === key);

  const brackets = [...document.querySelectorAll(".bracket")].map((section) => {
    const table = section.querySelector("table");
    const rows = [...table.tBodies[0].rows].map((tr) => {
      const cells = [...tr.cells];
      const raw = cells.map((cell) => number(cell.getAttribute("data-v")));
      const normalized = cells.map((cell, i) => (cell.hasAttribute("data-n") ? number(cell.getAttribute("data-n")) : raw[i]));
      raw[1] = normalized[1] = tr.dataset.name.toLowerCase();
      return { tr, cells, raw, normalized, ...tr.dataset };
    });
    const more = element("button", { type: "button", className: "more" });
    const bracket = { name: section.dataset.bracket, table, rows, more, limit: PAGE, kept: rows };
    more.onclick = () => {
      bracket.limit += 5 * PAGE;
      update();
    };
    section.append(more);
    for (const column of columns) {
      const th = table.tHead.rows[0].cells[column.index];
      const first = (column.rising ? "" : "-") + column.key;
      const second = (column.rising ? "-" : "") + column.key;
      const onclick = () => {
        sort = sort === first ? second : first;
        update();
      };
      th.replaceChildren(element("button", { type: "button", onclick }, ...th.childNodes));
    }
    return bracket;
  });

  const scale = () => (form.elements.scale.value === "normalized" ? "normalized" : "raw");
  const hidden = () => columnBoxes.filter((box) => !box.checked).map((box) => box.dataset.column);
  const shownColumns = () => columns.filter((column) => !hidden().includes(column.key));

  function filter() {
    const given = Object.fromEntries(new FormData(form));
    const words = given.q.toLowerCase().split(/\s+/);
    const within = (value, low, high, unit = 1) =>
      (!low && !high) || (value !== null && (!low || value >= low * unit) && (!high || value <= high * unit));
    const ranged = (columnOf(given.range) ?? columnOf("avg")).index;
    const size = columnOf("params").index;
    const needed = given.complete ? shownColumns().filter((column) => column.counts) : [];
    const values = scale();
    return (row) =>
      words.every((word) => row.raw[1].includes(word)) &&
      (!given.architecture || row.architecture === given.architecture) &&
      (!given.open || row.open === given.open) &&
      (!given.picked || picks.has(row.id)) &&
      within(row.raw[size], given.size_min, given.size_max, 1e9) &&
      within(row[values][ranged], given.min, given.max) &&
      needed.every((column) => row.raw[column.index] !== null);
  }

  function order(column) {
    const [values, sign] = [scale(), sort.startsWith("-") ? -1 : 1];
    return (first, second) => {
      const [a, b] = [first[values][column.index], second[values][column.index]];
      if (a === null || b === null) return (a === null) - (b === null); // a missing score is last either way
      return sign * ((a > b) - (a < b));
    };
  }

  function draw(row, values, hiddenKeys) {
    for (const column of columns) {
      const cell = row.cells[column.index];
      cell.hidden = hiddenKeys.includes(column.key);
      const value = row[values][column.index];
      if (cell.hasAttribute("data-n")) cell.firstChild.textContent = value === null ? "–" : fixed(value);
    }
    if (!row.box && !row.tr.matches(".placeholder")) {
      row.box = element("input", { type: "checkbox", ariaLabel: `Pick ${row.name}` });
      row.box.onchange = () => {
        picks[row.box.checked ? "add" : "delete"](row.id);
        if (form.elements.picked.checked) update();
        else remember();
      };
      row.cells[1].prepend(row.box);
    }
    if (row.box) row.box.checked = picks.has(row.id);
    return row.tr;
  }

  function remember() {
    const picked = [...picks].map((id) => ["pick", id]);
    compareLink.href = `${comparePage}?${new URLSearchParams(picked)}`;
    save([["sort", sort], ...hidden().map((key) => ["hide", key]), ...picked]);
  }

  function update() {
    const [keep, sorted, values, hiddenKeys] = [filter(), columnOf(sort.replace(/^-/, "")), scale(), hidden()];
    for (const bracket of brackets) {
      bracket.kept = bracket.rows.filter(keep);
      if (sorted) bracket.kept.sort(order(sorted));
      const shown = bracket.kept.slice(0, bracket.limit).map((row) => draw(row, values, hiddenKeys));
      const none = element("tr", {}, element("td", { colSpan: columns.length, className: "none" }, "No row matches."));
      bracket.table.tBodies[0].replaceChildren(...(shown.length ? shown : [none]));
      bracket.table.classList.add("ready");
      bracket.more.hidden = shown.length === bracket.kept.length;
      bracket.more.textContent = `Show more (${shown.length} of ${bracket.kept.length})`;
      for (const column of columns) {
        const th = bracket.table.tHead.rows[0].cells[column.index];
        th.hidden = hiddenKeys.includes(column.key);
        th.ariaSort = column === sorted ? (sort.startsWith("-") ? "descending" : "ascending") : null;
      }
    }
    document.getElementById("count").textContent = `${brackets.reduce((n, { kept }) => n + kept.length, 0)} rows`;
    remember();
  }

  const FORMATS = {
    csv(table) {
      const starts = decodeURIComponent(document.body.dataset.formulaStarts);
      const guarded = (value) => (value && starts.includes(value[0]) ? `'${value}` : value);
      const text = (value) => guarded(value).replace(/^[^]*[",\n\r][^]*$/, (all) => `"${all.replaceAll('"', '""')}"`);
      return table.map((row) => row.map((value) => (typeof value === "string" ? text(value) : (value ?? ""))).join(","));
    },
    md(table) {
      const text = (value) => value.replace(/[\\|*_`[\]~$]/g, "\\$&").replaceAll("&", "&amp;").replaceAll("<", "&lt;").replace(/\s+/g, " ");
      const cell = (value) => (typeof value === "string" ? text(value) : value === null ? "" : Number.isInteger(value) ? value : fixed(value));
      const [header, ...rows] = table.map((row) => `| ${row.map(cell).join(" | ")} |`);
      return [header, `|${" --- |".repeat(table[0].length)}`, ...rows];
    },
  };

  function download(format) {
    const [shown, values] = [shownColumns(), scale()];
    const rows = brackets.flatMap((bracket) =>
      bracket.kept.map((row) => [
        bracket.name,
        ...shown.map((column) => (column.key === "model" ? row.name : row[values][column.index])),
        [...row.cells[1].querySelectorAll("small > span")].map((note) => note.textContent).join("; "),
      ]),
    );
    const names = shown.map((column) => (column.key === "fair" ? `${column.name} (est.)` : column.name));
    const lines = FORMATS[format]([["Bracket", ...names, "Notes"], ...rows]);
    const href = URL.createObjectURL(new Blob([`${lines.join("\n")}\n`], { type: "text/plain;charset=utf-8" }));
    element("a", { href, download: `${form.dataset.board}.${format}` }).click();
  }

  for (const button of form.querySelectorAll("[data-download]")) button.onclick = () => download(button.dataset.download);
  form.addEventListener("input", update);
  form.addEventListener("reset", () => {
    sort = "";
    picks.clear();
    setTimeout(update); // the fields are reset after this event
  });
  const details = form.querySelector("details");
  details.open = hidden().length > 0 || [...details.querySelectorAll("[name]")].some((field) => field.value);
  update();
})();
