// Who leads the rows that are in view, once a visitor has filtered the board or picked its benchmarks.
"use strict";

floorboard.leaderCard = (bracket, kept, view) => {
  const { element, fixed, paragraph, plural } = floorboard;
  const names = (columns) => columns.map(({ name }) => name).join(", ");
  const where = view.hasBrackets ? ` in ${bracket}` : "";
  const ranked = kept.filter((row) => row.bracket === bracket && row.place && row.standing !== null);
  const [first, second] = ranked;
  const card = (className, ...paragraphs) => element("div", { className }, ...paragraphs);
  if (!first) {
    const isApart = kept.some((row) => row.bracket === bracket && row.place);
    const why = view.picked.length ? "A rank needs a score that counts on every picked benchmark." : "";
    const kicker = `None of these rows is ranked${isApart ? " with the main group" : ""}${where}`;
    return card("leader vacant", paragraph("kicker", kicker), paragraph("", why));
  }
  const isEstimate = view.leadsFair && first.n_estimated;
  const standing = fixed(first.standing, 1);
  const figure = element("b", { className: isEstimate ? "estimate" : "" }, isEstimate ? `~${standing}` : standing);
  const basis = view.picked.length ? `over ${names(view.picked)}` : `at rank ${first.place} of the whole board`;
  let lead = "";
  if (second?.place === first.place) lead = `It ties with ${second.name}.`;
  else if (second && (first.margin === null || second.margin === null))
    lead = `An error is unknown, so its lead over ${second.name} can't be tested.`;
  else if (second)
    lead = `Its 95% interval ${first.standing - first.margin > second.standing + second.margin ? "is clear of" : "overlaps"} that of the next row, ${second.name}.`;
  const tags = first.flag_codes.flatMap((flag) => [
    " ",
    element("a", { className: `tag ${flag}`, href: `#flag-${flag}` }, flag.replaceAll("_", " ")),
  ]);
  const kicker = second ? `Leads these ${plural(ranked.length, "ranked row")}` : "The only ranked row of these";
  return card(
    "leader",
    paragraph("kicker", kicker + where),
    paragraph("who", element("a", { href: floorboard.root + first.page }, first.name), ...tags),
    paragraph("", `Its ${view.measure} is `, figure, `, ${basis}. ${lead}`),
  );
};
