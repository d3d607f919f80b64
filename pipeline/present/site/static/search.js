// The site's search, and the comparison's choice of model.
"use strict";

// Each line is [name, value, what it holds, its other names, those of what is probably the same, other words], and they
// come with the most to show first. The exact name leads, then its other spellings, then ever looser matches.
floorboard.search = (lines, typed) => {
  const plain = (text) => text.toLowerCase().replace(/[-_\s]/g, "");
  const hasPhrase = floorboard.matcher(typed.trim().replace(/\s+/g, "-"));
  const hasWords = floorboard.matcher(typed.replace(/(?<=\w)-(?=\w)/g, " "));
  const [wanted, tiers] = [plain(typed), [[], [], [], [], []]];
  for (const line of wanted ? lines : []) {
    const [name, , , aliases, likely, words] = line;
    const [own, all] = [
      [name, ...aliases],
      [name, ...aliases, ...likely],
    ];
    const tier = [
      () => own.some((text) => text.toLowerCase() === typed.trim().toLowerCase()),
      () => all.some((text) => plain(text) === wanted),
      () => all.some(hasPhrase),
      () => hasWords(name),
      () => hasWords([...own, words].join(" ")),
    ].findIndex((holds) => holds());
    tiers[tier]?.push(line);
  }
  return tiers.flat();
};

// A field that offers the matches of the data file `source` as you type. Without `seeAll`, it lists them all if asked.
floorboard.finder = (input, source, choose, seeAll) => {
  const { element } = floorboard;
  const MOST = 10;
  const lines = () => floorboard.load(source);
  const list = element("ul", { id: `${input.id}-matches`, role: "listbox", ariaLabel: "Matches", hidden: true });
  const status = element("span", { className: "visually-hidden", role: "status" });
  const note = (text) => element("li", { role: "option", ariaDisabled: "true", className: "note" }, text);
  let [options, active] = [[], 0];
  Object.assign(input, { role: "combobox", autocomplete: "off", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list, status);

  function show(isOpen) {
    list.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
    options.forEach((item, place) => (item.ariaSelected = String(place === active)));
    if (!isOpen || !options.length) return input.removeAttribute("aria-activedescendant");
    input.setAttribute("aria-activedescendant", options[active].id);
    options[active].scrollIntoView({ block: "nearest" });
  }

  function take(value) {
    input.value = "";
    show(false);
    choose(value);
  }

  async function find(most = MOST) {
    if (!options.length) list.replaceChildren(note("Loading…"));
    show(Boolean(input.value.trim()));
    const all = await lines();
    const typed = input.value.trim();
    const found = floorboard.search(all, typed);
    const option = (place, onclick, ...text) =>
      element("li", { id: `${list.id}-${place}`, role: "option", onclick }, ...text);
    options = found
      .slice(0, most)
      .map(([name, value, holds], n) => option(n, () => take(value), name, element("small", {}, holds)));
    const more = () => (seeAll ? seeAll(typed) : find(Infinity));
    if (found.length > most)
      options.push(option(most, more, element("b", {}, `All ${floorboard.plural(found.length, "result")}`)));
    active = most > MOST ? MOST : 0;
    list.replaceChildren(...(found.length ? options : [note("Nothing matches.")]));
    status.textContent = typed && `${found.length} found`;
    show(Boolean(typed) && document.activeElement === input);
  }

  let finding;
  input.addEventListener("focus", lines);
  input.addEventListener("input", () => (finding = find()));
  input.addEventListener("blur", () => show(false));
  list.addEventListener("mousedown", (event) => event.preventDefault()); // the field keeps the focus
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Escape") show(false);
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    await finding;
    if (!options.length || !input.value.trim()) return;
    if (!step) return options[active].click();
    active = (active + step + options.length) % options.length;
    show(true);
  });
};

// The page's header calls this, so that the search works while a long page is still loading.
floorboard.startSearch = (input) => {
  const open = (page) => (location.href = floorboard.root + page);
  floorboard.finder(input, "data/search", open, (q) => open(`search.html?${new URLSearchParams({ q })}`));
  input.disabled = false;
};
