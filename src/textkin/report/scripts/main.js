// Starts the page, and handles what belongs to no one part of it.

const searchBox = byId("search");

function readSearchBox() {
  const found = search(searchBox.value);
  if (found?.query === state.search?.query && "ready" in document.body.dataset) return;
  document.body.classList.toggle("searching", Boolean(found));
  update({ search: found, theme: null, text: null });
  if (found && readerIsBeside()) byId("explorer").scrollIntoView();
}

let typing;
searchBox.oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(readSearchBox, 150);
};
searchBox.onkeydown = (event) => {
  if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowDown")) return;
  event.preventDefault();
  readSearchBox();
  focusTree();
};
addEventListener("pageshow", readSearchBox);

document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-theme]");
  if (!link) return;
  event.preventDefault();
  choose(themes[link.dataset.theme] ?? null, true);
});

document.addEventListener("keydown", (event) => {
  if (byId("dialog").open || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  if (event.key === "/") {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (event.key === "Escape" && state.text !== null) {
    update({ text: null });
    canvas.focus({ preventScroll: true });
  } else if (event.key === "Escape" && byId("reader").contains(event.target)) focusTree();
  else if (event.key === "Escape") update({ theme: null });
});

// Paper has no buttons, so it gets every line of the tree's first level, and the map at the paper's size.
addEventListener("beforeprint", () => {
  tree.complete = true;
  showTree();
});
matchMedia("print").onchange = showMap;

readSearchBox();
document.querySelectorAll(".breakdown").forEach((section, at) => showBreakdown(section, data.breakdowns[at]));
if (data.evidence?.candidates?.length > 1 && data.evidence.scores) fill(byId("evidence"), evidenceChart(data.evidence));
if (data.confusion) byId("matrix").ontoggle = () => fill(byId("matrix").lastElementChild, confusionTable(data.confusion));
document.body.dataset.ready = "true";
