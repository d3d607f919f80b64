// What every page shares: state in the address, the visitor's place, and small helpers.
"use strict";
document.documentElement.classList.add("js", "loading");
// A page's controls stay out of sight until its scripts have run, or what was typed into them would be lost.
addEventListener("DOMContentLoaded", () => document.documentElement.classList.remove("loading"));

const floorboard = {
  root: document.currentScript.dataset.root,
  Z: Number(document.currentScript.dataset.z), // the half-width of a 95% interval, in standard errors
  LEVEL: Number(document.currentScript.dataset.level), // of significance
  FORMULA_STARTS: decodeURIComponent(document.currentScript.dataset.formulaStarts),

  // Keeps a form and the address alike, and calls `draw` with the form's values whenever either changes.
  // Returns a function that sets fields from a script. Back undoes a step, and a spell of typing is one step.
  follow(form, draw) {
    const fields = [...form.elements].filter((field) => field.name);
    const isChoice = (field) => field.type === "checkbox" || field.type === "radio";
    const usual = new Map(fields.map((field) => [field.name, field.type === "text" ? field.defaultValue : ""]));
    let typingIn = null;

    function fill(query) {
      for (const field of fields) {
        const values = query.has(field.name) ? query.getAll(field.name) : [usual.get(field.name)];
        if (isChoice(field)) field.checked = values.includes(field.value);
        else field.value = values.join(",");
      }
    }
    function save(isStep) {
      const query = new URLSearchParams([...new FormData(form)].filter(([name, value]) => value !== usual.get(name)));
      const address = new URL(location);
      address.search = query;
      if (address.href !== location.href) history[isStep ? "pushState" : "replaceState"](null, "", address);
      draw(new FormData(form));
    }
    function load() {
      typingIn = null;
      fill(new URLSearchParams(location.search));
      draw(new FormData(form));
    }

    document.addEventListener("input", ({ target }) => {
      if (target.form !== form || !target.name) return;
      const isStep = target !== typingIn;
      typingIn = target.matches("input") && !isChoice(target) ? target : null;
      save(isStep);
    });
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("reset", (event) => {
      event.preventDefault();
      const kept = fields.filter(({ dataset }) => "outlastsReset" in dataset);
      fill(new URLSearchParams(kept.map(({ name, value }) => [name, value])));
      save(true);
    });
    addEventListener("popstate", load);
    addEventListener("DOMContentLoaded", load);
    return (values, isStep = true) => {
      for (const field of fields.filter(({ name }) => name in values)) {
        if (isChoice(field)) field.checked = values[field.name].includes(field.value);
        else field.value = values[field.name];
      }
      typingIn = null;
      save(isStep);
    };
  },

  // Loads one of the site's data files, which answers by calling `loaded`. If it fails, the page says so and tries again.
  loading: new Map(),
  load(name) {
    if (!floorboard.loading.has(name)) {
      floorboard.loading.set(name, { ...Promise.withResolvers(), nFailures: 0 });
      floorboard.ask(name);
    }
    return floorboard.loading.get(name).promise;
  },
  ask(name) {
    const file = floorboard.loading.get(name);
    const ended = () => {
      script.remove();
      if (!file.isLoaded) file.timer = setTimeout(floorboard.ask, Math.min(1000 * 2 ** file.nFailures++, 30_000), name);
      floorboard.sayWhatFailed();
    };
    // A browser may have kept a broken copy.
    const src = `${floorboard.root}${name}.js${file.nFailures ? `?try=${file.nFailures}` : ""}`;
    const script = floorboard.element("script", { src, onload: ended, onerror: ended });
    clearTimeout(file.timer);
    document.head.append(script);
  },
  loaded(name, value) {
    Object.assign(floorboard.loading.get(name), { isLoaded: true }).resolve(value);
  },
  sayWhatFailed() {
    const failed = [...floorboard.loading].filter(([, it]) => it.nFailures && !it.isLoaded).map(([name]) => name);
    const [text, onclick] = floorboard.lacksScript
      ? ["A part of this page could not be loaded, so its controls are off.", () => location.reload()]
      : [failed.length && "Some data could not be loaded. Trying again…", () => failed.forEach(floorboard.ask)];
    const button = floorboard.element("button", { type: "button", onclick }, "Try now");
    document.getElementById("failed").replaceChildren(...(text ? [text, button] : []));
  },

  // A visitor's place is measured from the table, as the notes above it may not be written yet.
  tableTop: () => (document.querySelector(".scroll") ?? document.body).getBoundingClientRect().top,

  // Puts the keyboard at a row that has just been shown, or Tab would go on from the button below it.
  focusRow(tr) {
    tr?.querySelector("th")?.setAttribute("tabindex", "-1");
    tr?.querySelector("th")?.focus({ preventScroll: true });
  },

  element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter((child) => child !== null && child !== false && child !== undefined));
    return made;
  },

  paragraph: (className, ...children) => floorboard.element("p", { className }, ...children),

  // Marks a field as readable or not, and says under it what was read or what is wrong.
  sayRead(field, isGood, text) {
    field.ariaInvalid = String(!isGood);
    document.getElementById(`${field.name}-read`).textContent = text;
  },

  // Rounds the number as it reads to 15 digits, half up, as the pages and the command line do.
  formats: [0, 1, 2, 3].map(
    (n) =>
      new Intl.NumberFormat("en-US", {
        minimumFractionDigits: n,
        maximumFractionDigits: n,
        useGrouping: false,
        signDisplay: "negative",
      }),
  ),
  fixed: (value, digits = 2) =>
    Math.abs(value) < 1e9 ? floorboard.formats[digits].format(value.toPrecision(15)) : value.toExponential(digits),
  some: (names, most = 4) =>
    names.length <= most + 1 ? names.join(", ") : `${names.slice(0, most).join(", ")} and ${names.length - most} more`,
  plural: (count, word) => `${count.toLocaleString("en-US")} ${word}${count === 1 ? "" : "s"}`,
  withError: (value, error) => [
    floorboard.fixed(value),
    floorboard.element("span", { className: "pm" }, ` ± ${(error ?? null) === null ? "?" : floorboard.fixed(error)}`),
  ],
  shellWord: (text) => (/^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'"'"'`)}'`),

  // Whether a text has every typed word. "gpt4" finds gpt-4, and "8b" finds neither 1.8b nor 128b.
  matcher(typed) {
    const patterns = typed
      .split(/\s+/)
      .filter(Boolean)
      .map((word) => {
        const parts = word.match(/\d+|\p{L}+|[^-_]/gu) ?? [word];
        const escaped = parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
        return new RegExp((/^\d/.test(word) ? "(?<!\\d|\\d\\.)" : "") + escaped.join("[-_ ]?"), "iu");
      });
    return (text) => patterns.every((pattern) => pattern.test(text));
  },

  // A whole number as people type it, such as 250,000, 500K or 1.5M. It is null if that is unclear.
  count(typed) {
    const [, digits, unit] = typed
      .trim()
      .toLowerCase()
      .match(/^([^]*?)\s*(?:([kmbgt])(?:n|illion|rillion)?)?$/);
    const size = { k: 1e3, m: 1e6, b: 1e9, g: 1e9, t: 1e12 }[unit] ?? 1;
    const separator = digits.match(/^[1-9]\d{0,2}([\s_',.])\d{3}(\1\d{3})*$/)?.[1];
    const isGrouped = separator && !(unit && ",.".includes(separator)); // 1.500B is one and a half
    const plain = isGrouped ? digits.replace(/\D/g, "") : unit ? digits.replace(/,(\d{1,2})$/, ".$1") : digits;
    const value = /^(\d+\.?\d*|\.\d+)(e\+?\d+)?$/.test(plain) ? plain * size : NaN;
    return value < 2 ** 53 && Math.abs(value - Math.round(value)) < 1e-3 ? Math.round(value) : null;
  },
};

document.addEventListener("click", async ({ target }) => {
  if (target.closest("a[href]")) {
    const tables = [...document.querySelectorAll(".scroll")].map((table) => [table.scrollLeft, table.scrollTop]);
    history.replaceState({ top: floorboard.tableTop(), tables }, "");
  }
  if (target.matches(".show-later")) {
    const later = target.previousElementSibling.querySelectorAll(".later");
    for (const tr of later) tr.classList.remove("later");
    floorboard.focusRow(later[0]);
    target.remove();
  }
  if (!target.matches(".copy")) return;
  const code = target.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code);
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), 1500);
});

// Without one of its own scripts, a page shows its plain tables until it is loaded again.
addEventListener(
  "error",
  ({ target }) => {
    if (!target.defer) return;
    floorboard.lacksScript = true;
    document.documentElement.classList.remove("js");
    addEventListener("DOMContentLoaded", floorboard.sayWhatFailed);
  },
  true,
);

// A long table is drawn by a script, which is too late for the browser to find the visitor's place by itself.
addEventListener("load", () => {
  if (!history.state?.tables) return;
  scrollBy(0, floorboard.tableTop() - history.state.top);
  document.querySelectorAll(".scroll").forEach((table, place) => table.scrollTo(...history.state.tables[place]));
});

addEventListener("DOMContentLoaded", () => {
  const tab = document.querySelector(".tabs [aria-current]");
  if (tab) tab.parentElement.scrollLeft = tab.offsetLeft - 60;
});

for (const event of ["DOMContentLoaded", "hashchange"]) {
  addEventListener(event, () => {
    const linked = document.getElementById(location.hash.slice(1));
    const folded = linked?.closest("details:not([open])");
    if (folded) {
      folded.open = true;
      linked.scrollIntoView();
    }
  });
}
