// What every page shares: state in the URL, copy buttons, and small helpers.
"use strict";
document.documentElement.classList.add("js");

const floorboard = {
  state: () => new URLSearchParams(location.search),

  // Fills a form from the URL. Returns a function that writes it back, with any further values.
  bind(form) {
    const fields = [...form.elements].filter((field) => field.name);
    const isChoice = (field) => field.type === "checkbox" || field.type === "radio";
    for (const field of fields) {
      const value = floorboard.state().get(field.name);
      if (value !== null && isChoice(field)) field.checked = field.value === value;
      else if (value !== null) field.value = value;
    }
    form.addEventListener("submit", (event) => event.preventDefault());
    return (more = []) => floorboard.save([...new FormData(form), ...more]);
  },

  save(pairs) {
    const query = new URLSearchParams(pairs.filter(([, value]) => value !== "")).toString();
    history.replaceState(null, "", location.pathname + (query && `?${query}`) + location.hash);
  },

  element(tag, properties = {}, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
  },

  // Half up, as the pages and the command line round.
  fixed: (value, digits = 2) => (value + Math.sign(value) * 1e-9).toFixed(digits).replace(/^-(0\.0*)$/, "$1"),
};

document.addEventListener("click", async ({ target }) => {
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

addEventListener("DOMContentLoaded", () => {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked?.tagName === "DETAILS") linked.open = true;
});
