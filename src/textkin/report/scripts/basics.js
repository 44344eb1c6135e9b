// The page's data and state, and what all parts share. Users' text enters the page only as text nodes.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const { themes, texts } = data;

const PALETTE = [
  ...["#3572b8", "#e8832a", "#3d9c58", "#d64c4c", "#8b66bd", "#22a3ae", "#d565a5", "#a39a24", "#94614a", "#243f77"],
  ...["#7fb2e5", "#e5b632", "#8cc463", "#f0958a", "#bda3e0", "#176b5e", "#8f2a5c", "#62cdb8", "#c9a27a", "#5c6b1f"],
];
const SLATE = "#66758a";
const GREY = "#aab2bd";
const AT_A_GLANCE = 24;

const count = (number) => number.toLocaleString("en");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const percent = (share) => (share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const most = (numbers) => numbers.reduce((largest, number) => Math.max(largest, number), -Infinity);
const least = (numbers) => -most(numbers.map((number) => -number));
const clamp = (number, low, high) => Math.max(low, Math.min(high, number));
const whole = (text) => text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
const cut = (text, length) => (text.length > length ? `${whole(text.slice(0, length))}…` : text);

/** For each text, the ways in which the user's rows have it. They differ in what cleaning set aside. */
const writings = texts.map(() => []);
data.written.cleaned_to.forEach((text, at) => {
  writings[text].push({ content: data.written.texts[at], row: data.written.rows[at], copies: data.written.copies[at] });
});

// The unassigned texts are shown like one more theme, which has no level.
if (data.unassigned) {
  const empty = { keywords: [], phrases: [], typical: [], borderline: [], related: [] };
  themes.push({ name: "Unassigned", level: null, parent: null, size: data.unassigned, ...empty });
}
const bySize = (a, b) => !a.level - !b.level || b.size - a.size || a.id - b.id;
themes.forEach((theme, id) => {
  const parent = themes[theme.parent] ?? null;
  Object.assign(theme, { id, parent, children: [], path: [...(parent?.path ?? []), theme] });
  parent?.children.push(theme);
});
for (const theme of themes) theme.children.sort(bySize);
const roots = themes.filter((theme) => !theme.parent).sort(bySize);
const levels = data.levels.map((places) => Object.values(places).map((id) => themes[id]).sort(bySize));
const clusters = levels[data.main];
const homeOf = (text) => themes[data.homes[text] ?? themes.length - 1];
const clusterOf = (text) => homeOf(text).path.find((theme) => theme.level === data.main + 1) ?? homeOf(text);

/** The finest level, down to the clusters, at which few enough themes pass the test to be seen at a glance. */
function glanceLevel(passes = () => true) {
  return Math.max(0, levels.findLastIndex((level, at) => at <= data.main && level.filter(passes).length <= AT_A_GLANCE));
}

const nthColour = (place) => PALETTE[place] ?? `hsl(${Math.round(place * 137.5) % 360} 52% ${40 + (place % 3) * 10}%)`;
levels[glanceLevel()].forEach((theme, place) => (theme.colour = theme.non_answers ? GREY : nthColour(place)));
for (const theme of themes) theme.colour ??= theme.level ? null : GREY;
const colourOf = (theme) => theme.path.findLast((one) => one.colour)?.colour ?? SLATE;

/** What is chosen: a theme or all of them, a search's result or none, and a text of the map or none. */
const state = { theme: null, search: null, text: null };
const views = [];

/** Change the state, and show it in every part of the page. */
function update(changes = {}) {
  Object.assign(state, changes);
  for (const show of views) show(changes);
}

function filled(made, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) made[key] = value;
    else if (value !== null && value !== undefined) made.setAttribute(key, value);
  }
  made.append(...children.flat(2).filter((child) => child || child === 0));
  return made;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const fill = (holder, ...children) => holder.replaceChildren(...html("div", {}, ...children).childNodes);
const button = (label, onclick, kind) => html("button", { type: "button", class: kind, onclick }, label);
const badge = (label, kind = label) => html("span", { class: `badge ${kind}` }, label);
const named = (theme) => html("bdi", { "data-name": theme.id }, nameOf(theme));
const themeLink = (theme, kind, ...more) => html("a", { href: "#reader", class: kind, "data-theme": theme.id }, named(theme), ...more);

/** Fill a holder with a button for each level, if there are several. Returns a function that marks one as pressed. */
function levelButtons(holder, choose) {
  const words = ["broadest", "broader", "broad", "clusters", "fine", "finer", "finest"];
  const label = (at) => `${count(levels[at].length)} ${words[3 + at - data.main]}`;
  if (levels.length > 1) fill(holder, levels.map((_, at) => button(label(at), () => choose(at))));
  return (level) => [...holder.children].forEach((one, at) => one.setAttribute("aria-pressed", at === level));
}
