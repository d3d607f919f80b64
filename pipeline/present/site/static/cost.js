// The cost calculator. The page holds listed prices only.
"use strict";
(() => {
  const form = document.getElementById("controls");
  const set = floorboard.follow(form, draw);
  const rows = floorboard.listed(document.querySelector("table"));
  const table = new floorboard.LongTable(document.querySelector("table"), set);
  floorboard.offerDownload([table]);
  const everyModel = document.getElementById("every-model");
  everyModel.onclick = () => set({ model: "" });

  function dollars(cost) {
    const digits =
      cost && cost < 0.1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
    return `$${cost.toLocaleString("en-US", digits)}`;
  }

  function tokens(given, name) {
    const count = given.get(name).trim() ? floorboard.count(given.get(name)) : 0;
    const fault = "That can't be read. Write a whole number, such as 250000, 500K or 2M.";
    floorboard.sayRead(form.elements[name], count !== null, count === null ? fault : floorboard.plural(count, "token"));
    return count;
  }

  function draw(given) {
    const [input, output, model] = [tokens(given, "input"), tokens(given, "output"), given.get("model")];
    const { kept, said } = floorboard.sift(rows, [
      ...floorboard.byWords(given.get("q"), ({ text }) => text),
      ...(model ? [{ says: `the model is ${model}`, test: ({ tr }) => tr.dataset.model === model }] : []),
    ]);
    const isRead = input !== null && output !== null;
    for (const row of kept)
      row.cost = isRead ? (input * row.tr.dataset.input + output * row.tr.dataset.output) / 1e6 : null;
    kept.sort((a, b) => a.cost - b.cost);
    const shown = table.arrange(kept, given, (row, key) => (key === "1" ? row.cost : floorboard.cellValue(row, key)));
    for (const { tr, cost } of kept) tr.cells[1].dataset.value = cost === null ? "" : cost.toPrecision(12);
    for (const { tr, cost } of shown) tr.cells[1].textContent = cost === null ? "–" : dollars(cost);
    table.show(shown.map(({ tr }) => tr));
    Object.assign(everyModel, {
      hidden: !model,
      textContent: `Only ${model} ✕`,
      ariaLabel: `Only ${model}. Show every model`,
    });
    const workload = isRead
      ? ` For ${floorboard.plural(input, "input token")} and ${floorboard.plural(output, "output token")}.`
      : "";
    document.getElementById("count").textContent = said + workload;
  }
})();
