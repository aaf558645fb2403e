"use strict";

const byId = (id) => document.getElementById(id);
const contents = JSON.parse(byId("contents").textContent);
const { words, groupBy, byCategory } = contents;
// What the main table ranks, and what it lists beside each row.
const [rankedKey, listedKey] = byCategory ? ["category", "topic"] : ["topic", "phrase"];
const notes = new Map(contents.notes);
const FILLS = 6;

const sentiments = contents.sentiments.map(([name, sign], index, all) => {
  // The usual three keep their patterns in any order, and other labels take what is left.
  const usual = ["positive", "negative", "neutral"];
  const taken = all.map(([other]) => usual.indexOf(other));
  const free = [...Array(FILLS).keys()].filter((fill) => !taken.includes(fill));
  const position = all.slice(0, index).filter(([other]) => !usual.includes(other)).length;
  const fill = sign ? taken[index] : free[position % free.length];
  return {
    label: sign ? `${sign} ${name}` : name,
    short: sign ?? name,
    tone: sign ? name : "",
    fill: `fill fill${fill}`,
  };
});
const records = contents.records.map(([text, group]) => ({ text, group }));
const findings = contents.findings.map(([index, topic, phrase, lines]) => ({
  record: records[index],
  group: records[index].group,
  topic,
  phrase,
  category: lines[0].at(-1) ?? "(no category)",
  lines: lines.map(([caption, sentiment, edges, roles, category]) => ({
    caption,
    sentiment,
    edges,
    roles,
    category,
  })),
}));
const groupNames = [...new Set(records.map((record) => record.group))].sort(
  new Intl.Collator("en", { numeric: true }).compare,
);
let chosen = { category: null, topic: null };
let matching = findings;

/** Strings become text nodes, so nothing that a user wrote is ever parsed as HTML. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Offsets count code points, and a JavaScript string counts an emoji twice. */
function slice(record, start, end) {
  record.points ??= /[\ud800-\udfff]/.test(record.text) ? Array.from(record.text) : record.text;
  const part = record.points.slice(start, end);
  return typeof part === "string" ? part : part.join("");
}

function searchText(finding) {
  finding.searchText ??= finding.lines
    .map(({ edges }) => slice(finding.record, edges[0], edges.at(-1)))
    .concat(finding.topic, finding.lines[0].category ?? [])
    .join(" ")
    .toLowerCase();
  return finding.searchText;
}

/** Pairs of a value and the findings that have it, the commonest first. */
function ranked(items, key) {
  const lists = new Map();
  for (const item of items) {
    if (!lists.has(item[key])) lists.set(item[key], []);
    lists.get(item[key]).push(item);
  }
  return [...lists].sort((a, b) => b[1].length - a[1].length);
}

/** Draws the first items, and returns a button that draws more. */
function paged(parent, items, firstCount, draw) {
  const button = element("button", "more");
  let shown = 0;
  const show = (count) => {
    parent.append(...items.slice(shown, shown + count).map(draw));
    shown += count;
    button.textContent = `Show more (${number(items.length - shown)} left)`;
    button.hidden = shown >= items.length;
  };
  button.onclick = () => show(100);
  show(firstCount);
  return button;
}

function bar(items, longest) {
  const counts = sentiments.map(() => 0);
  for (const item of items) counts[item.lines[0].sentiment] += 1;
  const fills = element("div", "bar");
  const numbers = element("div", "counts");
  fills.style.width = `${(100 * items.length) / longest}%`;
  sentiments.forEach(({ fill, short, label }, index) => {
    if (!counts[index]) return;
    fills.appendChild(element("span", fill)).style.flex = counts[index];
    numbers.appendChild(element("span", "", `${short} ${number(counts[index])}`)).title = label;
  });
  return [fills, numbers];
}

function commonest(items, key) {
  return ranked(items, key)
    .slice(0, 4)
    .map(([value, same]) => (same.length > 1 ? `${value}\u00a0(${number(same.length)})` : value))
    .join(", ");
}

/** A table of the findings by `key`, with the commonest values of `besideKey` beside each. */
function ranking(items, key, besideKey, firstCount, choose) {
  const rows = ranked(items, key);
  const names = { ...words, group: groupBy, category: "category" };
  const headings = [names[key], `${words.finding}s`, "sentiment", `commonest ${names[besideKey]}s`];
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  const body = element("tbody");
  const more = paged(body, rows, firstCount, ([value, same]) => {
    const row = element(
      "tr",
      value === chosen[key] ? "chosen" : "",
      element("th", "", element("button", "", value)),
      element("td", "", number(same.length)),
      element("td", "", ...bar(same, rows[0][1].length)),
      element("td", "phrases", commonest(same, besideKey)),
    );
    row.onclick = () => choose(value, row);
    return row;
  });
  return [element("table", "", element("thead", "", head), body), more];
}

function drawLine(record, { caption, sentiment, edges, roles, category }) {
  const { label, tone } = sentiments[sentiment];
  const stretches = [...roles].map((role, i) =>
    element("span", role, slice(record, edges[i], edges[i + 1])),
  );
  const passage = element("span", "passage", ...stretches);
  passage.dir = "auto";
  const captions = caption ? [element("b", "", caption), element("br")] : [];
  const heading = element("span", "label", ...captions, label);
  const tags = category ? [element("span", "category", category)] : [];
  return element("div", `aste-line ${tone}`, heading, passage, ...tags);
}

function drawFinding({ record, lines }) {
  const summary = element("summary", "", groupBy === null ? "whole text" : record.group);
  const whole = element("p");
  const source = element("details", "source", summary, whole);
  summary.title = "Show the whole text";
  whole.dir = "auto";
  source.ontoggle = () => (whole.textContent = record.text);
  return element("div", "finding", ...lines.map((line) => drawLine(record, line)), source);
}

function drawDetail() {
  const keys = Object.keys(chosen).filter((key) => chosen[key] !== null);
  const isAll = keys.length === 0;
  const items = matching.filter((finding) => keys.every((key) => finding[key] === chosen[key]));
  const everything = byCategory ? "All categories" : `All ${words.topic}s`;
  const name = isAll ? everything : keys.map((key) => chosen[key]).join(" › ");
  byId("heading").textContent = `${name}: ${counted(items.length, words.finding)}`;
  byId("back").hidden = isAll;
  byId("note").textContent = notes.get(chosen.topic) ?? "";
  const showsTargets = byCategory && chosen.topic === null && items.length > 0;
  byId("targets").replaceChildren(
    ...(showsTargets ? ranking(items, "topic", "phrase", 5, chooseTarget) : []),
  );
  const showsGroups = groupBy !== null && byId("group").value === "" && items.length > 0;
  const besideGroups = isAll ? rankedKey : chosen.topic === null ? "topic" : "phrase";
  byId("groups").replaceChildren(
    ...(showsGroups ? ranking(items, "group", besideGroups, 5, chooseGroup) : []),
  );
  const list = element("div");
  byId("findings").replaceChildren(list, paged(list, items, 30, drawFinding));
  byId("detail").scrollTop = 0;
}

function chooseRow(value, row) {
  chosen = { category: null, topic: null, [rankedKey]: value };
  document.querySelector(".chosen")?.classList.remove("chosen");
  row?.classList.add("chosen");
  drawDetail();
  // On a narrow screen the sentences are below the table.
  byId("heading").scrollIntoView({ block: "nearest" });
}

function chooseTarget(topic) {
  chosen.topic = topic;
  drawDetail();
}

function chooseGroup(group) {
  byId("group").value = groupNames.indexOf(group);
  applyFilters();
}

function applyFilters() {
  const terms = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const [sentiment, group] = [byId("sentiment").value, byId("group").value];
  matching = findings.filter(
    (finding) =>
      (group === "" || finding.group === groupNames[group]) &&
      (sentiment === "" || finding.lines[0].sentiment === Number(sentiment)) &&
      terms.every((term) => searchText(finding).includes(term)),
  );
  const nothing = `No ${words.finding}s${findings.length ? " fit these filters" : ""}.`;
  byId("topics").replaceChildren(
    ...(matching.length ? ranking(matching, rankedKey, listedKey, 40, chooseRow) : [nothing]),
  );
  drawDetail();
}

document.title = byId("title").textContent = contents.title;
byId("summary").textContent = contents.summary;
sentiments.forEach(({ label, fill }, index) => {
  byId("sentiment").append(new Option(label, index));
  byId("legend").append(element("span", fill), label);
});
if (groupBy !== null) {
  byId("grouping").hidden = false;
  byId("group-name").textContent = groupBy;
  groupNames.forEach((name, index) => byId("group").append(new Option(name, index)));
}
byId("filters").oninput = applyFilters;
byId("back").onclick = () => chooseRow(null);
applyFilters();
