// The side-by-side comparison. window.MODELS comes from data/models.js.
"use strict";
(() => {
  const { element, fixed } = floorboard;
  const form = document.getElementById("add");
  const holder = document.getElementById("comparison");
  const byName = new Map(Object.entries(window.MODELS).map(([id, model]) => [model.name, id]));
  const picks = new Set(floorboard.state().getAll("pick").filter((id) => Object.hasOwn(window.MODELS, id)));
  document.getElementById("names").append(...[...byName.keys()].sort().map((value) => element("option", { value })));

  function heading(id) {
    const { name, page } = window.MODELS[id];
    const onclick = () => {
      picks.delete(id);
      update();
    };
    const remove = element("button", { type: "button", ariaLabel: `Remove ${name}`, onclick }, "✕");
    return element("th", { scope: "col", className: "num" }, element("a", { href: page }, name), " ", remove);
  }

  function section(models, part, cell) {
    const names = new Set(models.flatMap((model) => Object.keys(model[part]).filter((name) => model[part][name])));
    return [...names].map((name) => {
      const values = models.map((model) => model[part][name]);
      const cells = values.map((value) => element("td", { className: "num" }, ...(value ? cell(value, values, name) : ["–"])));
      return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
    });
  }

  function score([value, note], values, name) {
    const rivals = values.filter(Boolean).map(([rival]) => rival);
    const isBest = rivals.length > 1 && value === (name.endsWith("↓") ? Math.min : Math.max)(...rivals);
    return [element(isBest ? "b" : "span", {}, fixed(value)), element("small", {}, note)];
  }

  function update() {
    const models = [...picks].map((id) => window.MODELS[id]);
    const plain = (value) => [value];
    holder.hidden = !models.length;
    holder.firstChild.replaceChildren(
      element("thead", {}, element("tr", {}, element("th", { scope: "col" }, "Model"), ...[...picks].map(heading))),
      element("tbody", {}, ...section(models, "averages", plain), ...section(models, "scores", score), ...section(models, "facts", plain)),
    );
    floorboard.save([...picks].map((id) => ["pick", id]));
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const typed = form.elements.model.value.trim();
    const close = [...byName.keys()].filter((name) => name.toLowerCase().includes(typed.toLowerCase()));
    const id = byName.get(typed) ?? (close.length === 1 ? byName.get(close[0]) : undefined);
    document.getElementById("status").textContent = id ? "" : "Choose one model from the list.";
    if (!id) return;
    picks.add(id);
    form.reset();
    update();
  };
  update();
})();
