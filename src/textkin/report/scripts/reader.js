// The reader: the chosen theme, and its texts or those that the search found.

const [FIRST_TEXTS, MORE_TEXTS, EXCERPT] = [12, 40, 280];
const reader = { found: [], shown: FIRST_TEXTS, opened: new Set() };
const readerIsBeside = () => getComputedStyle(byId("reader")).position === "sticky";

/** Choose a theme, or all, and bring the reader into view. */
function choose(theme, focus = false) {
  update({ theme, text: null });
  const { top, bottom } = byId("explorer").getBoundingClientRect();
  if (!readerIsBeside()) byId("reader").scrollIntoView();
  else if (top > innerHeight / 3 || bottom < innerHeight - 100) byId("explorer").scrollIntoView();
  if (focus) byId("reader").focus({ preventScroll: true });
}

/** The texts to list. "Typical first" opens with those whose copies are a fair part of the theme. */
function textsInOrder() {
  const found = [...texts.keys()].filter(isShown);
  const order = byId("order").value;
  if (order === "file") return found;
  const sign = order === "typical" ? -1 : 1;
  found.sort((a, b) => sign * (data.confidence[a] - data.confidence[b]));
  const examplesOf = (theme) => (order === "typical" ? theme.typical : theme.borderline);
  const examples = state.theme ? examplesOf(state.theme) : [0, 1, 2].flatMap((rank) => clusters.flatMap((theme) => examplesOf(theme)[rank] ?? []));
  const often = Math.max(3, 0.03 * state.theme?.size);
  const copied = order === "typical" && state.theme ? found.filter((text) => data.copies[text] >= often) : [];
  const ordered = [...new Set([...copied.sort((a, b) => data.copies[b] - data.copies[a]), ...examples.filter(isShown), ...found])];
  return state.search?.setAside ? ordered.sort((a, b) => onlyInSetAside(a) - onlyInSetAside(b)) : ordered;
}

/** A text, cut around the search's match. It opens to all that its row holds. */
function textCard(tag, text, length = EXCERPT) {
  const { content: original, row } = writtenOf(text);
  const content = onlyInSetAside(text) ? original : texts[text] || "(a vector without text)";
  const isLong = content.length > length + 40;
  const body = html("p", { dir: "auto" });
  const showBody = () => {
    const open = reader.opened.has(text);
    fill(body, excerpt(open ? (original ?? content) : content, isLong && !open ? length : Infinity));
    filled(toggle, { "aria-expanded": open }, []).textContent = open ? "Show less" : isLong ? "Show all" : "As written";
  };
  const flip = () => {
    if (!reader.opened.delete(text)) reader.opened.add(text);
    showBody();
  };
  const toggle = button("", flip, "quiet");
  showBody();
  const [home, moved] = [clusterOf(text), corrections.texts.get(text)];
  const copies = onlyInSetAside(text) ? state.search.found.get(text).rows : data.copies[text];
  const namesHome = tag !== "li" || !state.theme?.path.includes(home);
  const facts = html(
    "span",
    { class: "where" },
    copies > 1 && badge(`${count(copies)} rows`, "copies"),
    html("span", {}, `${copies > 1 ? "First in row" : "Row"} ${count(row)}`),
    namesHome && themeLink(home),
    (!namesHome || tag !== "li" || byId("order").value === "doubtful") && html("span", {}, `confidence ${data.confidence[text].toFixed(2)}`),
    moved && badge(["moves to ", html("bdi", {}, nameOf(moved))], "edited"),
  );
  const hasMore = isLong || (original && original !== content);
  const about = html("div", { class: "about hint" }, facts, hasMore && toggle, button("Move…", () => askToMove(text), "quiet move"));
  return html(tag, { "data-text": text }, body, about);
}

function themeDetails(theme) {
  const { change } = theme;
  const note = (...words) => html("p", { class: "hint" }, words);
  const row = (label, items) => items.length > 0 && html("div", { class: "actions chips" }, html("span", { class: "hint" }, label), items);
  const means = numeric.map((by) => [" · mean ", html("bdi", {}, by.column), ` ${by.written(by.means[theme.id]?.[0])}`]);
  const kind = theme.level === data.main + 1 ? `Cluster ${theme.number}` : `Theme ${theme.number} of level ${theme.level}`;
  const facts = note(theme.level && `${kind} · `, `${counted(theme.size, "row")} · ${percent(theme.size / data.total)}`, theme.level && means.flat());
  if (!theme.level) return [facts];
  const action = (id, label, open) => html("button", { id, onclick: () => open(theme) }, label);
  const actions = html("div", { class: "actions" }, action("rename", "Rename…", askToRename), peersOf(theme).length > 0 && action("merge", "Merge…", askToMerge));
  const head = html("div", { class: "facts" }, facts, actions);
  if (state.search) return [head];
  const words = [...new Set([...theme.phrases.slice(0, 3), ...theme.keywords])].slice(0, 9);
  return [
    head,
    theme.summary && html("p", { dir: "auto" }, theme.summary),
    theme.mixed && note("These texts have little in common, so the name fits only some of them."),
    theme.non_answers && note("Most of these rows say nothing."),
    change && note(change.verdict === "new" ? "New since the last run." : `In the last run it had ${percent(change.before)} of the rows.`),
    overTime && html("div", {}, trendChart(overTime, theme)),
    row("Keywords", words.map((word) => html("bdi", { class: "chip" }, word))),
    row("Parts", theme.children.map((child) => themeLink(child, "chip", html("span", { class: "hint" }, `\u00a0${count(child.size)}`)))),
    row("Related", theme.related.map(([id]) => themeLink(themes[id], "chip"))),
  ];
}

function showTexts() {
  fill(byId("texts"), reader.found.slice(0, reader.shown).map((text) => textCard("li", text)));
  byId("more").hidden = reader.found.length <= reader.shown;
}

function showReader() {
  const { theme, search: found, text } = state;
  const back = button("↑ Back to the list", focusTree, "quiet back");
  const above = theme?.path.slice(0, -1).map((one) => [themeLink(one), " › "]);
  fill(byId("trail"), back, theme && [html("a", { href: "#reader", "data-theme": "all" }, "All themes"), " › ", above.flat()]);
  fill(byId("chosen"), theme ? [named(theme), badgesOf(theme)] : "All themes");
  fill(byId("details"), theme ? themeDetails(theme) : !found && html("p", { class: "hint" }, "Choose a theme to read its texts, rename it or merge it."));
  const rows = theme ? rowsOf(theme) : (found?.total ?? data.total);
  fill(byId("found"), found && searchIsPartial && "At least ", counted(rows, "row"), found && [" with “", html("bdi", {}, found.query), "”"]);
  const clear = () => {
    update({ text: null });
    canvas.focus({ preventScroll: true });
  };
  const heading = html("div", { class: "heading" }, html("h3", {}, "Chosen on the map"), button("Clear", clear, "quiet"));
  fill(byId("picked"), text !== null && [heading, textCard("div", text, 2 * EXCERPT)]);
  byId("picked").hidden = text === null;
  showTexts();
}

function listAnew() {
  Object.assign(reader, { found: textsInOrder(), shown: FIRST_TEXTS });
}

byId("order").onchange = () => {
  listAnew();
  showTexts();
};
byId("more").onclick = () => {
  const next = reader.shown;
  reader.shown += MORE_TEXTS;
  showTexts();
  byId("texts").children[next].querySelector("a, button").focus({ preventScroll: true });
};

views.push((changes) => {
  if ("theme" in changes || "search" in changes) listAnew();
  showReader();
  if (Object.keys(changes).length) byId("reader").scrollTop = 0;
});
