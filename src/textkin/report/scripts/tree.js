// The overview: themes that open into sub-themes. During a search it counts the matching rows.

const tree = { open: new Set(), level: 0, complete: false, focus: null, lines: [] };
const markDepth = levelButtons(byId("depths"), (level) => {
  openDownTo(level);
  update();
});

function openDownTo(level) {
  tree.level = level;
  markDepth(level);
  tree.open = new Set(levels[level].flatMap((theme) => theme.path.slice(0, -1)));
}

/** A handful of clusters would make a thin overview of a large file, so they start with their parts open. */
function startingLevel() {
  const deepest = levels.findLastIndex((level, at) => (state.search || at <= data.main + 1) && level.filter(rowsOf).length <= 16);
  return Math.max(glanceLevel(rowsOf), clusters.length <= 5 && data.total >= 1000 ? deepest : 0);
}

function listed(siblings) {
  return state.search ? siblings.filter(rowsOf).sort((a, b) => rowsOf(b) - rowsOf(a)) : siblings;
}

function badgesOf(theme) {
  return [
    theme.change?.verdict && badge(theme.change.verdict),
    trendBadge(theme),
    theme.mixed && badge("mixed"),
    theme.non_answers && !/non-answer/i.test(theme.name) && badge("non-answers"),
    corrections.themes.has(theme) && badge("edited"),
  ];
}

function treeLine(theme, largest) {
  const [rows, by] = [rowsOf(theme), numeric[0]];
  const attributes = {
    class: "line",
    role: "treeitem",
    tabindex: theme === tree.focus ? 0 : -1,
    style: `--depth: ${theme.path.length - 1}`,
    "data-id": theme.id,
    "aria-level": theme.path.length,
    "aria-selected": theme === state.theme,
    "aria-expanded": theme.children.length ? tree.open.has(theme) : null,
  };
  const bar = html("span", { class: "bar", style: `width: ${across(rows / largest)}; background: ${colourOf(theme)}` });
  return html(
    "div",
    attributes,
    html("span", { class: "twist" }),
    html("span", { class: "title" }, named(theme), badgesOf(theme), bar),
    overTime && !state.search && html("span", { class: "trend" }, theme.level && sparkline(overTime, theme)),
    by && !state.search && html("span", { class: "mean figure" }, theme.level && by.written(by.means[theme.id][0])),
    html("span", { class: "size figure" }, state.search ? html("mark", {}, matchCount(rows)) : count(rows)),
    html("span", { class: "share figure hint" }, percent(rows / (state.search ? theme.size : data.total))),
  );
}

function showLegend() {
  const heading = (kind, text) => html("span", { class: kind, title: text }, text);
  const figures = state.search
    ? [heading("size figure", "Rows"), heading("share figure", "Share")]
    : [overTime && heading("trend", "Trend"), numeric[0] && heading("mean figure", numeric[0].column), heading("size figure", "Rows"), heading("share figure", "Share")];
  fill(byId("legend"), html("span", { class: "title" }), figures);
}

function showMatches() {
  const { query, total, setAside } = state.search ?? {};
  const quoted = ["“", html("bdi", {}, query), "”"];
  const rows = `${searchIsPartial ? "At least " : ""}${counted(total ?? 0, "row")}`;
  const some = [html("b", {}, rows), " with ", quoted, `, in ${counted(clusters.filter(rowsOf).length, "cluster")}.`];
  if (setAside) some.push(` In ${setAside === total ? "all" : count(setAside)} it is only in a part that cleaning set aside, such as a signature.`);
  const none = [`No row ${searchIsPartial ? "in this page " : ""}has `, quoted, "."];
  fill(byId("matches"), state.search && (total ? some : none));
}

function showTree() {
  const hadFocus = byId("tree").contains(document.activeElement);
  const all = listed(roots);
  const few = all.filter((theme, at) => at < AT_A_GLANCE || !theme.level || theme.change?.verdict || state.theme?.path[0] === theme);
  const shown = tree.complete || all.length <= few.length + 6 ? all : few;
  const withChildren = (theme) => [theme, ...(tree.open.has(theme) ? listed(theme.children).flatMap(withChildren) : [])];
  tree.lines = shown.flatMap(withChildren);
  tree.focus = tree.focus?.path.findLast((theme) => tree.lines.includes(theme)) ?? tree.lines[0];
  const largest = most(all.map(rowsOf)) || 1;
  fill(byId("tree"), tree.lines.map((theme) => treeLine(theme, largest)));
  byId("tree").classList.toggle("flat", roots.length === themes.length);
  Object.assign(byId("all-themes"), { hidden: shown === all, textContent: `Show all ${count(all.length)}` });
  if (hadFocus) focusTree();
}

const focusTree = () => byId("tree").querySelector('[tabindex="0"]')?.focus();

function setOpen(theme, open) {
  tree.open[open ? "add" : "delete"](theme);
  markDepth(null);
  showTree();
}

byId("tree").onclick = ({ target }) => {
  const theme = themes[target.closest(".line")?.dataset.id];
  if (!theme) return;
  tree.focus = theme;
  if (target.matches(".twist") && theme.children.length) setOpen(theme, !tree.open.has(theme));
  else if (theme === state.theme && readerIsBeside()) update({ theme: null, text: null });
  else choose(theme);
};

byId("tree").onkeydown = (event) => {
  const theme = tree.focus;
  const at = tree.lines.indexOf(theme);
  const goTo = (other) => {
    tree.focus = other ?? theme;
    showTree();
  };
  const action = {
    ArrowDown: () => goTo(tree.lines[at + 1]),
    ArrowUp: () => goTo(tree.lines[at - 1]),
    Home: () => goTo(tree.lines[0]),
    End: () => goTo(tree.lines.at(-1)),
    ArrowRight: () => theme.children.length && (tree.open.has(theme) ? goTo(tree.lines[at + 1]) : setOpen(theme, true)),
    ArrowLeft: () => (tree.open.has(theme) ? setOpen(theme, false) : goTo(theme.parent)),
    " ": () => update({ theme, text: null }),
    Enter: () => choose(theme, true),
  }[event.key];
  if (!action || event.altKey) return;
  event.preventDefault();
  action();
};

byId("all-themes").onclick = () => {
  Object.assign(tree, { complete: true, focus: listed(roots)[AT_A_GLANCE] });
  showTree();
  focusTree();
};

views.push((changes) => {
  if ("search" in changes) {
    openDownTo(startingLevel());
    showLegend();
    showMatches();
  }
  if (changes.theme) {
    for (const theme of changes.theme.path) if (theme.children.length) tree.open.add(theme);
    tree.focus = changes.theme;
  }
  showTree();
});
