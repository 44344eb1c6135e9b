// Renaming, merging and moving. The page only notes them, and saves them as a file for `textkin teach`.

const CORRECTIONS_FILE = "corrections.csv";
/** By theme, its new name or the theme that it joins; by text, its new theme or that theme's name. */
const corrections = { themes: new Map(), texts: new Map(), saved: true };

function nameOf(theme) {
  return typeof theme === "string" ? theme : nameOf(corrections.themes.get(theme) ?? theme.name);
}

const leadsTo = (theme, other) => theme === other || (corrections.themes.has(theme) && leadsTo(corrections.themes.get(theme), other));
const sameName = (a, b) => nameOf(a).toLowerCase() === nameOf(b).toLowerCase();
const tidy = (name) => name.trim().replace(/\s+/g, " ");

/** The themes that one can merge with: those of its level, but below the clusters only its siblings. */
function peersOf(theme) {
  const near = theme.level > data.main + 1 ? theme.parent.children : levels[theme.level - 1];
  return near.filter((other) => other.level === theme.level && other !== theme);
}

function correct(kind, key, value) {
  if (value === null) corrections[kind].delete(key);
  else corrections[kind].set(key, value);
  const number = corrections.themes.size + corrections.texts.size;
  corrections.saved = !number;
  Object.assign(byId("pending"), { hidden: !number, textContent: `Save ${counted(number, "change")}…` });
  for (const name of document.querySelectorAll("[data-name]")) name.textContent = nameOf(themes[name.dataset.name]);
  update();
}

/** Show a form in the dialog. Afterwards the focus returns to where it was, even if that has been drawn anew. */
function ask(question, body, verb, onsubmit, refocus) {
  const dialog = byId("dialog");
  const actions = html("div", { class: "actions" }, html("button", { class: "primary" }, verb), button("Close", () => dialog.close()));
  const submit = (event) => {
    event.preventDefault();
    dialog.close();
    onsubmit();
    document.querySelector(refocus)?.focus();
  };
  fill(dialog, html("form", { onsubmit: submit }, html("h2", { id: "question" }, question), body, actions));
  if (!dialog.open) dialog.showModal();
}

const nameField = (value) => html("input", { name: "name", dir: "auto", autocomplete: "off", required: "", pattern: ".*\\S.*", value });
const themeOptions = (some) => some.map((theme) => html("option", { value: theme.id }, nameOf(theme)));

function askToRename(theme) {
  const field = nameField(nameOf(theme));
  const done = () => correct("themes", theme, tidy(field.value) === theme.name ? null : tidy(field.value));
  ask(["Rename ", named(theme)], html("label", {}, "New name", field), "Rename", done, "#rename");
  field.select();
}

function askToMerge(theme) {
  const related = theme.related.map(([id]) => themes[id]);
  const others = peersOf(theme).filter((other) => !leadsTo(other, theme));
  others.sort((a, b) => related.includes(b) - related.includes(a));
  const field = html("select", { required: "" }, themeOptions(others));
  ask(["Merge ", named(theme)], html("label", {}, "Into", field), "Merge", () => correct("themes", theme, themes[field.value]), "#merge");
}

const rowsWith = (text) => `row ${count(writings[text][0].row)}${data.copies[text] > 1 ? ` and its ${count(data.copies[text] - 1)} alike` : ""}`;

function askToMove(text) {
  const home = clusterOf(text);
  const hasOwnName = (theme) => levels[theme.level - 1].every((other) => other === theme || !sameName(other, theme));
  const parts = themes.filter((theme) => theme.path.includes(home) && !homeOf(text).path.includes(theme) && hasOwnName(theme));
  const group = (label, some) => some.length > 0 && html("optgroup", { label }, themeOptions(some.sort((a, b) => nameOf(a).localeCompare(nameOf(b)))));
  const groups = [group("Other clusters", clusters.filter((theme) => theme !== home)), group("Parts of its own cluster", parts)];
  const name = nameField("");
  const naming = html("label", {}, "Its name", name);
  const showName = () => (naming.hidden = name.disabled = field.value !== "");
  const field = html("select", { onchange: showName }, groups, html("option", { value: "" }, "A new theme…"));
  showName();
  const body = [html("blockquote", { dir: "auto" }, cut(texts[text], 300)), html("label", {}, "To", field), naming];
  const done = () => correct("texts", text, themes[field.value] ?? tidy(name.value));
  ask(`Move ${rowsWith(text)}`, body, "Move", done, `[data-text="${text}"] .move`);
}

function askToSave() {
  const quoted = (name) => html("b", {}, html("bdi", {}, name));
  const line = (kind, key, ...words) => {
    const undo = () => {
      correct(kind, key, null);
      if (byId("pending").hidden) byId("dialog").close();
      else askToSave();
    };
    return html("li", {}, html("span", {}, words), button("Undo", undo, "quiet"));
  };
  const renamed = [...corrections.themes.keys()].map((theme) => {
    const merges = peersOf(theme).some((other) => sameName(other, theme) && corrections.themes.get(other) !== theme);
    return line("themes", theme, merges ? "Merge " : "Rename ", quoted(theme.name), merges ? " into " : " to ", quoted(nameOf(theme)));
  });
  const moved = [...corrections.texts].map(([text, theme]) => line("texts", text, `Move ${rowsWith(text)} to `, quoted(nameOf(theme))));
  const command = html("code", {}, `textkin teach DIR ${CORRECTIONS_FILE}`);
  const advice = html("p", {}, "Save the file, then run ", command, ", where DIR is this report's folder. Until then the figures stay as they are.");
  ask("Your changes", [html("ul", {}, renamed, moved), advice], `Save ${CORRECTIONS_FILE}`, saveCorrections, "#pending");
  byId("dialog").querySelector(".primary").focus();
}

/** A cell of CSV that a spreadsheet shows and does not run, by the rule of files/spreadsheet.py. */
function csvCell(value) {
  const isFormula = /^[\s\x1c-\x1f\x85]*(?![-+](?:(?:\p{Nd}[\p{Nd}.,]*|[.,]\p{Nd}+)(?:[eE][-+]?\p{Nd}+)?%?)?\s*$)[-=+@＝＋－＠]/u.test(value);
  return `"${isFormula ? "'" : ""}${String(value).replaceAll('"', '""')}"`;
}

function correctionsCsv() {
  const moved = ([text, theme]) => {
    const [{ row, content }, home] = [writings[text][0], clusterOf(text)];
    return [row, content ?? texts[text], home.level ? home.name : "", nameOf(theme), theme.level > data.main + 1 ? theme.level : "", ""];
  };
  const lines = [
    ["row", "text", "cluster_name", "answer", "level", "cluster"],
    ...[...corrections.themes.keys()].map((theme) => ["", "", theme.name, nameOf(theme), theme.level, theme.number]),
    ...[...corrections.texts].map(moved),
  ];
  return `\ufeff${lines.map((cells) => `${cells.map(csvCell).join(",")}\r\n`).join("")}`;
}

function saveCorrections() {
  const href = URL.createObjectURL(new Blob([correctionsCsv()], { type: "text/csv" }));
  html("a", { href, download: CORRECTIONS_FILE }).click();
  corrections.saved = true;
}

byId("pending").onclick = askToSave;
addEventListener("beforeunload", (event) => corrections.saved || event.preventDefault());
