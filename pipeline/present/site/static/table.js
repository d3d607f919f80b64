// Sorting, filtering and paging, for a board or a list. The form has the hidden fields `sort` and `rows`.
"use strict";

// `set` changes the form's fields. A column's key is its data-key, or else its number.
floorboard.LongTable = class {
  static PAGE = 50; // only so many rows are laid out at first, which keeps thousands of models quick

  constructor(table, set) {
    const { element } = floorboard;
    this.table = table;
    this.headers = new Map([...table.tHead.rows[0].cells].map((th, place) => [th.dataset.key ?? String(place), th]));
    this.more = element("button", { type: "button", className: "more" });
    this.more.onclick = () => {
      const nBefore = this.shown.length;
      set({ rows: nBefore + 5 * floorboard.LongTable.PAGE }, false);
      floorboard.focusRow(this.trs[nBefore]);
    };
    table.parentElement.after(this.more);
    // A browser leaves what it focuses where it is, if any of it shows beside the pinned names.
    table.addEventListener("focusin", ({ target }) => {
      if (target.matches(":is(td, thead th:not(.name)) :focus-visible"))
        target.scrollIntoView({ block: "nearest", inline: "nearest" });
    });
    for (const [key, th] of this.headers) {
      const [first, second] = "rising" in th.dataset ? [key, `-${key}`] : [`-${key}`, key];
      th.onclick = () => set({ sort: this.sort === first ? second : first });
      th.replaceChildren(element("button", { type: "button" }, ...th.childNodes));
    }
  }

  // Sorts the rows by `valueOf(row, key)`, and returns those to lay out. `partsOf(rows, key)` may split them into
  // {title, rows, staysUnsorted}: each part is then sorted by itself, under its title.
  arrange(rows, given, valueOf, partsOf = () => [{ rows }]) {
    this.sort = given.get("sort");
    const [named, sign] = [this.sort.replace(/^-/, ""), this.sort.startsWith("-") ? -1 : 1];
    const key = this.headers.has(named) ? named : null;
    const sorted = (own) => {
      const values = new Map(own.map((row) => [row, valueOf(row, key) ?? null]));
      return own.toSorted((first, second) => {
        const [a, b] = [values.get(first), values.get(second)];
        return a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b)); // missing is last
      });
    };
    const parts = partsOf(rows, key);
    this.rows = parts.flatMap((part) => (key && !part.staysUnsorted ? sorted(part.rows) : part.rows));
    this.titles = new Map(parts.flatMap(({ title, rows }) => (title ? rows.map((row) => [row, title]) : [])));
    this.order =
      key && `${this.headers.get(key).firstChild.firstChild.textContent}, ${sign < 0 ? "falling" : "rising"}`;
    for (const [own, th] of this.headers) th.ariaSort = own === key ? (sign < 0 ? "descending" : "ascending") : null;
    this.shown = this.rows.slice(0, Math.max(Number(given.get("rows")) || 0, floorboard.LongTable.PAGE));
    return this.shown;
  }

  // `trs` are those of the rows that `arrange` returned.
  show(trs) {
    const { element } = floorboard;
    const colSpan = this.table.tHead.rows[0].cells.length;
    const across = (className, text) =>
      element("tr", { className }, element("td", { colSpan }, element("span", {}, text)));
    const titleOf = (place) => this.titles.get(this.shown[place]);
    const lines = trs.flatMap((tr, n) =>
      titleOf(n) && titleOf(n) !== titleOf(n - 1) ? [across("apart", titleOf(n)), tr] : tr,
    );
    const focused = document.activeElement;
    this.trs = trs;
    this.table.tBodies[0].replaceChildren(...(trs.length ? lines : [across("none", "No row matches.")]));
    if (focused !== document.activeElement && focused.isConnected) focused.focus({ preventScroll: true });
    this.table.classList.add("ready");
    this.more.hidden = this.shown.length === this.rows.length;
    this.more.textContent = `Show more (${this.shown.length} of ${this.rows.length.toLocaleString("en-US")})`;
  }
};

// Keeps the rows that pass every filter, and says what it did. A filter `says` what it keeps, and its `test` answers
// null for a row that lacks what it `needs`.
floorboard.sift = (rows, filters) => {
  const lacking = new Map();
  const kept = rows.filter((row) => {
    const answers = filters.map(({ test }) => test(row));
    const lacked = answers.includes(false) ? undefined : filters[answers.indexOf(null)]?.needs;
    if (lacked) lacking.set(lacked, (lacking.get(lacked) ?? 0) + 1);
    return answers.every(Boolean);
  });
  const [all, asked] = [floorboard.plural(rows.length, "row"), filters.map(({ says }) => says).join("; ")];
  const hidden = [...lacking].map(
    ([what, n]) =>
      ` ${n.toLocaleString("en-US")} ${n === 1 ? "is hidden as it lacks" : "are hidden as they lack"} ${what}.`,
  );
  return {
    kept,
    said: asked ? `${kept.length.toLocaleString("en-US")} of ${all}: ${asked}.${hidden.join("")}` : `${all}.`,
  };
};

// The filter for what was typed into a search field, or none.
floorboard.byWords = (typed, textOf) => {
  const isMatch = floorboard.matcher(typed);
  return typed.trim() ? [{ says: `matching “${typed.trim()}”`, test: (row) => isMatch(textOf(row)) }] : [];
};

// A list's rows, with the text that its filter searches.
floorboard.listed = (table) =>
  [...table.tBodies[0].rows].map((tr) => ({
    tr,
    text: `${tr.querySelector("th").textContent} ${tr.dataset.words ?? ""}`,
  }));

floorboard.cellValue = ({ tr }, key) => {
  const cell = tr.cells[key];
  const text = (cell.dataset.value ?? cell.firstChild?.textContent ?? "").trim();
  if (!cell.matches(".num")) return /^–?$/.test(text) ? null : text.toLowerCase();
  const number = parseFloat(text.replace(/^[~$]/, ""));
  return Number.isNaN(number) ? null : number;
};
