// Files for a visitor to save.
"use strict";

floorboard.save = (name, lines) => {
  const href = URL.createObjectURL(new Blob([`${lines.join("\n")}\n`], { type: "text/plain;charset=utf-8" }));
  floorboard.element("a", { href, download: name }).click();
};

// No text in it can start a spreadsheet's formula.
floorboard.csvLine = (values) => {
  const guarded = (text) => (text && floorboard.FORMULA_STARTS.includes(text[0]) ? `'${text}` : text);
  const quoted = (text) => (/[",\n\r]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return values.map((value) => (typeof value === "string" ? quoted(guarded(value)) : (value ?? ""))).join(",");
};

// The page's button saves the rows of these LongTables that pass the filters, in their order.
floorboard.offerDownload = (tables) => {
  // A cell's value, and all that is printed beside it.
  function fieldsOf(row, key) {
    const cell = row.tr.cells[key];
    const tidy = (nodes) => nodes.map(({ textContent }) => textContent.replace(/\s+/g, " ").trim()).filter(Boolean);
    const [asides, rest] = [[...cell.querySelectorAll(".pm, small")], cell.cloneNode(true)];
    for (const aside of rest.querySelectorAll(".pm, small")) aside.remove();
    const [text = ""] = tidy([rest]);
    const notes = [...(text.startsWith("~") ? ["estimate"] : []), ...tidy(asides)];
    return [cell.matches(".num") ? floorboard.cellValue(row, key) : text || notes.shift(), notes.join("; ")];
  }

  // Of several lists, each row says which it is from.
  document.getElementById("download").onclick = ({ target }) => {
    const titles = [...tables[0].headers.values()].flatMap(({ textContent }) => [textContent, `${textContent} notes`]);
    const lines = tables.flatMap((table) =>
      table.rows.map((row) => [
        ...[...table.headers.keys()].flatMap((key) => fieldsOf(row, key)),
        tables.length > 1 ? table.table.parentElement.ariaLabel : "",
        document.getElementById("count").textContent,
      ]),
    );
    const isKept = (_, n) => (n % 2 === 0 && n < titles.length) || lines.some((line) => line[n]);
    const csv = [[...titles, "Table", "Filters"], ...lines].map((line) => line.filter(isKept));
    floorboard.save(`${target.dataset.name}-${lines.length}-rows.csv`, csv.map(floorboard.csvLine));
  };
};
