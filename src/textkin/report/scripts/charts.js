// Small charts in SVG. Each takes the width that it is given, so none is redrawn for a phone or for print.

const across = (share) => `${(100 * share).toFixed(2)}%`;
const ruler = (y, kind) => svg("line", { class: kind, x1: 0, x2: "100%", y1: y, y2: y });
const caption = (x, y, anchor, text) => svg("text", { x, y, "text-anchor": anchor }, text);

/** A line through points, whose x runs from 0 to 1 and whose y is in pixels, with a wash down to `height`. */
function curve(points, height, colour) {
  const line = points.map(([x, y]) => `${(100 * x).toFixed(2)},${y.toFixed(1)}`).join(" ");
  const frame = { width: "100%", height, viewBox: `0 0 100 ${height}`, preserveAspectRatio: "none" };
  const stroke = { fill: "none", stroke: colour, "stroke-width": 1.7, "stroke-linejoin": "round", "vector-effect": "non-scaling-stroke" };
  const wash = `${100 * points[0][0]},${height} ${line} ${100 * points.at(-1)[0]},${height}`;
  return svg("svg", frame, svg("polygon", { points: wash, fill: colour, opacity: 0.13 }), svg("polyline", { points: line, ...stroke }));
}

/** A theme's share of each period. A period with very few rows, as the first or last may be, would be mere noise. */
function sharesOverTime(by, theme) {
  const usual = sum(by.totals) / by.totals.filter(Boolean).length;
  const points = by.totals.map((total, at) => {
    const rows = by.counts[theme.id][at];
    return { x: by.totals.length > 1 ? at / (by.totals.length - 1) : 0.5, period: by.groups[at], rows, total, share: rows / total };
  });
  return points.filter(({ total }) => total > usual / 8);
}

/** A small trend, unless the theme has too few rows for one. */
function sparkline(by, theme) {
  const points = sharesOverTime(by, theme);
  if (points.length < 2 || theme.size < 2 * points.length) return null;
  const peak = most(points.map(({ share }) => share)) || 1;
  const line = curve(points.map(({ x, share }) => [x, 22 - (20 * share) / peak]), 22, colourOf(theme));
  return svg("svg", { width: "100%", height: 22, "aria-hidden": true }, line);
}

function trendChart(by, theme) {
  const points = sharesOverTime(by, theme);
  if (!points.length) return null;
  const [height, first, last] = [66, points[0], points.at(-1)];
  const peak = most(points.map(({ share }) => share)) || 1;
  const y = (share) => height - ((height - 17) * share) / peak;
  const told = ({ period, share, rows, total }) => `${period}: ${percent(share)} (${count(rows)} of ${counted(total, "row")})`;
  const dot = (point) => {
    const place = { cx: across(point.x), cy: y(point.share) };
    const mark = svg("circle", { ...place, r: points.length > 16 ? 1.3 : 2.4, fill: colourOf(theme) });
    return svg("g", {}, svg("title", {}, told(point)), mark, svg("circle", { ...place, r: 9, fill: "transparent" }));
  };
  const top = points.find(({ share }) => share === peak);
  const value = (point, anchor) => caption(across(point.x), y(point.share) - 6, anchor, percent(point.share));
  return svg(
    "svg",
    { width: "100%", height: height + 16, role: "img", "aria-label": `From ${told(first)} to ${told(last)}` },
    ruler(height, "axis"),
    ruler(y(sum(by.counts[theme.id]) / sum(by.totals)), "guide"),
    curve(points.map(({ x, share }) => [x, y(share)]), height, colourOf(theme)),
    points.map(dot),
    value(first, "start"),
    last !== first && value(last, "end"),
    top && top.x > 0.27 && top.x < 0.73 && value(top, "middle"),
    caption(0, height + 13, "start", by.groups[0]),
    caption("100%", height + 13, "end", by.groups.at(-1)),
  );
}

/** A mean with its interval, beside the overall mean, on a scale from `low` to `high`. */
function intervalChart([mean, from, to], overall, [low, high], colour) {
  const x = (value) => across(clamp((value - low) / (high - low || 1), 0, 1));
  return svg(
    "svg",
    { width: "100%", height: 20, "aria-hidden": true },
    svg("line", { class: "guide", x1: x(overall), x2: x(overall), y1: -5, y2: 25 }),
    from !== null && svg("line", { x1: x(from), x2: x(to), y1: 10, y2: 10, stroke: colour, "stroke-width": 2 }),
    svg("circle", { cx: x(mean), cy: 10, r: 4.5, fill: colour }),
  );
}

/** The score of each number of clusters that was tried, on a logarithmic axis. */
function evidenceChart({ candidates, scores, best }) {
  const [height, low, high] = [120, least(scores), most(scores)];
  const x = (k) => 0.02 + (0.96 * Math.log(k / candidates[0])) / Math.log(candidates.at(-1) / candidates[0]);
  const y = (score) => height - 10 - ((height - 34) * (score - low)) / (high - low || 1);
  const ticks = [2, 3, 5, 10, 20, 50, 100, 200, 500, 1000].filter((k) => k >= candidates[0] && k <= candidates.at(-1));
  const dot = (k, at) => svg(
    "circle",
    { cx: across(x(k)), cy: y(scores[at]), r: k === best ? 5.5 : 2.5, fill: PALETTE[k === best ? 1 : 0] },
    svg("title", {}, `${k} clusters: ${scores[at].toFixed(3)}`),
  );
  return svg(
    "svg",
    { width: "100%", height: height + 34, role: "img", "aria-label": "The score of each number of clusters" },
    ruler(height, "axis"),
    curve(candidates.map((k, at) => [x(k), y(scores[at])]), height, PALETTE[0]),
    candidates.map(dot),
    candidates.includes(best) && caption(across(x(best)), y(scores[candidates.indexOf(best)]) - 10, "middle", best),
    ticks.map((k) => caption(across(x(k)), height + 14, "middle", k)),
    caption("50%", height + 30, "middle", "Number of clusters; a higher point fits better"),
  );
}

/** A table's cell, shaded blue by a strength up to 1, or orange by one down to −1. */
function shadedCell(text, strength, title) {
  return html("td", { class: "cell", title, style: `background: rgb(${strength < 0 ? "236 142 56" : "64 134 214"} / ${(strength < 0 ? -0.3 * strength : 0.62 * strength).toFixed(2)})` }, text);
}

/** Write a column's means with enough decimals to tell the themes apart. */
function meanFormat(by) {
  const means = by.means.map(([mean]) => mean).filter((mean) => mean !== null);
  const digits = clamp(2 - Math.floor(Math.log10(most(means) - least(means) || 1) + 0.5), 0, 6) || 0;
  return (value) => value?.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }) ?? "–";
}

const trendBadge = (theme, by = overTime) => ({ rise: badge("rising", "rise"), fall: badge("falling", "fall") })[by?.found[theme.id]];
const overTime = data.breakdowns.find((by) => by.kind === "dates");
const numeric = data.breakdowns.filter((by) => by.means && by.mean !== null);
for (const by of numeric) by.written = meanFormat(by);
