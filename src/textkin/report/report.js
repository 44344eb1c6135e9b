"use strict";
// Users' text enters the page only through textContent, and Plotly only through `literal`.

const data = JSON.parse(document.getElementById("data").textContent);
const { clusters, texts } = data;
const byId = (id) => document.getElementById(id);
const PAGE = 10;
const PALETTE = ["#3a76b8", "#e8862e", "#44a05a", "#d9504f", "#8e6bbf", "#2aa7b0", "#d16ba5", "#a9a030", "#96664f", "#66788a"];
const colour = (cluster) => (cluster < 0 ? "#b9c1cc" : PALETTE[cluster] ?? `hsl(${Math.round(cluster * 137.5) % 360}, 55%, ${42 + (cluster % 3) * 8}%)`);
const nameOf = (cluster) => clusters[cluster]?.name ?? "Unassigned";
const count = (number) => number.toLocaleString("en");
const cut = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);
const literal = (text) => text.replace(/[&<>$%]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const wrapped = (text) => (cut(text, 240).match(/.{1,48}(\s|$)|.{1,26}/gu) ?? []).map(literal).join("<br>");
const lowered = texts.map((text) => text.toLowerCase());
const surestFirst = texts.map((_, index) => index).sort((a, b) => data.confidence[b] - data.confidence[a]);
const state = { cluster: null, query: "", shown: PAGE };

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function plot(id, traces, layout) {
  const usual = { font: { family: "system-ui, sans-serif", color: "#1c2530" }, margin: { l: 50, r: 10, t: 10, b: 40 } };
  const buttons = [["zoom2d", "pan2d", "resetScale2d"]];
  return Plotly.react(id, traces, { ...usual, ...layout }, { responsive: true, displaylogo: false, displayModeBar: id === "map" && "hover", modeBarButtons: buttons });
}

const matches = (index) => (state.cluster === null || data.labels[index] === state.cluster) && lowered[index].includes(state.query);

function clusterLink(cluster, className = "link") {
  const link = element("button", { className, textContent: nameOf(cluster), dir: "auto" });
  if (cluster >= 0) link.dataset.cluster = cluster;
  return link;
}

function textRow(index) {
  const text = texts[index] || "(a vector without text)";
  const at = state.query ? lowered[index].indexOf(state.query) : -1;
  const [start, end] = [at > 160 ? at - 80 : 0, at + state.query.length];
  const parts = at < 0 ? [text] : [(start ? "…" : "") + text.slice(start, at), element("mark", {}, text.slice(at, end)), text.slice(end)];
  const excerpt = element("div", { className: "excerpt", dir: "auto", onclick: () => excerpt.classList.toggle("open") }, ...parts);
  const cell = element("td", {}, excerpt);
  if (state.cluster === null) cell.append(clusterLink(data.labels[index], "link hint"), " ");
  if (data.copies[index] > 1) cell.append(element("span", { className: "hint" }, `(${count(data.copies[index])} copies)`));
  const figure = (value) => element("td", { className: "figure" }, value);
  return element("tr", {}, figure(count(data.rows[index])), cell, figure(data.confidence[index].toFixed(2)));
}

function showDetails() {
  const cluster = clusters[state.cluster];
  const part = (title, items, wrap) => (items.length ? [element("h3", {}, title), wrap(items)] : []);
  const chips = (words) => element("div", {}, ...words.map((word) => element("span", { className: "chip", dir: "auto" }, word)));
  const rows = (indices) => element("table", { className: "texts" }, ...indices.map(textRow));
  const links = (related) => element("div", {}, ...related.map(([other]) => clusterLink(other, "chip link")));
  const parts = cluster && !state.query ? [
    ...part("Keywords and phrases", [...cluster.keywords, ...cluster.phrases], chips),
    ...part("Related clusters", cluster.related, links),
    ...part("Typical texts", cluster.typical, rows),
    ...part("Borderline texts", cluster.borderline, rows),
  ] : [];
  byId("details").replaceChildren(...parts);
  byId("chosen").textContent = cluster ? `Cluster ${state.cluster}: ${cluster.name}` : "Texts of all clusters";
  byId("all").hidden = !cluster;
  for (const button of byId("sizes").querySelectorAll("button")) {
    button.ariaPressed = String(Number(button.dataset.cluster) === state.cluster);
  }
}

function showTexts() {
  const found = surestFirst.filter(matches);
  const kind = `distinct text${found.length === 1 ? "" : "s"}`;
  byId("found").textContent = state.query ? `${count(found.length)} ${kind} with “${state.query}”` : `${count(found.length)} ${kind}, surest first`;
  byId("texts").replaceChildren(...found.slice(0, state.shown).map(textRow));
  byId("more").hidden = found.length <= state.shown;
}

// The largest clusters are labelled first; a label that would cover another is left to the hover text.
function mapLabels(range) {
  const { clientWidth: width, clientHeight: height } = byId("map");
  const scale = Math.min(width / (range.x[1] - range.x[0]), height / (range.y[1] - range.y[0]));
  const placed = [];
  for (const number of new Set([state.cluster ?? 0, ...clusters.keys()])) {
    const { name, middle } = clusters[number];
    const text = cut(name, clusters.length > 12 || width < 500 ? 20 : 32);
    const half = 3.3 * text.replace(/[^\0-\u2e7f]/gu, "xx").length + 4;
    const [centre, reach] = [(range.x[0] + range.x[1]) / 2, (width / 2 - half) / scale];
    const [x, y] = [Math.max(centre - reach, Math.min(centre + reach, middle[0])), middle[1]];
    const free = placed.every((other) => Math.abs(other.x - x) * scale > other.half + half || Math.abs(other.y - y) * scale > 24);
    if (free && placed.length < 30) placed.push({ x, y, half, text });
  }
  return placed.map(({ x, y, text }) => ({ x, y, text: literal(text), showarrow: false, bgcolor: "rgba(255,255,255,0.85)", font: { size: 11 } }));
}

const hoverTexts = data.map.texts.map((index) => `<b>${literal(nameOf(data.labels[index]))}</b> · row ${data.rows[index]}<br>${wrapped(texts[index])}`);

function showMap() {
  const { x, y, texts: mapped } = data.map;
  const size = mapped.length > 1500 ? 4.5 : 8;
  const trace = (wanted) => {
    const dots = [...mapped.keys()].filter((dot) => matches(mapped[dot]) === wanted);
    const labels = dots.map((dot) => data.labels[mapped[dot]]);
    return {
      mode: "markers", x: dots.map((dot) => x[dot]), y: dots.map((dot) => y[dot]), customdata: labels,
      text: dots.map((dot) => hoverTexts[dot]), hoverinfo: "text",
      marker: { size: wanted && state.query ? size + 3 : size, opacity: 0.8, color: wanted ? labels.map(colour) : "#dfe3e8" },
    };
  };
  const span = (values) => [Math.min(...values) - 0.06, Math.max(...values) + 0.06];
  const range = { x: span(x), y: span(y) };
  return plot("map", [trace(false), trace(true)], {
    xaxis: { visible: false, range: range.x }, yaxis: { visible: false, range: range.y, scaleanchor: "x" },
    annotations: mapLabels(range), showlegend: false, hovermode: "closest", uirevision: true,
    hoverlabel: { bgcolor: "white", align: "left" }, margin: { l: 0, r: 0, t: 0, b: 0 },
  });
}

function update(changes) {
  Object.assign(state, { shown: PAGE }, changes);
  showDetails();
  showTexts();
  return showMap();
}

// Axes count positions, so that no name is taken for a number or a date.
function heatmap(id, groups, values, counts) {
  const rows = Math.min(clusters.length, 160);
  const axis = (names) => ({ tickvals: [...names.keys()], ticktext: names.map((name) => literal(cut(name, 32))), automargin: true, fixedrange: true, ticks: "", zeroline: false, showgrid: false });
  const small = rows > 30 || groups.length > 30;
  byId(id).style.minWidth = `${Math.min(1150, 240 + 32 * groups.length)}px`;
  byId(id).style.maxWidth = `${400 + 110 * groups.length}px`;
  const text = counts.slice(0, rows).map((row, cluster) => row.map((number, group) => `${literal(nameOf(cluster))}<br>${literal(cut(groups[group], 60))}: ${count(number)} texts`));
  const z = values.slice(0, rows).map((row) => row.map((value) => value || null));
  const trace = { type: "heatmap", z, zmin: 0, text, hoverinfo: "text", hoverongaps: false, texttemplate: small ? "" : "%{z:.0f}", colorscale: [[0, "#eef3fa"], [1, "#1f5fae"]], showscale: false, xgap: 1, ygap: 1 };
  plot(id, [trace], {
    height: 150 + rows * (small ? 13 : 26), font: { size: small ? 9 : 12 },
    xaxis: { ...axis(groups), side: "top" }, yaxis: { ...axis(clusters.slice(0, rows).map((one) => one.name)), autorange: "reversed" },
  });
}

function showBreakdown({ groups, counts, period }, place) {
  const id = `breakdown${place || ""}`;
  if (period) {
    const lines = counts.slice(0, 160).map((y, cluster) => ({
      x: groups, y, name: literal(cut(nameOf(cluster), 32)), mode: "lines+markers", marker: { size: 4 },
      line: { color: colour(cluster) }, visible: cluster < 8 || "legendonly", hoverlabel: { namelength: -1 },
    }));
    byId(id).style.minWidth = "640px";
    return plot(id, lines, { height: 380, xaxis: { type: "date" }, yaxis: { rangemode: "tozero", title: { text: "Texts" } } });
  }
  const totals = groups.map((_, group) => counts.reduce((sum, row) => sum + row[group], 0));
  const shares = counts.map((row) => row.map((number, group) => (100 * number) / (totals[group] || 1)));
  heatmap(id, groups.map((group, index) => `${cut(group, 22)} (${count(totals[index])})`), shares, counts);
}

// Each label stands under the cluster that holds most of it, so agreement shows as a diagonal.
function showConfusion({ groups, counts }) {
  const home = groups.map((_, group) => counts.reduce((best, row, cluster) => (row[group] > counts[best][group] ? cluster : best), 0));
  const order = [...groups.keys()].sort((a, b) => home[a] - home[b]);
  const sorted = counts.map((row) => order.map((group) => row[group]));
  heatmap("confusion", order.map((group) => groups[group]), sorted, sorted);
}

function showEvidence({ candidates, scores, best }) {
  const marker = { size: candidates.map((k) => (k === best ? 12 : 6)), color: candidates.map((k) => colour(k === best ? 1 : 0)) };
  plot("evidence", [{ x: candidates, y: scores, mode: "lines+markers", marker, line: { color: colour(0) }, hovertemplate: "%{x} clusters: %{y:.3f}<extra></extra>" }], {
    xaxis: { type: "log", tickvals: [2, 3, 5, 10, 20, 50, 100, 200], title: { text: "Number of clusters" }, fixedrange: true },
    yaxis: { title: { text: "Score" }, fixedrange: true, zeroline: false },
  });
}

byId("sizes").querySelectorAll(".bar").forEach((bar, cluster) => (bar.style.background = colour(cluster)));
document.addEventListener("click", (event) => {
  const chosen = event.target.closest("button[data-cluster]")?.dataset.cluster;
  if (chosen === undefined) return;
  update({ cluster: Number(chosen) });
  byId("chosen").scrollIntoView({ behavior: "smooth", block: "center" });
});
byId("all").onclick = () => update({ cluster: null });
byId("more").onclick = () => {
  state.shown += 5 * PAGE;
  showTexts();
};
let typing;
byId("search").oninput = ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(() => update({ cluster: null, query: target.value.trim().toLowerCase() }), 150);
};
update({}).then((map) => {
  map.on("plotly_click", ({ points: [point] }) => point.customdata >= 0 && update({ cluster: point.customdata }));
  data.breakdowns.forEach(showBreakdown);
  if (data.evidence) showEvidence(data.evidence);
  if (data.confusion) showConfusion(data.confusion);
  document.body.dataset.ready = "true";
});
