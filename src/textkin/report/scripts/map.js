// The map: a dot for each text of a sample, on a canvas, with the themes' names laid over it.

const canvas = byId("map").querySelector("canvas");
const dots = data.map.texts.map((text, at) => ({ text, x: data.map.x[at], y: data.map.y[at] }));
const [MOST_ZOOM, MOST_LABELS, MARGIN, CLOSE_BY] = [40, 30, 14, 0.08];
const [westmost, eastmost, northmost, southmost] = [least(data.map.x), most(data.map.x), least(data.map.y), most(data.map.y)];
const wholeMap = () => ({ zoom: 1, x: (westmost + eastmost) / 2, y: (northmost + southmost) / 2 });
/** The zoom, the point in the middle, the size in pixels, and the dot under the pointer or the keys. */
const view = { ...wholeMap(), width: 0, height: 0, pointed: null };

function pixelsAUnit() {
  const fitting = Math.min((view.width - 2 * MARGIN) / (eastmost - westmost), (view.height - 2 * MARGIN) / (southmost - northmost));
  return view.zoom * Math.min(fitting, view.height);
}

function onScreen({ x, y }, scale = pixelsAUnit()) {
  return [view.width / 2 + (x - view.x) * scale, view.height / 2 + (y - view.y) * scale];
}

const inView = ([x, y]) => x >= 0 && x <= view.width && y >= 0 && y <= view.height;
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const smallest = (items, cost) => items.reduce((best, item) => (cost(item) < best[1] ? [item, cost(item)] : best), [null, Infinity])[0];

/** The one of some dots that has most others close by. */
function densest(own) {
  const some = own.filter((_, at) => at % Math.ceil(own.length / 50) === 0);
  return smallest(some, (dot) => -sum(some.map((other) => Math.exp(-distance(dot, other) / CLOSE_BY))));
}

for (const theme of themes) theme.dots = [];
for (const dot of dots) for (const theme of homeOf(dot.text).path) theme.dots.push(dot);
const middleOf = (theme) => (theme.middle ??= densest(theme.dots));

/** Where a theme's name stands: among its matches, else in its middle, else among those of its dots that are in view. */
function anchorOf(theme) {
  const isSeen = (dot) => inView(onScreen(dot));
  const matching = state.search ? theme.dots.filter((dot) => isShown(dot.text)) : [];
  if (matching.length) return densest(matching.filter(isSeen));
  if (!middleOf(theme) || isSeen(theme.middle)) return theme.middle;
  const seen = theme.dots.filter(isSeen);
  return seen.length > theme.dots.length / 5 ? densest(seen) : null;
}

/** The themes to name: the parts of the chosen one, those with matches, or more of them the nearer the zoom. */
function themesToLabel() {
  if (state.theme) return listed(state.theme.children.length ? state.theme.children : [state.theme]);
  if (state.search) return listed(levels[Math.max(data.main, tree.level)]);
  return levels[Math.min(levels.length - 1, tree.level + Math.floor(Math.log2(view.zoom) / 1.5))];
}

function dotColour(theme) {
  const part = state.theme?.children.findIndex((child) => theme.path.includes(child)) ?? -1;
  const sharesColour = part >= 0 && !state.theme.children[part].colour;
  return sharesColour ? nthColour(part) : colourOf(theme);
}

// Larger themes come first. A name stands above its dot, so as not to hide a tight group. If it would cover
// another it is nudged, or else left to a nearer zoom.
function showLabels() {
  const seen = themesToLabel().map((theme) => [theme, anchorOf(theme)]).filter(([, dot]) => dot).slice(0, MOST_LABELS);
  const label = ([theme]) => html(
    "span",
    { "data-theme": theme.id, style: `border-color: ${dotColour(theme)}` },
    state.search && html("mark", {}, matchCount(rowsOf(theme))),
    named(theme),
  );
  const labels = seen.map(label);
  fill(byId("labels"), labels);
  const placed = [];
  labels.map((one) => [one, one.offsetWidth / 2, one.offsetHeight]).forEach(([one, half, height], at) => {
    const [wanted, middle] = onScreen(seen[at][1]);
    const x = clamp(wanted, half, view.width - half);
    const free = (y) => placed.every((other) => Math.abs(other.x - x) > other.half + half + 2 || Math.abs(other.y - y) > height + 1);
    const y = [-0.9, 0.9, 0, -1.6, 1.6].map((nudge) => clamp(middle + nudge * height, height / 2, view.height - height / 2)).find(free);
    if (y === undefined) return one.remove();
    placed.push({ x, y, half });
    Object.assign(one.style, { left: across(x / view.width), top: across(y / view.height) });
  });
}

function drawDots() {
  const [pen, scale] = [canvas.getContext("2d"), pixelsAUnit()];
  const disc = (dot, radius) => {
    pen.beginPath();
    pen.arc(...onScreen(dot, scale), radius, 0, 2 * Math.PI);
  };
  const lit = dots.filter(({ text }) => isShown(text));
  const radius = clamp(Math.sqrt((view.width * view.height * view.zoom) / dots.length) / 6, 1.4, 5);
  const colours = themes.map(dotColour);
  pen.clearRect(0, 0, view.width, view.height);
  Object.assign(pen, { fillStyle: "#e0e4ea", globalAlpha: 1 });
  for (const dot of lit.length < dots.length ? dots : []) {
    disc(dot, radius);
    pen.fill();
  }
  pen.globalAlpha = 0.85;
  for (const dot of lit) {
    pen.fillStyle = colours[homeOf(dot.text).id];
    disc(dot, state.search ? radius + 1 : radius);
    pen.fill();
  }
  Object.assign(pen, { strokeStyle: "#1b2430", lineWidth: 2, globalAlpha: 1 });
  for (const dot of dots.filter((one) => one === view.pointed || one.text === state.text)) {
    disc(dot, radius + 3.5);
    pen.stroke();
  }
}

function showMap() {
  const sharpness = Math.max(2, devicePixelRatio);
  Object.assign(view, { width: canvas.clientWidth, height: canvas.clientHeight });
  Object.assign(canvas, { width: view.width * sharpness, height: view.height * sharpness });
  canvas.getContext("2d").scale(sharpness, sharpness);
  byId("map").classList.toggle("zoomed", view.zoom > 1);
  drawDots();
  showLabels();
}

function point(dot) {
  if (dot === view.pointed) return;
  view.pointed = dot;
  const tip = Object.assign(byId("tip"), { hidden: !dot });
  drawDots();
  if (!dot) return;
  const [x, y] = onScreen(dot);
  const home = html("b", {}, named(clusterOf(dot.text)));
  fill(tip, home, html("span", { class: "hint" }, ` Row ${count(writtenOf(dot.text).row)}`), html("p", { dir: "auto" }, excerpt(texts[dot.text], 160)));
  tip.style.left = `${clamp(x - tip.offsetWidth / 2, 0, view.width - tip.offsetWidth)}px`;
  tip.style.top = `${y > view.height / 2 ? y - tip.offsetHeight - 12 : y + 12}px`;
}

function moveView(changes) {
  point(null);
  const { zoom, x, y } = { ...view, ...changes };
  Object.assign(view, zoom <= 1 ? wholeMap() : { zoom, x: clamp(x, westmost, eastmost), y: clamp(y, northmost, southmost) });
  showMap();
}

/** Zoom so that one point of the map stays where it is: by default the dot in hand, or the chosen theme. */
function zoomBy(factor, fixed = view.pointed ?? (state.theme && middleOf(state.theme)) ?? view) {
  const zoom = clamp(view.zoom * factor, 1, MOST_ZOOM);
  const kept = view.zoom / zoom;
  moveView({ zoom, x: fixed.x + (view.x - fixed.x) * kept, y: fixed.y + (view.y - fixed.y) * kept });
}

function underPointer({ clientX, clientY }) {
  const [{ left, top }, scale] = [canvas.getBoundingClientRect(), pixelsAUnit()];
  return { x: view.x + (clientX - left - view.width / 2) / scale, y: view.y + (clientY - top - view.height / 2) / scale };
}

/** The nearest dot within reach of the pointer. A lit one goes before a grey one. */
function dotAt(event) {
  const [place, reach] = [underPointer(event), (event.pointerType === "touch" ? 24 : 10) / pixelsAUnit()];
  const near = dots.filter((dot) => distance(dot, place) < reach);
  return smallest(near, (dot) => distance(dot, place) + (isShown(dot.text) ? 0 : reach));
}

function pick(dot) {
  update({ text: dot?.text ?? null });
  if (dot && !readerIsBeside()) byId("picked").scrollIntoView({ block: "nearest" });
}

/** Point at the next lit dot in a direction, or at first at the one nearest the middle. */
function step(dx, dy) {
  const from = view.pointed;
  const cost = (dot) => {
    if (!from) return distance(dot, view);
    const ahead = (dot.x - from.x) * dx + (dot.y - from.y) * dy;
    return ahead > 0 ? distance(dot, from) ** 3 / ahead ** 2 : Infinity;
  };
  const next = smallest(dots.filter(({ text }) => isShown(text)), cost);
  if (next && !inView(onScreen(next))) moveView({ x: next.x, y: next.y });
  point(next ?? from);
}

let press = null;
canvas.onpointerdown = (event) => {
  press = { x: event.clientX, y: event.clientY, held: underPointer(event), dragged: false };
  if (view.zoom > 1) canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  if (!press || !event.buttons) return event.pointerType === "touch" || point(dotAt(event));
  press.dragged ||= distance(press, { x: event.clientX, y: event.clientY }) > 5;
  const now = underPointer(event);
  if (press.dragged && view.zoom > 1) moveView({ x: view.x + press.held.x - now.x, y: view.y + press.held.y - now.y });
};
canvas.onpointerup = (event) => {
  if (press && !press.dragged) pick(dotAt(event));
  press = null;
};
canvas.onpointerleave = canvas.onblur = () => point(null);
canvas.ondblclick = (event) => zoomBy(2, underPointer(event));
byId("map").onwheel = (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(2 ** clamp(-event.deltaY / 100, -0.5, 0.5), underPointer(event));
};
canvas.onkeydown = (event) => {
  const zoomed = (factor) => () => {
    const dot = view.pointed;
    zoomBy(factor);
    point(dot);
  };
  const read = () => {
    pick(view.pointed);
    byId("picked").querySelector("button")?.focus({ preventScroll: true });
  };
  const arrows = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = arrows ? () => step(...arrows) : { "+": zoomed(2), "=": zoomed(2), "-": zoomed(0.5), 0: zoomed(0), Enter: read }[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
};
byId("zoom-in").onclick = () => zoomBy(2);
byId("zoom-out").onclick = () => zoomBy(0.5);
byId("zoom-reset").onclick = () => zoomBy(0);
new ResizeObserver(() => moveView({})).observe(byId("map"));

views.push(() => {
  showMap();
  const lit = dots.filter(({ text }) => state.search?.found.has(text)).length;
  const sampled = state.search?.total && dots.length < texts.length;
  byId("lit").textContent = sampled ? `The numbers count matching rows; the sample has ${lit ? `${count(lit)} of their texts` : "none of them"}.` : "";
});
