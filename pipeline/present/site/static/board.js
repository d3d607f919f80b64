// A board's page: from the form to the rows, and from the rows to the tables, the charts and the downloads.
"use strict";
(() => {
  const { element, fixed, plural } = floorboard;
  const MOST_COLUMNS = 16;
  const byId = (id) => document.getElementById(id);
  const form = byId("controls");
  const board = JSON.parse(byId("board-data").textContent);
  const set = floorboard.follow(form, draw);
  const columnsByKey = new Map(board.columns.map((column) => [`b:${column.benchmark}`, column]));
  const names = (columns) => columns.map(({ name }) => name).join(", ");
  const usualRankedOn = [...byId("ranked-on").childNodes];
  const comparePage = byId("compare").getAttribute("href");
  const isNarrow = matchMedia("(max-width: 640px)");
  isNarrow.onchange = () => set({}, false);
  let view, charting;

  // The first rows of each bracket are elements, and the others are still text.
  const trs = [...document.querySelectorAll(".bracket")].flatMap((section) => [
    ...section.querySelectorAll("tr[data-name]"),
    ...(section.querySelector("noscript")?.textContent.match(/<tr class="\w+" data-name[^]*?<\/tr>/g) ?? []),
  ]);
  const rows = board.rows.map((row, place) => {
    const cells = row.cells.map(([about, score, error, normalized, normalizedError, seeds]) => {
      const { benchmark, counted, counts_if_picked, why_no_rank, marks, unlike } = board.abouts[about];
      const cell = {
        score,
        error,
        normalized,
        normalizedError,
        seeds,
        counted,
        counts_if_picked,
        why_no_rank,
        marks,
        unlike,
      };
      return [benchmark, cell];
    });
    return { ...row, averaged: board.averaged[row.averaged], cells: new Map(cells), drawn: { tr: trs[place] } };
  });
  const tables = new Map(
    [...document.querySelectorAll(".bracket")].map((section) => [
      section.dataset.bracket,
      new floorboard.LongTable(section.querySelector("table"), set),
    ]),
  );
  const leadingKeys = [...tables.values().next().value.headers.keys()].filter((key) => !columnsByKey.has(key));

  // A score and its error. One that has no floor has no other scale, and stays as it is.
  function valueOf(row, column) {
    const cell = row.cells.get(column.benchmark);
    if (!cell) return [null, null];
    return view.scale === "normalised" && cell.normalized !== null
      ? [cell.normalized, cell.normalizedError]
      : [cell.score, cell.error];
  }

  const isCounted = (row, column) => row.counted?.includes(column) ?? row.cells.get(column.benchmark).counted;
  const staysRaw = (row, column) => view.scale === "normalised" && row.cells.get(column.benchmark).normalized === null;

  function spreadOf(row, column) {
    const { seeds } = row.cells.get(column.benchmark);
    return seeds && `s.d. ${fixed((view.scale === "normalised" ? seeds[1] : null) ?? seeds[0])}`;
  }

  function marksOf(row, column) {
    const cell = row.cells.get(column.benchmark);
    if (!cell) return [];
    const more = [spreadOf(row, column), staysRaw(row, column) && "raw", !isCounted(row, column) && "not counted"];
    return [...Object.values(cell.marks), ...more.filter(Boolean)];
  }

  function sortValue(row, key) {
    if (columnsByKey.has(key)) return valueOf(row, columnsByKey.get(key))[0];
    if (key === "rank") return row.place;
    return key === "model" ? row.name.toLowerCase() : row[{ n: "n_benchmarks", fair: "fair_avg" }[key] ?? key];
  }

  // A column never moves. Those that none of these rows has are left out, and so are the rarest of too many.
  function columnsOf(kept, given) {
    const counts = new Map();
    for (const row of kept) for (const name of row.cells.keys()) counts.set(name, (counts.get(name) ?? 0) + 1);
    const had = board.columns.filter(({ benchmark }) => counts.has(benchmark));
    const commonest = had.toSorted(
      (a, b) => !a.n_counted - !b.n_counted || counts.get(b.benchmark) - counts.get(a.benchmark),
    );
    const asked = [given.get("sort").replace(/^-/, ""), given.get("range")].map((key) => columnsByKey.get(key));
    const wanted = new Set([...commonest.slice(0, given.get("columns") ? Infinity : MOST_COLUMNS), ...asked]);
    return { columns: board.columns.filter((column) => wanted.has(column)), nLeftOut: had.length - MOST_COLUMNS };
  }

  // On a phone, the scores come straight after the average that the board leads with.
  function keysOf(columns) {
    const leading = leadingKeys.filter((key) => key !== "fair" || view.hasFair);
    return leading.toSpliced(
      isNarrow.matches ? 3 : leading.length,
      0,
      ...columns.map(({ benchmark }) => `b:${benchmark}`),
    );
  }

  // The page's own cells are used again, so that a score is marked up in one place.
  function cellsOf({ drawn, cells, entry_id, name, status }) {
    if (drawn.cells) return drawn.cells;
    if (typeof drawn.tr === "string") drawn.tr = element("template", { innerHTML: drawn.tr }).content.firstChild;
    const scores = [...drawn.tr.querySelectorAll(".score")];
    drawn.cells = new Map([
      ...leadingKeys.map((key, n) => [key, drawn.tr.cells[n]]),
      ...[...cells.keys()].map((key, n) => [`b:${key}`, scores[n]]),
    ]);
    drawn.box = element("input", { type: "checkbox", ariaLabel: `Pick ${name}`, hidden: status === "placeholder" });
    drawn.box.onchange = () => {
      const others = [...view.picks].filter((id) => id !== entry_id);
      set({ pick: [...others, ...(drawn.box.checked ? [entry_id] : [])].join(",") }, false);
    };
    drawn.cells.get("model").prepend(drawn.box);
    return drawn.cells;
  }

  function newCells(row) {
    const avg = row.avg === null ? ["–"] : floorboard.withError(row.avg, row.avg_stderr);
    return {
      rank: element("td", { className: "num rank" }, row.place ?? "–"),
      avg: element("td", { className: "num standing" }, ...avg),
      n: element("td", { className: "num" }, row.n_benchmarks || "–"),
    };
  }

  function drawRow(row, keys) {
    const [cells, changed] = [cellsOf(row), row.counted ? newCells(row) : {}];
    const tds = keys.map((key) => {
      const [td, column] = [changed[key] ?? cells.get(key), columnsByKey.get(key)];
      if (td && column) {
        const [value] = valueOf(row, column);
        td.firstChild.textContent = value === null ? "–" : fixed(value);
        td.querySelector(".spread")?.replaceChildren(`\n${spreadOf(row, column)}`);
        td.classList.toggle("extra", !isCounted(row, column));
        td.classList.toggle("raw", staysRaw(row, column));
      }
      return td ?? element("td", { className: "num none" }, "–");
    });
    cells.get("model").querySelector(".why").textContent = row.remark
      ? (row.status === "unranked" ? "Unranked: " : "") + row.remark
      : "";
    for (const tag of cells.get("model").querySelectorAll("a.tag"))
      tag.hidden = !row.flag_codes.includes(tag.classList[1]);
    row.drawn.box.checked = view.picks.has(row.entry_id);
    row.drawn.tr.className = row.status;
    row.drawn.tr.replaceChildren(...tds);
    return row.drawn.tr;
  }

  function drawTables(given, kept, picked) {
    const focused = document.activeElement;
    const { columns, nLeftOut } = picked.length ? { columns: picked, nLeftOut: 0 } : columnsOf(kept, given);
    const keys = keysOf((view.columns = columns));
    for (const [bracket, table] of tables) {
      const own = kept.filter((row) => row.bracket === bracket);
      const shown = table.arrange(own, given, sortValue, (rows, key) => floorboard.boardParts(rows, key, view));
      table.table.classList.toggle("normalised", view.scale === "normalised");
      table.table.tHead.rows[0].replaceChildren(...keys.map((key) => table.headers.get(key)));
      table.show(shown.map((row) => drawRow(row, keys)));
    }
    if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
    byId("every-column").hidden = nLeftOut <= 0;
    byId("every-column").lastChild.textContent = `Show ${plural(nLeftOut, "more benchmark")}`;
  }

  function drawHeadings(all, kept, picked) {
    const isAgain = picked.length > 0;
    const isNarrowed = isAgain || kept.length < all.length;
    byId("leaders").hidden = isNarrowed;
    byId("new-leaders").hidden = !isNarrowed;
    byId("new-leaders").replaceChildren(
      ...(isNarrowed ? [...tables.keys()].map((name) => floorboard.leaderCard(name, kept, view)) : []),
    );
    for (const note of document.querySelectorAll(".bracket h2 .note, #about-fair")) note.hidden = isAgain;
    const nWithout = rows.filter(({ status }) => status !== "placeholder").length - all.length;
    const command = `floorboard show --board ${board.board} --benchmarks ${floorboard.shellWord(picked.map(({ benchmark }) => benchmark).join(","))}`;
    const again = [
      element("b", {}, `Ranked again on ${names(picked)} alone.`),
      nWithout ? ` Left out for having none of them: ${plural(nWithout, "row")}. ` : " ",
      element("code", {}, command),
      " gives the same, with the ranks' intervals.",
    ];
    byId("ranked-on").replaceChildren(...(isAgain ? again : usualRankedOn));
    for (const button of form.querySelectorAll("[data-category]")) {
      const own = board.categories[button.dataset.category] ?? [];
      button.ariaPressed = String(
        isAgain && own.length === picked.length && picked.every(({ benchmark }) => own.includes(benchmark)),
      );
    }
    form
      .querySelector("[aria-controls=picker]")
      ?.replaceChildren(isAgain ? `Benchmarks (${picked.length})` : "Benchmarks");
  }

  function draw(given) {
    const picked = given.getAll("benchmark").map((name) => columnsByKey.get(`b:${name}`));
    const picks = new Set(given.get("pick").split(",").filter(Boolean));
    const leadsFair = board.leads_fair && !picked.length;
    const measure = leadsFair ? "Fair AVG" : "AVG";
    const rankedOn = picked.length ? `${names(picked)} alone` : measure;
    const isPickedAlike = view?.picked.length === picked.length && picked.every((it) => view.picked.includes(it));
    let all = rows;
    if (isPickedAlike) all = view.all;
    else if (picked.length) all = floorboard.rankAgain(rows, picked, board.averaged_over === "categories");
    const scale = given.get("scale") ? "normalised" : "raw";
    const hasFair = board.has_fair && !picked.length;
    view = { board, all, picked, picks, scale, rankedOn, measure, leadsFair, hasFair, valueOf, marksOf };
    view.hasBrackets = tables.size > 1;
    const filters = floorboard.boardFilters(given, view);
    const { kept, said } = floorboard.sift(all, filters);
    view.said = said;
    byId("count").textContent = picked.length ? `${said} Ranked on ${rankedOn}.` : said;
    drawTables(given, kept, picked);
    drawHeadings(all, kept, picked);
    const nFilters = filters.length - Boolean(given.get("q").trim());
    form.querySelector("[aria-controls=filters]").textContent = nFilters ? `Filters (${nFilters})` : "Filters";
    form.querySelector("[type=reset]").hidden = [...new URLSearchParams(location.search).keys()].every(
      (name) => name === "pick",
    );
    byId("compare").href = `${comparePage}?${new URLSearchParams([...picks].map((id) => ["pick", id]))}`;
    byId("compare").textContent = `Compare picked${picks.size ? ` (${picks.size})` : ""}`;
    byId("compare").classList.toggle("floating", picks.size > 0);
    byId("download-holds").textContent = `Download this view, ${plural(kept.length, "row")}:`;
    // The charts wait until the table is painted.
    const drawCharts = floorboard.drawBoardCharts.bind(null, kept, view, given.get("against") || "size");
    clearTimeout(charting);
    requestAnimationFrame(() => {
      clearTimeout(charting);
      charting = setTimeout(drawCharts, 20);
    });
  }

  for (const button of form.querySelectorAll(".opens")) {
    const panel = byId(button.getAttribute("aria-controls"));
    button.onclick = () => (button.ariaExpanded = String(!(panel.hidden = !panel.hidden)));
    document.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || panel.hidden) return;
      if (panel.contains(document.activeElement)) button.focus();
      button.click();
    });
  }
  for (const button of form.querySelectorAll("[data-category]")) {
    button.onclick = () => set({ benchmark: board.categories[button.dataset.category] ?? [], sort: "" });
  }
  for (const button of document.querySelectorAll("[data-download]")) {
    button.onclick = () => floorboard.download(button.dataset.download, view, [...tables.values()]);
  }
})();
