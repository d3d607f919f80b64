// The page of all that a search finds.
"use strict";
(() => {
  const { element } = floorboard;
  const form = document.getElementById("controls");
  floorboard.follow(form, async () => {
    const lines = await floorboard.load("data/search");
    const typed = form.elements.q.value.trim();
    const items = floorboard
      .search(lines, typed)
      .map(([name, href, holds]) => element("li", {}, element("a", { href }, name), element("small", {}, holds)));
    document.getElementById("results").replaceChildren(...items);
    document.getElementById("count").textContent =
      typed && `${floorboard.plural(items.length, "result")} for “${typed}”.`;
  });
})();
