// The cost calculator. The page holds listed prices only.
"use strict";
(() => {
  const form = document.getElementById("workload");
  if (!form) return;
  const save = floorboard.bind(form);
  const body = document.querySelector("tbody");
  const rows = [...body.rows].map((tr) => ({ tr, text: `${tr.cells[0].textContent} ${tr.cells[1].textContent}`.toLowerCase() }));
  const dollars = (cost) => {
    const digits = cost && cost < 0.1 ? { maximumSignificantDigits: 3 } : { minimumFractionDigits: 2, maximumFractionDigits: 2 };
    return `$${cost.toLocaleString("en-US", digits)}`;
  };

  function update() {
    const tokens = (name) => Math.max(Number(form.elements[name].value), 0);
    const kept = rows.filter(({ text }) => text.includes(form.elements.q.value.trim().toLowerCase()));
    for (const row of kept) {
      row.cost = (tokens("input") * row.tr.dataset.input + tokens("output") * row.tr.dataset.output) / 1e6;
      row.tr.cells[2].firstChild.textContent = dollars(row.cost);
    }
    body.replaceChildren(...kept.sort((a, b) => a.cost - b.cost).map(({ tr }) => tr));
    save();
  }

  form.addEventListener("input", update);
  update();
})();
