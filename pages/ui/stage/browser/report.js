// The verdict, and the table of both methods' numbers.

import { button, h, words } from "./dom.js";

const SIGNS = { agree: "✓", unfinished: "…", diverged: "↑", many: "≡", separated: "∞" };
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

export function verdictView({ kind, headline, reason, remarks, fixes }, talk) {
  const fixer = ({ label, runs, best }) =>
    button(words(runs), () => talk.make({ fix: label }), { class: best ? "main" : null });
  const isBrief = remarks.join("").length < 70;
  const remarked = h("span", { class: "remarks" }, words(remarks));
  return h(
    "div",
    { class: `verdict ${kind}`, role: "status", "aria-busy": talk.busy },
    h("span", { class: "sign", "aria-hidden": true }, SIGNS[kind]),
    h(
      "div",
      { class: "said" },
      h("strong", {}, words(headline)),
      " ",
      h("span", {}, words(reason)),
      " ",
      isBrief && remarked,
    ),
    h("div", { class: "fixes" }, fixes.map(fixer)),
    !isBrief && remarked,
  );
}

/** A term's `column`, such as x₂, is shown only where there is an equation that uses it. */
function rowView({ name, symbol, column, effect, cells }, equations) {
  const bar =
    effect !== undefined &&
    h("i", { class: "effect", title: "The size of its effect", style: `--effect: ${effect}` });
  return h(
    "tr",
    {},
    h(
      "th",
      { scope: "row" },
      h(
        "div",
        {},
        symbol && h("span", { class: "symbol" }, symbol),
        h("span", {}, name),
        h("span", { class: "aside column" }, equations && column),
        bar,
      ),
    ),
    cells.map(([shared, differing]) => h("td", {}, shared, differing && h("mark", {}, differing))),
  );
}

export function tableView({ groups, equations, allTerms }, methods, talk) {
  const across = (properties, content) =>
    h("tr", {}, h(properties.scope ? "th" : "td", { colspan: 3, ...properties }, content));
  const showMore = () => talk.make({ look: { all_terms: !allTerms } });
  const group = ({ title, aside, rows, more }) =>
    h(
      "tbody",
      {},
      across({ scope: "rowgroup" }, [title, h("span", { class: "aside" }, aside)]),
      rows.map((row) => rowView(row, equations)),
      more && across({ class: "more" }, button(allTerms ? "Show the largest" : more, showMore)),
    );
  const written = ({ name, sides }) =>
    h(
      "tr",
      { class: "written" },
      h("th", { scope: "row" }, name),
      sides.map((side) => h("td", {}, h("div", { tabindex: 0 }, side))),
    );
  return h(
    "table",
    { "aria-label": "Both methods' numbers" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        h("td", {}, "Digits that differ are ", h("mark", {}, "marked")),
        h("th", { scope: "col", class: "descent" }, capitalised(methods[0])),
        h("th", { scope: "col", class: "exact" }, `Exact: ${methods[1]}`),
      ),
    ),
    h("tbody", {}, equations && written(equations)),
    groups.map(group),
  );
}
