// Whether one entry is really better than another, as `floorboard compare` says where it can't pair items. It follows
// likest_pairs.sql, analyse/compare.py and present/compare.py, and a test holds its numbers and words equal to theirs.
"use strict";

// `first` and `second` have a name, and their rows of site_compared.sql as `scores`.
floorboard.compare = (first, second, tools) => {
  const { fixed, some, LEVEL } = floorboard;
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const isKnown = (value) => value !== null && value !== undefined;
  const differ = (a, b) => isKnown(a) && isKnown(b) && a !== b;
  const unique = (values) => [...new Set(values)];
  const preferring = (pairs, isBetter) => (pairs.filter(isBetter).length >= 2 ? pairs.filter(isBetter) : pairs);

  // By Simpson's rule, on the scale of the tail's own height, so that a tiny p keeps its digits.
  function pValue(difference, stderr) {
    if (stderr === 0) return Number(difference === 0);
    const z = Math.abs(difference) / stderr;
    const [steps, width] = [400, Math.min(9, 36 / z) / 400];
    const heights = Array.from(
      { length: steps + 1 },
      (_, n) => (n % steps ? 2 + 2 * (n % 2) : 1) * Math.exp(-n * width * (z + (n * width) / 2)),
    );
    return Math.min(1, (Math.sqrt(2 / Math.PI) * Math.exp((-z * z) / 2) * sum(heights) * width) / 3);
  }

  // As seeded_test in stats/significance.py. Each side has its seeds' shares of the error of their mean.
  function seededP(difference, stderr, sides) {
    const variances = sides.map((errors) => sum(errors.map((error) => error ** 2)));
    const freedom = sum(variances) ** 2 / sum(variances.map((own, n) => own && own ** 2 / (sides[n].length - 1)));
    const shares = Array.from({ length: 201 }, (_, step) => Math.exp((((step - 160) / 40) * 6) / Math.sqrt(freedom)));
    const weights = shares.map((share) => Math.exp((freedom / 2) * (Math.log(share) - share + 1)));
    const tests = shares.map((share) => pValue(difference, Math.sqrt(stderr ** 2 + sum(variances) / share)));
    return sum(tests.map((p, n) => p * weights[n])) / sum(weights);
  }

  function seededMargin(stderr, sides) {
    let [low, high] = [0, 14 * Math.hypot(stderr, ...sides.flat())];
    for (let step = 0; step < 20; step++) {
      const middle = (low + high) / 2;
      [low, high] = seededP(middle, stderr, sides) > LEVEL ? [middle, high] : [low, middle];
    }
    return high;
  }

  function seedErrors(scores, slopes) {
    const errors = new Map();
    for (const [n, { score: mean, seed_scores: seeds = [] }] of scores.entries()) {
      const scale = slopes[n] / Math.sqrt(seeds.length * (seeds.length - 1));
      for (const { seed, score } of seeds) errors.set(seed, (errors.get(seed) ?? 0) + scale * (score - mean));
    }
    return [...errors.values()];
  }

  // As the macro `differing`: each tool has its own terms for most settings, so they are compared only within one.
  function protocolChanges(a, b) {
    const [first, second] = [a, b].map(({ protocol }) => ({ ...protocol, pass_k: protocol.pass_k ?? "1" }));
    const differs = (key) => differ(first[key], second[key]);
    const isCommon = (key) =>
      ["tool", "variant", "metric", "shots", "version", "chat_template", "pass_k"].includes(key);
    const follows = { prompt: ["variant"], pattern: ["variant", "filter"] };
    return Object.keys(first)
      .filter((key) => differs(key) && (isCommon(key) || !["tool", ...(follows[key] ?? [])].some(differs)))
      .map((key) => {
        const [own, other] = [first[key], second[key]];
        if (key === "tool") return `tools differ: ${tools[own]} against ${tools[other]}`;
        return `${key === "shots" ? "" : `${key.replace("chat_", "chat ")} `}${own} against ${other}`;
      });
  }

  function versionChanges(a, b) {
    if (differ(a.tool, b.tool)) return [];
    const task = Object.keys(a.versions ?? {}).find((key) => differ(a.versions[key], b.versions?.[key]));
    const found = task ? [`task version ${a.versions[task]} against ${b.versions[task]}`] : [];
    const [own, other] = [a, b].map((score) => score.harness_commit?.slice(0, 7));
    if (
      a.tool_version !== b.tool_version &&
      [a, b].every((score) => score.tool_version || score.source_kind === "results")
    ) {
      const tool = (a.tool ?? b.tool ?? "lm_eval").replace("lm_eval", "harness");
      found.push(`${tool} ${a.tool_version ?? "unrecorded"} against ${b.tool_version ?? "unrecorded"}`);
    } else if (!a.tool_version && !b.tool_version && differ(own, other)) found.push(`harness ${own} against ${other}`);
    return found;
  }

  function pairOf(a, b) {
    const hasAll = (all, tasks) => tasks.every((task) => all.includes(task));
    const isComplete = a.is_complete && b.is_complete;
    const isCutAlike =
      (isKnown(a.extent) && a.extent === b.extent) ||
      (isKnown(a.n_items) && a.n_items === b.n_items && a.is_run && b.is_run);
    const isUsable =
      isComplete || (isCutAlike && (!a.tasks || !b.tasks || hasAll(a.tasks, b.tasks) || hasAll(b.tasks, a.tasks)));
    const canPair = Boolean(a.is_verified && b.is_verified && a.tool === b.tool);
    const [protocol, versions] = [protocolChanges(a, b), versionChanges(a, b)];
    // The command never sets a run against a published number. The page does where the two share nothing else.
    if (first.isPublished !== second.isPublished)
      protocol.unshift(first.isPublished ? "a published number against a run" : "a run against a published number");
    const unlikeness = [
      !(isUsable || canPair),
      differ(a.tool, b.tool),
      protocol.length,
      !isComplete,
      !isUsable,
      versions.length,
      b.preference,
      a.preference,
    ];
    return { a, b, benchmark: a.benchmark, isComplete, isUsable, canPair, protocol, versions, unlikeness };
  }

  function mostAlike() {
    const best = new Map();
    for (const b of second.scores) {
      for (const a of first.scores.filter(({ benchmark, unit }) => benchmark === b.benchmark && unit === b.unit)) {
        const [pair, rival] = [pairOf(a, b), best.get(b.benchmark)];
        const gap = rival && pair.unlikeness.map((value, place) => value - rival.unlikeness[place]).find(Boolean);
        if (!rival || gap < 0) best.set(b.benchmark, pair);
      }
    }
    return [...best.values()];
  }

  // `weights` carry each pair's scores, by `key`, and `slopes` their errors, into the row.
  function rowOf(benchmark, pairs, key, weights, slopes) {
    const side = (name) => sum(pairs.map((pair, n) => weights[n] * pair[name][key]));
    const error = (name) =>
      pairs.every((pair) => isKnown(pair[name].stderr) || (pair.a.seed_scores && pair.b.seed_scores))
        ? Math.hypot(...pairs.map((pair, n) => slopes[n] * (pair[name].stderr ?? 0)))
        : null;
    const [a, b, errors] = [side("a"), side("b"), [error("a"), error("b")]];
    const stderr = errors.includes(null) ? null : Math.hypot(...errors);
    const seeds = ["a", "b"].map((name) =>
      seedErrors(
        pairs.map((pair) => pair[name]),
        slopes,
      ),
    );
    const hasSeeds = seeds.flat().some((error) => Math.abs(error) > 1e-9);
    const p = stderr === null ? null : hasSeeds ? seededP(a - b, stderr, seeds) : pValue(a - b, stderr);
    const margin = hasSeeds ? seededMargin(stderr, seeds) : floorboard.Z * stderr;
    const test = hasSeeds ? "t over seeds and items" : "unpaired z";
    const changes = unique(pairs.flatMap(({ protocol, versions }) => [...protocol, ...versions]));
    const lead = pairs[0].b.is_undirected ? 0 : (a - b) * (pairs[0].b.lower_is_better ? -1 : 1);
    return { benchmark, pairs, a, b, errors, stderr, p, adjusted: p, test, margin, changes, lead };
  }

  function average(usable) {
    let pairs = usable.filter(({ a, b }) => a.can_count && b.can_count);
    for (const isBetter of [(it) => !it.protocol.length, (it) => it.isComplete, (it) => !it.versions.length])
      pairs = preferring(pairs, isBetter);
    if (pairs.length < 2) return null;
    const parts = pairs.map(({ b }) => b.part);
    const weights = parts.map((part) => 1 / (unique(parts).length * parts.filter((other) => other === part).length));
    const slopes = pairs.map(({ b }, n) => weights[n] * b.slope);
    return { ...rowOf("avg", pairs, "normalized", weights, slopes), isAverage: true };
  }

  const isSignificant = (row) => row.adjusted !== null && row.adjusted < LEVEL;
  const betterFirst = ({ a, b, lead }) => (lead >= 0 ? [a, b] : [b, a]).map((value) => fixed(value)).join(" against ");

  function pText(p) {
    if (p < 1e-100) return "p < 1e-100";
    const [digits, power] = p.toExponential(1).split("e");
    return `p = ${power < -4 ? `${Number(digits)}e-${power.slice(1).padStart(2, "0")}` : Number(p.toPrecision(2))}`;
  }

  function onOne(row) {
    const [ahead, behind] = row.lead >= 0 ? [first.name, second.name] : [second.name, first.name];
    const [where, size] = [row.isAverage ? "average" : row.benchmark, fixed(Math.abs(row.lead))];
    const gap =
      row.pairs[0].b.unit === "percent" ? `${size} points on ${where}` : `${size} on ${where}, at ${betterFirst(row)}`;
    if (!row.lead && row.adjusted === null) return `${first.name} and ${second.name} have the same score on ${where}.`;
    if (row.changes.length) {
      return `${ahead} leads ${behind} by ${gap}, but they were not measured alike (${some(row.changes, 2)}), so the gap may come from that. Run both in the same way.`;
    }
    if (row.adjusted === null)
      return `${ahead} leads ${behind} by ${gap}. There are no standard errors to test that with.`;
    if (isSignificant(row))
      return `${ahead} is better than ${behind}, by ${gap} (${row.test}, ${pText(row.adjusted)}).`;
    return `${first.name} and ${second.name} can't be told apart: the gap of ${gap} may be noise (${row.test}, ${pText(row.adjusted)}).`;
  }

  const sides = [
    [first.name, 1],
    [second.name, -1],
  ];

  function onSeveral(rows) {
    const clear = rows.filter(isSignificant);
    if (!clear.length)
      return `${first.name} and ${second.name} can't be told apart on ${some(rows.map(({ benchmark }) => benchmark))}.`;
    const changes = unique(clear.flatMap((row) => row.changes));
    const parts = sides.flatMap(([name, sign]) => {
      const won = clear.filter(({ lead }) => sign * lead > 0).map(({ benchmark }) => benchmark);
      return won.length ? [`${name} ${changes.length ? "leads" : "is better"} on ${some(won)}`] : [];
    });
    const doubt = changes.length
      ? ` They were not measured alike (${some(changes, 2)}), so a gap may come from that.`
      : "";
    return `Of ${rows.length} shared benchmarks, ${parts.join(" and ")}${clear.length < rows.length ? "; the rest may be noise" : ""}.${doubt}`;
  }

  function conclusion(all) {
    const isUndirected = (row) => row.pairs[0].b.is_undirected;
    const unknown = all.filter(isUndirected).map(({ benchmark }) => benchmark);
    const rows = all.filter((row) => !isUndirected(row));
    const caveat = `Nothing says whether higher or lower is better on ${some(unknown)}, so neither is called ahead there.`;
    return [...(rows.length ? [whoLeads(rows)] : []), ...(unknown.length ? [caveat] : [])].join(" ");
  }

  function whoLeads(rows) {
    const main =
      rows.at(-1).isAverage || rows.length === 1 ? rows.slice(-1) : rows.filter(({ adjusted }) => adjusted !== null);
    const isTold = (row) =>
      main.includes(row) ||
      main.some((told) => isSignificant(told) && told.pairs.includes(row.pairs[0]) && told.lead * row.lead > 0);
    const others = rows.filter(
      (row) => !isTold(row) && !row.pairs[0].b.is_subtask && (isSignificant(row) || row.adjusted === null),
    );
    const sentences = main.length ? [main.length === 1 ? onOne(main[0]) : onSeveral(main)] : [];
    for (const [name, sign] of sides) {
      const won = others.filter(({ lead }) => sign * lead > 0);
      const scores = won.map(
        (row) => `${row.benchmark} (${betterFirst(row)}${row.changes.length ? ", not measured alike" : ""})`,
      );
      if (won.length) sentences.push(`${name} is ahead on ${some(scores, 3)}.`);
    }
    return sentences.join(" ") || `${first.name} and ${second.name} have the same scores.`;
  }

  const pairs = mostAlike();
  const usable = pairs.filter(({ isUsable }) => isUsable);
  const rows = usable.map((pair) => rowOf(pair.benchmark, [pair], "score", [1], [1]));
  const tested = rows.filter(({ p }) => p !== null).sort((a, b) => a.p - b.p);
  let holm = 0;
  for (const [n, row] of tested.entries())
    row.adjusted = holm = Math.max(holm, Math.min(1, (tested.length - n) * row.p));
  rows.push(...[average(usable)].filter(Boolean));
  for (const row of rows) row.isSignificant = isSignificant(row);
  return { pairs, rows, nTests: tested.length, verdict: rows.length ? conclusion(rows) : null };
};
