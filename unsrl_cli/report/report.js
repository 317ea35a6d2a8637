"use strict";
const data = JSON.parse(document.getElementById("data").textContent);
const getElement = (id) => document.getElementById(id);
const verbsByLemma = new Map(data.verbs.map((verb) => [verb.lemma, verb]));
const MAX_LISTED_VERBS = 300;
const COLLAPSED_FILLER_COUNT = 6;
const COLLAPSED_EXAMPLE_COUNT = 2;
const RUN_TAGS = { v: "b", a: "mark", "-": "span" };
const HUES = new Map([["A0", 140], ["A1", 205], ["A2", 290], ["A3", 340], ["A4", 10], ["AM", 40]]);
const ROLE_DESCRIPTIONS = new Map(Object.entries({
  A0: "agent: who does it", A1: "patient or theme: what it is done to", A2: "recipient, attribute or other complement",
  A3: "starting point", A4: "end point", ARG: "an argument with no role yet; run unsrl cluster",
  "AM-TMP": "when", "AM-LOC": "where", "AM-MNR": "how", "AM-DIR": "in which direction", "AM-PRP": "for what purpose",
  "AM-CAU": "why", "AM-EXT": "how much", "AM-GOL": "for whom", "AM-COM": "with whom", "AM-PRD": "as what",
  "AM-ADV": "condition, concession or comment", "AM-DIS": "link to the discourse", "AM-MOD": "modal verb",
  "AM-NEG": "negation", "AM-PRR": "the noun of a light verb",
}));

// Strings become text nodes, never markup.
function createElement(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) node.append(child);
  return node;
}

const formatCount = (count) => count.toLocaleString("en");
const formatScore = (score) => score?.toFixed(1) ?? "-"; // An undefined score is null.
const normalizeRole = (role) => role.replace(/^([RC]-)?ARG(?=\d|[AM]\b)/, "$1A");
const createNote = (text) => createElement("p", { className: "note" }, text);

function createVerbLink(lemma, ...children) {
  return createElement("a", { href: "#verb=" + encodeURIComponent(lemma) }, lemma, ...children);
}

function describeRole(role) {
  const name = normalizeRole(role);
  if (/^C\d+$/.test(name)) return "an unnamed cluster; its number means nothing for another verb";
  if (name.startsWith("R-")) return "a pronoun that stands for " + role.slice(2);
  if (name.startsWith("C-")) return "the rest of " + role.slice(2);
  return ROLE_DESCRIPTIONS.get(name) ?? "";
}

function setRoleHue(node, role) {
  const hashedHue = [...role].reduce((hue, letter) => (hue * 31 + letter.codePointAt(0) * 47) % 360, 0);
  node.style.setProperty("--hue", HUES.get(normalizeRole(role).replace(/^[RC]-/, "").slice(0, 2)) ?? hashedHue);
  return node;
}

const createBadge = (role) => setRoleHue(createElement("span", { className: "role" }, role), role);

function createTable(headings, rows, className = "") {
  const createRow = (tag, cells) =>
    createElement("tr", {}, cells.map((cell) => (cell.tagName === "TD" ? cell : createElement(tag, {}, cell))));
  const table = createElement("table", { className }, createRow("th", headings), rows.map((row) => createRow("td", row)));
  return createElement("div", { className: "scroll" }, table);
}

function createCountList(items) {
  return items.map(([text, count], index) =>
    [index ? ", " : "", createElement("bdi", {}, text), createElement("small", {}, "\u00a0" + formatCount(count))]);
}

function createExample([source, ...runs]) {
  const createRun = (run) => [createElement(RUN_TAGS[run[0]], {}, run.slice(1).trimEnd()), run.endsWith(" ") ? " " : ""];
  return createElement("p", { dir: "auto" }, runs.map(createRun), createElement("cite", {}, source));
}

// Returns the first `collapsedCount` items, and a button that switches to all of them and back.
function createCollapsibleList(items, collapsedCount, renderItems, expandedNote = "") {
  const content = createElement("div", {}, renderItems(items.slice(0, collapsedCount)));
  if (items.length <= collapsedCount) return [content, expandedNote];
  const expandLabel = `Show ${formatCount(items.length - collapsedCount)} more`;
  const button = createElement("button", { ariaExpanded: "false" }, expandLabel);
  button.addEventListener("click", () => {
    const isExpanded = button.ariaExpanded === "false";
    const children = isExpanded ? [renderItems(items), expandedNote] : renderItems(items.slice(0, collapsedCount));
    content.replaceChildren(createElement("div", {}, children));
    Object.assign(button, { ariaExpanded: String(isExpanded), textContent: isExpanded ? "Show fewer" : expandLabel });
  });
  return [content, button];
}

function createRoleCard(role, useCount) {
  const meter = createElement("meter", { max: useCount, value: role.count });
  const heading = createElement("div", { className: "heading" }, createBadge(role.name),
    createElement("span", { className: "description" }, role.descriptions.length ? "" : describeRole(role.name)),
    createElement("span", { className: "count" }, meter, createElement("span", {}, formatCount(role.count))));
  const omittedCount = role.fillers.reduce((remainder, [, count]) => remainder - count, role.count);
  const omittedNote = omittedCount ? createNote(`Rarer fillers, with ${formatCount(omittedCount)} uses, did not fit.`) : "";
  const rows = {
    Meaning: createCountList(role.descriptions),
    Fillers: createCollapsibleList(role.fillers, COLLAPSED_FILLER_COUNT, createCountList, omittedNote),
    "Appears as": createCountList(role.realisations),
    Examples: createCollapsibleList(role.examples, COLLAPSED_EXAMPLE_COUNT, (examples) => examples.map(createExample)),
  };
  const details = Object.entries(rows).filter(([, content]) => content.length)
    .map(([name, content]) => [createElement("dt", {}, name), createElement("dd", {}, content)]);
  return setRoleHue(createElement("article", {}, heading, createElement("dl", {}, details)), role.name);
}

let selectedVerb = data.verbs[0];

function renderVerb() {
  const section = getElement("verb");
  if (!selectedVerb) return section.replaceChildren("No verb has arguments. Run unsrl label on the input first.");
  const { lemma, uses, roles } = selectedVerb;
  const title = createElement("h2", {}, lemma, createElement("span", {}, ` ${formatCount(uses)} use${uses > 1 ? "s" : ""}`));
  section.replaceChildren(title, ...roles.map((role) => createRoleCard(role, uses)));
}

function findMatchingVerbs() {
  const query = getElement("search").value.trim().toLowerCase().replaceAll("_", " ");
  const getRank = ({ lemma }) => (!query || lemma === query ? 0 : lemma.startsWith(query) ? 1 : 2);
  return data.verbs.filter((verb) => verb.lemma.includes(query)).sort((a, b) => getRank(a) - getRank(b));
}

function renderVerbList() {
  const verbs = findMatchingVerbs();
  getElement("verb-list").replaceChildren(...verbs.slice(0, MAX_LISTED_VERBS).map((verb) => {
    const link = createVerbLink(verb.lemma, createElement("small", {}, formatCount(verb.uses)));
    if (verb === selectedVerb) link.setAttribute("aria-current", "true");
    return createElement("li", {}, link);
  }));
  const notes = [verbs.length ? "" : "No verb matches."];
  if (verbs.length > MAX_LISTED_VERBS) notes.push(`Search to reach the other ${formatCount(verbs.length - MAX_LISTED_VERBS)}.`);
  if (data.more_verbs > data.verbs.length) notes.push(`The report keeps the ${formatCount(data.verbs.length)} commonest verbs.`);
  getElement("list-note").textContent = notes.join(" ");
}

function createConfusionMatrix({ rows, columns, counts }) {
  return createTable(["gold \\ system", ...columns], rows.map((role, rowIndex) => {
    const total = counts[rowIndex].reduce((sum, count) => sum + count, 0);
    return [role, ...counts[rowIndex].map((count) => {
      const cell = createElement("td", {}, count ? formatCount(count) : "");
      cell.style.background = `hsl(205 75% 55% / ${count ? 0.6 * count / total : 0})`;
      return cell;
    })];
  }), "matrix");
}

function renderScores(scores) {
  const createRow = (label, values, keys) => [label, ...keys.map((key) => formatScore(values[key]))];
  const measures = ["predicates", "identification", "labelled"].filter((name) => scores[name]);
  const clusterings = [["system", scores.clustering], ["SyntF baseline", scores.baseline]];
  getElement("scores-link").hidden = false;
  getElement("scores-view").append(
    createElement("h2", {}, "Scores"),
    createTable(["", "Precision", "Recall", "F1"], measures.map((name) => createRow(name, scores[name], ["precision", "recall", "f1"]))),
    createElement("h3", {}, "Clustering"),
    createTable(["", "Purity", "Collocation", "F1", "V-measure"],
      clusterings.map(([label, values]) => createRow(label, values, ["purity", "collocation", "f1", "v_measure"]))),
    createElement("h3", {}, "Confusion matrix"),
    createNote("Rows are gold roles. Shading shows the share of a row."),
    createConfusionMatrix(scores.confusion),
    createElement("h3", {}, "Worst verbs"),
    createNote("Those that lower the clustering F1 most."),
    createTable(["Verb", "Arguments", "F1", "SyntF F1"], scores.worst.map(({ lemma, clustering, baseline }) => [
      verbsByLemma.has(lemma) ? createVerbLink(lemma) : lemma,
      formatCount(clustering.arguments), formatScore(clustering.f1), formatScore(baseline.f1)])),
    createNote(scores.signature));
}

function renderRoute() {
  const hash = location.hash.slice(1);
  const view = hash === "legend" || (hash === "scores" && data.gold) ? hash : "verbs";
  selectedVerb = verbsByLemma.get(new URLSearchParams(hash).get("verb")) ?? selectedVerb;
  for (const name of ["verbs", "scores", "legend"]) getElement(name + "-view").hidden = name !== view;
  for (const link of document.querySelectorAll("nav a")) link.toggleAttribute("aria-current", link.hash === "#" + view);
  renderVerb();
  renderVerbList();
  scrollTo(0, 0);
}

getElement("title").textContent = data.title;
getElement("totals").textContent =
  `${formatCount(data.sentences)} sentences, ${formatCount(data.arguments)} arguments of ${formatCount(data.frames)} predicates`;
getElement("legend-view").append(createElement("h2", {}, "Role names"), createTable(["Role", "Count", "Usual meaning"],
  data.roles.map(([role, count]) => [createBadge(role), formatCount(count), describeRole(role)])));
if (data.gold) renderScores(data.gold);
getElement("search").addEventListener("input", renderVerbList);
getElement("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") getElement("verb-list").querySelector("a")?.click();
});
addEventListener("hashchange", renderRoute);
renderRoute();
