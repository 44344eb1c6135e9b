// The themes against the user's other columns: over time, between groups, on a number, and against true labels.

const MOST_MATRIX_COLUMNS = 20;

const rowHeading = (theme) => html("th", { scope: "row" }, themeLink(theme));
const groupHeading = (group, total) => html("th", { class: "cell" }, html("bdi", {}, group), html("div", {}, `(${count(total)})`));
const gridOf = (headings, lines) => html("table", { class: "grid" }, html("thead", {}, html("tr", {}, html("th"), headings)), html("tbody", {}, lines));
const roundedPercent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

function overTimeCharts(by, shown) {
  return html("div", { class: "multiples" }, shown.map((theme) => html("div", {}, html("p", {}, themeLink(theme), trendBadge(theme, by)), trendChart(by, theme))));
}

// A cell is shaded by its adjusted residual, so that what chance alone would give stays nearly white.
function groupTable(by, shown) {
  const total = sum(by.totals);
  const line = (theme) => {
    const usual = sum(by.counts[theme.id]) / total;
    const cell = (rows, at) => {
      const size = by.totals[at];
      const residual = (rows - usual * size) / Math.sqrt(size * usual * (1 - usual) * (1 - size / total) + 1);
      const strength = Math.sign(residual) * clamp(Math.log2(Math.abs(residual) / 1.7) / 3, 0, 1);
      return shadedCell(rows ? roundedPercent(rows / size) : "–", strength, `${by.groups[at]}: ${count(rows)} of ${counted(size, "row")}`);
    };
    return html("tr", {}, rowHeading(theme), html("td", { class: "cell" }, html("b", {}, roundedPercent(usual))), by.counts[theme.id].map(cell));
  };
  return gridOf([groupHeading("All", total), by.groups.map((group, at) => groupHeading(group, by.totals[at]))], shown.map(line));
}

function meanTable(by, shown) {
  const meanOf = (theme) => by.means[theme.id][0];
  const known = shown.filter((theme) => meanOf(theme) !== null).sort((a, b) => meanOf(a) - meanOf(b));
  const means = [by.mean, ...known.map(meanOf)];
  const ends = known.flatMap((theme) => by.means[theme.id]).filter((end) => end !== null);
  const room = (most(means) - least(means)) / 2 || Infinity;
  const scale = [Math.max(least([by.mean, ...ends]), least(means) - room), Math.min(most([by.mean, ...ends]), most(means) + room)];
  const line = (theme) => {
    const [[mean, from, to], counts] = [by.means[theme.id], by.counts[theme.id]];
    const size = sum(counts);
    const cell = (rows, at) => shadedCell(rows ? roundedPercent(rows / size) : "", rows / size, `${by.groups[at]}: ${counted(rows, "row")}`);
    return html(
      "tr",
      {},
      rowHeading(theme),
      html("td", { class: "figure" }, html("b", {}, by.written(mean))),
      html("td", { class: "interval", title: `${by.written(from)} to ${by.written(to)}` }, intervalChart([mean, from, to], by.mean, scale, colourOf(theme))),
      html("td", { class: "figure" }, count(size)),
      counts.map(cell),
    );
  };
  const headings = [html("th", { class: "figure" }, "Mean"), html("th", { class: "interval" }, `All rows: ${by.written(by.mean)}`), html("th", { class: "figure" }, "Rows")];
  return gridOf([headings, by.groups.map((group, at) => groupHeading(group, by.totals[at]))], known.map(line));
}

function showBreakdown(section, by) {
  const draw = { dates: overTimeCharts, categories: groupTable, numbers: meanTable }[by.kind];
  const more = section.querySelector(".more");
  const show = (level, complete = false) => {
    const all = levels[level];
    const shown = complete || all.length <= AT_A_GLANCE + 6 ? all : all.filter((theme, at) => at < AT_A_GLANCE || by.found[theme.id]);
    fill(section.querySelector(".chart"), sum(by.totals) > 0 && draw(by, shown));
    const textContent = `The smaller ones are left out. Show all ${count(all.length)}`;
    Object.assign(more, { hidden: shown === all, textContent, onclick: () => show(level, true) });
    mark(level);
  };
  const mark = levelButtons(section.querySelector(".choices"), show);
  show(data.main);
}

/** The rows of each cluster with each label: as a matrix or, for many labels, as each cluster's commonest. */
function confusionTable({ groups, counts }) {
  const countsOf = (theme) => counts[theme.number];
  if (groups.length > MOST_MATRIX_COLUMNS) {
    const line = (theme) => {
      const own = countsOf(theme);
      const commonest = [...own.keys()].filter((at) => own[at]).sort((a, b) => own[b] - own[a]).slice(0, 3);
      const cell = (at) => html("td", {}, html("bdi", {}, groups[at]), html("span", { class: "hint" }, ` ${count(own[at])} (${roundedPercent(own[at] / sum(own))})`));
      return html("tr", {}, rowHeading(theme), commonest.map(cell));
    };
    return gridOf(["Commonest label", "Second", "Third"].map((heading) => html("th", {}, heading)), clusters.map(line));
  }
  const columns = groups.map((_, at) => clusters.map((theme) => countsOf(theme)[at]));
  const home = columns.map((column) => column.indexOf(most(column)));
  const order = [...groups.keys()].sort((a, b) => home[a] - home[b]);
  const cell = (own) => (at) => shadedCell(own[at] ? count(own[at]) : "", own[at] / (sum(own) || 1), groups[at]);
  const lines = clusters.map((theme) => html("tr", {}, rowHeading(theme), order.map(cell(countsOf(theme)))));
  const key = html("p", { class: "hint" }, "The numbers are rows. The darker a cell, the more of its cluster it holds.");
  return [key, gridOf(order.map((at) => groupHeading(groups[at], sum(columns[at]))), lines)];
}
