// One pair of models in words: the verdict, the gap with its interval, and how the two were measured differently.
"use strict";
(() => {
  const { element, fixed, paragraph, shellWord, some } = floorboard;

  // Shots that aren't recorded differ from no others, but they are unlikely to be another's unusual ones.
  const isDoubtful = ({ a, b }) => (a.marks.shots && !b.protocol.shots) || (b.marks.shots && !a.protocol.shots);
  const named = (pairs) => some([...new Set(pairs.map(({ b }) => b.name))]);

  floorboard.isClear = (row) => row.isSignificant && !row.changes.length && !row.pairs.some(isDoubtful);

  // The interval and p are of one test, so that they always agree.
  floorboard.gapTexts = ({ a, b, margin, p }) => {
    const digits = Math.abs(Math.abs(a - b) - margin) < 0.05 ? 3 : 1;
    const interval = `${fixed(a - b - margin, digits)} to ${fixed(a - b + margin, digits)}`;
    const test = p === null ? "no errors to test with" : `${interval}, p ${p < 0.001 ? "< 0.001" : `= ${fixed(p, 3)}`}`;
    return [`${a > b ? "+" : ""}${fixed(a - b)}`, test];
  };

  function gapOf({ rows, models: [first, second] }) {
    const main = rows.find(({ isAverage }) => isAverage) ?? rows.find(({ pairs }) => !pairs[0].b.is_subtask) ?? rows[0];
    const [gap, test] = floorboard.gapTexts(main);
    const where = main.isAverage ? `the average of ${main.pairs.length} benchmarks` : main.pairs[0].b.name;
    const untested = main.pairs.filter(({ a, b }) => a.stderr === null || b.stderr === null);
    const rest =
      main.p === null
        ? `It has no interval, as an error is unknown on ${named(untested)}.`
        : `Its 95% interval is ${test}${main.p < floorboard.LEVEL ? "" : ", so it may be noise"}.`;
    return paragraph(
      "the-gap",
      `On ${where}, ${first.name} minus ${second.name} is `,
      element("b", {}, gap),
      `. ${rest}`,
    );
  }

  function differences({ rows }) {
    const pairs = rows.flatMap((row) => (row.isAverage ? [] : row.pairs));
    const changes = pairs.flatMap((pair) => [...pair.protocol, ...pair.versions].map((text) => ({ text, pair })));
    const listed = [...Map.groupBy(changes, ({ text }) => text)].map(
      ([text, own]) =>
        `${text} on ${own.length === pairs.length && own.length > 1 ? "every benchmark" : named(own.map(({ pair }) => pair))}`,
    );
    const doubtful = pairs.filter(isDoubtful);
    const unsaid = pairs.filter((pair) => !pair.a.protocol.shots !== !pair.b.protocol.shots && !isDoubtful(pair));
    return [
      unsaid.length && `On ${named(unsaid)}, only one of them records its shots. If those differ, so may the scores.`,
      listed.length && `What differs: ${listed.join("; ")}.`,
      doubtful.length &&
        `On ${named(doubtful)}, one has unusual shots and the other's are not recorded, so they may not be measured alike.`,
    ].flatMap((text) => (text ? paragraph("why", text) : []));
  }

  // `usual` is the board of runs, which the command takes unasked.
  floorboard.verdictCard = (found, usual) => {
    const [[first, second], [source]] = [found.models, found.sources];
    if (!found.verdict) {
      const why = found.pairs.length ? "were scored on different items" : "share no benchmark";
      return element(
        "div",
        { className: "leader vacant" },
        paragraph("verdict", `${first.name} and ${second.name} ${why}, so there is no verdict.`),
      );
    }
    const command = `floorboard compare ${source === usual ? "" : `--board ${source} `}${shellWord(first.name)} ${shellWord(second.name)}`;
    const pairable = found.pairs.filter(({ canPair }) => canPair).map(({ benchmark }) => benchmark);
    const paired = [
      `Both have samples of ${some(pairable)}, so `,
      element("code", {}, command),
      " can pair their items. That test is sharper, and its verdict may differ.",
    ];
    return element(
      "div",
      { className: "leader" },
      paragraph(
        "kicker",
        `From ${[...new Set(found.sources)].map((name) => (name === usual ? "runs" : "published numbers")).join(" against ")}`,
      ),
      paragraph("verdict", found.verdict),
      gapOf(found),
      ...differences(found),
      pairable.length > 0 && paragraph("note", ...paired),
    );
  };
})();
