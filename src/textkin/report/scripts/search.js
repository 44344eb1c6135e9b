// Searching the texts: all words in any order, or a "phrase in quotes", whatever their case and accents.

const ALIKE = { "’": "'", "‘": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-", "‐": "-", "‑": "-", ß: "ss", ς: "σ", ı: "i", ø: "o", ł: "l", đ: "d", œ: "oe", æ: "ae" };
const ACCENTS = /[\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u0652\u00ad\u200b-\u200f]/g;
const plainForms = new Map();

function plainCharacter(character) {
  if (!plainForms.has(character)) {
    const bare = ALIKE[character] ?? character.normalize("NFKD").toLowerCase().replace(ACCENTS, "").normalize("NFC");
    plainForms.set(character, ALIKE[bare] ?? bare);
  }
  return plainForms.get(character);
}

const plain = (text) => text.replace(/[^\0-\x7f]/gu, plainCharacter).toLowerCase();
let plainTexts;

/** Find the texts with all terms of a query, and count their rows for each theme. Null if it has no terms. */
function search(query) {
  const parts = [...plain(query.normalize("NFC")).matchAll(/"([^"]+)"|[^\s"]+/g)];
  const terms = parts.map(([word, phrase]) => (phrase ?? word).replace(/\s+/g, " ")).filter((term) => term.trim());
  if (!terms.length) return null;
  plainTexts ??= texts.map(plain);
  const hasAll = (searched) => terms.every((term) => searched.includes(term));
  const result = { query: query.trim(), terms, found: new Map(), rows: themes.map(() => 0), total: 0, setAside: 0 };
  writings.forEach((ways, text) => {
    const inText = hasAll(plainTexts[text]);
    const matching = inText ? ways : ways.filter((way) => way.content && hasAll((way.plain ??= plain(way.content))));
    if (!matching.length) return;
    const rows = sum(matching.map(({ copies }) => copies));
    result.found.set(text, { inText, rows, first: matching[0] });
    for (const theme of homeOf(text).path) result.rows[theme.id] += rows;
    result.total += rows;
    if (!inText) result.setAside += rows;
  });
  return result;
}

/** The first row with a text, or the first such that the search found. */
const writtenOf = (text) => state.search?.found.get(text)?.first ?? writings[text][0];
const onlyInSetAside = (text) => state.search?.found.get(text)?.inText === false;
const searchIsPartial = data.held < data.total || data.cut !== null;
const rowsOf = (theme) => state.search?.rows[theme.id] ?? theme.size;
const matchCount = (rows) => `${searchIsPartial ? "≥" : ""}${count(rows)}`;
const isShown = (text) => (!state.search || state.search.found.has(text)) && (!state.theme || homeOf(text).path.includes(state.theme));

/** Where the search's terms are in a text, in order. A character's plain form may be longer or shorter than it. */
function matchesIn(text) {
  if (!state.search) return [];
  const starts = [];
  const ends = [];
  for (const { 0: character, index } of text.matchAll(/./gsu)) {
    for (let units = plain(character).length; units > 0; units--) {
      starts.push(index);
      ends.push(index + character.length);
    }
  }
  const searched = plain(text);
  const spans = [];
  for (const term of state.search.terms) {
    for (let at = searched.indexOf(term); at >= 0; at = searched.indexOf(term, at + term.length)) {
      spans.push([starts[at], ends[at + term.length - 1]]);
    }
  }
  return spans.sort((a, b) => a[0] - b[0]);
}

/** Up to `length` characters of a text, from just before its first match, with the matches marked. */
function excerpt(text, length) {
  const spans = matchesIn(text);
  const late = text.length > length && spans[0]?.[1] > length * 0.7;
  let at = late ? Math.max(0, spans[0][0] - Math.round(length / 4)) : 0;
  const wordEnd = text.indexOf(" ", at + length) - at;
  const end = Math.min(text.length, at + (wordEnd > 0 && wordEnd < length + 15 ? wordEnd : length));
  const parts = [at ? "…" : ""];
  for (const [from, to] of spans.filter(([from]) => from < end)) {
    if (to <= at) continue;
    parts.push(whole(text.slice(at, from)), html("mark", {}, text.slice(Math.max(at, from), to)));
    at = to;
  }
  return [...parts, whole(text.slice(at, end)), Math.max(at, end) < text.length ? "…" : ""];
}
