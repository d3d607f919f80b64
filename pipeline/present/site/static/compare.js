// The comparison's page: a verdict on every pair of the chosen models, and their scores side by side.
"use strict";
(() => {
  const { element, paragraph, withError } = floorboard;
  const form = document.getElementById("controls");
  const set = floorboard.follow(form, draw);
  const picks = () => [...new Set(form.elements.pick.value.split(",").filter((id) => /^[0-9a-f]{16}$/.test(id)))];
  const setPicks = (ids) => set({ pick: ids.join(",") });
  const sources = [...form.elements.board.options].map(({ value }) => value).filter(Boolean);
  floorboard.finder(document.getElementById("add"), "data/entries", (id) => setPicks([...picks(), id]));

  const small = (...text) => element("small", {}, ...text);
  const number = (...children) => element("td", { className: "num" }, ...children);
  const line = (title, cells) => element("tr", {}, element("th", { scope: "row" }, ...[title].flat()), ...cells);
  const tags = (marks) =>
    Object.entries(marks).flatMap(([code, text]) => [element("span", { className: `tag ${code}` }, text), " "]);

  // Two models, from the source on which they share the most, or from `wanted` if they share any there. Failing both,
  // one's runs are set against the other's published numbers.
  function comparison(a, b, wanted, tools) {
    const from = (first, second) => {
      const sides = [a, b].map(({ name, scores }, n) => {
        const source = n ? second : first;
        return { name, scores: scores[source] ?? [], isPublished: source !== sources[0] };
      });
      return { models: [a, b], sources: [first, second], ...floorboard.compare(...sides, tools) };
    };
    const size = ({ rows, pairs }) => rows.length + pairs.length / 1000;
    const fullest = (found) => found.sort((x, y) => size(y) - size(x));
    const alike = fullest(sources.map((name) => from(name, name)));
    const across = fullest(
      sources.flatMap((first) => sources.flatMap((second) => (first === second ? [] : from(first, second)))),
    );
    return [...alike.filter((it) => it.sources[0] === wanted), ...alike, ...across].find(size) ?? alike[0];
  }

  function heading({ id, name, page }, canRemove) {
    const onclick = () => setPicks(picks().filter((other) => other !== id));
    const remove = element("button", { type: "button", className: "plain", ariaLabel: `Remove ${name}`, onclick }, "✕");
    return element("th", { scope: "col", className: "num" }, element("a", { href: page }, name), canRemove && remove);
  }

  function gapCell(row, pair, nTests) {
    if (!row) return element("td", { className: "num gap none" }, pair ? "on different items" : "");
    const isChance = row.p !== null && row.p < floorboard.LEVEL && !row.isSignificant;
    const remarks = [
      isChance && `Among ${nTests} benchmarks, this may be chance`,
      row.changes.length > 0 && `Not measured alike: ${floorboard.some(row.changes, 2)}`,
    ];
    const [gap, test] = floorboard.gapTexts(row);
    const why = remarks.filter(Boolean).map((text) => element("small", { className: "why" }, text));
    return element("td", { className: "num gap" }, gap, " ", small(test), ...why);
  }

  function figureCell(value, error, isBest, ...more) {
    const [figure, margin] = withError(value, error);
    return number(element(isBest ? "b" : "span", {}, figure), margin, ...more);
  }

  function scoreCell(score, isBest) {
    if (!score) return element("td", { className: "num none" }, "–");
    const protocol = [!score.marks.shots && (score.protocol.shots ?? "shots not given"), score.metric]
      .filter(Boolean)
      .join(", ");
    return figureCell(score.score, score.stderr, isBest, small(protocol, " ", ...tags(score.marks)));
  }

  // With two models, each shows the score that was set against the other's. `against` compares any two.
  function scoreLines(models, against) {
    const found = models.length === 2 && against(...models);
    const lines = [...new Set(models.flatMap(({ all }) => all.map(({ benchmark }) => benchmark)))].flatMap(
      (benchmark) => {
        const own = (it) => it.benchmark === benchmark && !it.isAverage;
        const pair = found && found.pairs.find(own);
        const scores = models.map((model, place) => (pair ? [pair.a, pair.b][place] : model.all.find(own)));
        if (scores.every((score) => !score || score.is_subtask) && !form.elements.parts.checked) return [];
        const beats = (place, rival) => {
          const row = against(models[place], models[rival]).rows.find(own);
          return (
            row &&
            floorboard.isClear(row) &&
            row.lead > 0 &&
            row.pairs[0].a === scores[place] &&
            row.pairs[0].b === scores[rival]
          );
        };
        const rivals = (place) => [...models.keys()].filter((other) => other !== place && scores[other]);
        const cells = scores.map((score, place) =>
          scoreCell(score, rivals(place).length > 0 && rivals(place).every((rival) => beats(place, rival))),
        );
        const { name, page, lower_is_better } = scores.find(Boolean);
        const title = [page ? element("a", { href: page }, name) : name, lower_is_better ? " ↓" : ""];
        const tr = line(title, found ? [...cells, gapCell(found.rows.find(own), pair, found.nTests)] : cells);
        return [{ tr, n: scores.filter(Boolean).length + Boolean(pair), isPaired: Boolean(pair) }];
      },
    );
    return lines.sort((a, b) => b.n - a.n);
  }

  function averageLines({ rows }) {
    return rows
      .filter(({ isAverage }) => isAverage)
      .map((row) => {
        const cell = (side) =>
          figureCell([row.a, row.b][side], row.errors[side], floorboard.isClear(row) && row.lead > 0 === !side);
        const names = row.pairs.map(({ b }) => b.name);
        return line(
          [`Average of ${names.length} shared benchmarks`, small(floorboard.some(names, 8))],
          [cell(0), cell(1), gapCell(row)],
        );
      });
  }

  function factLines(models, part, title, cell) {
    const names = new Set(models.flatMap((model) => Object.keys(model[part]).filter((name) => model[part][name])));
    return [...names].map((name) => {
      const cells = models.map((model) => number(...(model[part][name] ? cell(model[part][name]) : ["–"])));
      return line(title(name), models.length === 2 ? [...cells, element("td", { className: "gap" })] : cells);
    });
  }

  const standing = ([avg, error, n, status, place]) => [
    ...withError(avg, error),
    small(`over ${n}, ${place ? `rank ${place}` : status === "ranked" ? "not ranked with the main group" : status}`),
  ];

  function fill(table, models, lines, canRemove) {
    const gap =
      models.length === 2 &&
      element("th", { scope: "col", className: "num gap" }, "First minus second", small("with its 95% interval"));
    const headings = [element("th", { scope: "col" }, "Benchmark"), ...models.map((it) => heading(it, canRemove)), gap];
    table.style.setProperty("--models", models.length);
    table.replaceChildren(element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...lines));
    return table;
  }

  // Of more than two models, each pair's own table is folded under its verdict.
  function folded(found, against) {
    const details = element("details", {}, element("summary", {}, "The gap on each benchmark"));
    const open = () => {
      const lines = scoreLines(found.models, against).flatMap(({ tr, isPaired }) => (isPaired ? tr : []));
      details.append(
        fill(element("table", { className: "comparison" }), found.models, [...averageLines(found), ...lines]),
      );
    };
    details.addEventListener("toggle", open, { once: true });
    return details;
  }

  // Its `all` scores have those of the wanted source first.
  function modelOf(id, { entries, abouts }, wanted) {
    const unpacked = ([about, score, stderr, normalized]) => ({ ...abouts[about], score, stderr, normalized });
    const scores = Object.fromEntries(
      Object.entries(entries[id].scores).map(([name, own]) => [name, own.map(unpacked)]),
    );
    return {
      ...entries[id],
      id,
      scores,
      all: [...new Set([wanted, ...sources])].flatMap((name) => scores[name] ?? []),
    };
  }

  async function draw(given) {
    const [ids, wanted] = [picks(), given.get("board")];
    const files = await Promise.all(ids.map((id) => floorboard.load(`data/entries-${id[0]}`)));
    if (String(ids) !== String(picks())) return;
    const models = ids.flatMap((id, place) => (files[place].entries[id] ? [modelOf(id, files[place], wanted)] : []));
    const { tools, titles } = files[0] ?? {};
    const known = new Map();
    const against = (a, b) =>
      known.get(a.id + b.id) ?? known.set(a.id + b.id, comparison(a, b, wanted, tools)).get(a.id + b.id);
    const pairs = models.flatMap((first, place) => models.slice(place + 1).map((second) => against(first, second)));
    const verdicts = pairs.map((found) => {
      const card = floorboard.verdictCard(found, sources[0]);
      if (pairs.length > 1 && found.pairs.length) card.append(folded(found, against));
      return card;
    });
    const hint = paragraph("empty", `Add ${models.length ? "another model" : "two models, or pick them on a board"}.`);
    document.getElementById("verdicts").replaceChildren(...(verdicts.length ? verdicts : [hint]));
    const nSources = sources.filter((name) => models.some(({ scores }) => scores[name])).length;
    form.elements.board.parentElement.hidden = nSources < 2 && !wanted;
    form.elements.parts.parentElement.hidden = !models.some(({ all }) => all.some(({ is_subtask }) => is_subtask));
    document.getElementById("comparison").hidden = !models.length;
    const lines = [
      ...(pairs.length === 1 ? averageLines(pairs[0]) : []),
      ...scoreLines(models, against).map(({ tr }) => tr),
      ...factLines(models, "averages", (name) => `AVG on ${titles[name]}`, standing),
      ...factLines(models, "facts", String, (value) => [value]),
    ];
    const table = fill(document.querySelector("#comparison table"), models, lines, true);
    table.parentElement.classList.toggle("many-models", models.length > 3);
  }
})();
