// Marks the score that a visitor came for: ?score= names its benchmark, and the anchor its board and checkpoint.
"use strict";
addEventListener("load", () => {
  const [place, benchmark] = [
    document.getElementById(location.hash.slice(1)),
    new URLSearchParams(location.search).get("score"),
  ];
  if (!place || !benchmark) return;
  const named = (all) => [...all].find(({ dataset }) => dataset.benchmark === benchmark);
  const score = place.cells
    ? place.cells[named(place.closest("table").tHead.rows[0].cells)?.cellIndex]
    : named(place.querySelectorAll(".scores tr"));
  if (score?.title) score.append(floorboard.element("small", {}, score.title));
  score?.classList.add("marked");
  score?.setAttribute("aria-current", "true");
  // The browser's own jump to the anchor comes first.
  if (!history.state?.tables)
    requestAnimationFrame(() => score?.scrollIntoView({ block: "center", inline: place.cells ? "end" : "start" }));
});
