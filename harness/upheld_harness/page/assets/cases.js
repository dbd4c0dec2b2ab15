// The table of cases. Its filters, order and open rows live in the address, as #cases?column=value,
// so a view can be linked to and outlasts a reload.
const PAGE = 25;
const MAX_CHOICES = 200;
const FILTERS = ["verdict", "decision", "agreement", "really", "suite", "corpus", "system", "kind"];
const TITLES = { case_id: "Case", text: "Text", right_answer: "What would be right" };
// In the address, these are not columns. A corpus may have a column named `sort`, but hardly `~sort`.
const [SORT, OPEN, FROM] = ["~sort", "~open", "~from"];
const LONG = ["text", "reason"];
const TOLD = [
  "title", "text", "decided_by", "decision", "observed", "right_answer", "expected", "applied", "answer", "reason",
  "rulings", "transcript",
];

const byId = (id) => document.getElementById(id);
const title = (name) => TITLES[name] ?? name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
const number = (count) => count.toLocaleString("en");

// Children that are strings become text nodes, so nothing in a run is ever read as markup.
function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

async function unpack() {
  const letters = atob(byId("data").textContent);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < letters.length; at++) bytes[at] = letters.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const pieces = [];
  for (const reader = stream.pipeThrough(new TextDecoderStream()).getReader(); ; ) {
    const { done, value } = await reader.read();
    if (done) return new Map(Object.entries(JSON.parse(pieces.join(""))));
    pieces.push(value);
  }
}

const columns = await unpack().catch((error) => {
  byId("count").textContent = "This browser could not unpack the cases. Try a newer one, or `upheld show`.";
  throw error;
});
const everyRow = columns.get("verdict").map((_, row) => row);
const cell = (name, row) => columns.get(name)?.[row] ?? "";
const choices = (name) => [...new Set(columns.get(name))].filter(Boolean).sort();
const shown = ["verdict", "agreement", "case_id", "system", "text", "expected", "observed", "reason"].filter((name) => {
  if (name === "system") return choices(name).length > 1;
  // A scenario's reason already says what was expected and observed, where they differ.
  return columns.has(name) && !(columns.has("transcript") && ["expected", "observed"].includes(name));
});
const selects = new Map();
const searchable = [];
let filters = new URLSearchParams();
let matching = everyRow;
let first = 0;
let order = null;
let opened = new Set();

function textOf(row) {
  return (searchable[row] ??= Array.from(columns.values(), (cells) => cells[row]).join("\n").toLowerCase());
}

function narrow() {
  const exact = [...filters].filter(([name]) => name !== "q");
  const words = (filters.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  matching = everyRow.filter(
    (row) =>
      exact.every(([name, value]) => cell(name, row) === value) &&
      words.every((word) => textOf(row).includes(word)),
  );
  if (order) {
    const { compare } = new Intl.Collator("en", { numeric: true });
    const cells = columns.get(order.name);
    matching.sort((one, other) => order.sign * compare(cells[one], cells[other]));
  }
}

function address() {
  const view = new URLSearchParams(filters);
  if (order) view.set(SORT, (order.sign < 0 ? "-" : "") + order.name);
  if (first) view.set(FROM, first);
  if (opened.size) view.set(OPEN, [...opened].join("."));
  return view.size ? `#cases?${view}` : "#cases";
}

function remember() {
  history.replaceState(null, "", address());
}

function change() {
  first = 0;
  narrow();
  draw();
  remember();
}

function draw() {
  const rows = matching.slice(first, first + PAGE);
  byId("rows").tBodies[0].replaceChildren(...rows.flatMap((row) => [line(row), ...(opened.has(row) ? [whole(row)] : [])]));
  for (const [at, element] of [...byId("rows").tHead.rows[0].cells].entries()) {
    if (order?.name === shown[at]) element.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    else element.removeAttribute("aria-sort");
  }
  const unseen = [...filters].filter(([name, value]) => name !== "q" && !(value && selects.get(name)?.value));
  const where = unseen.map(([name, value]) => `, where ${title(name).toLowerCase()} is ${value || "empty"}`);
  const none = everyRow.length ? "No case matches. Clear the filters to see them all." : "This run has no cases.";
  byId("count").textContent = rows.length
    ? `${number(first + 1)}–${number(first + rows.length)} of ${number(matching.length)}${where.join("")}`
    : none;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  byId("previous").setAttribute("aria-disabled", first === 0);
  byId("next").setAttribute("aria-disabled", first + PAGE >= matching.length);
}

function line(row) {
  const opener = make("button", { type: "button", "aria-expanded": opened.has(row) }, cell("case_id", row));
  const content = (name) => {
    const value = cell(name, row);
    if (name === "verdict" || (name === "agreement" && value)) return make("span", { class: "badge", "data-verdict": value }, value);
    if (name === "case_id") return opener;
    return make("div", { class: LONG.includes(name) ? "brief long" : "brief" }, value.slice(0, 300) || "–");
  };
  const element = make("tr", {}, ...shown.map((name) => make("td", {}, content(name))));
  opener.addEventListener("click", () => {
    const opens = opener.getAttribute("aria-expanded") === "false";
    opener.setAttribute("aria-expanded", opens);
    if (opens) element.after(whole(row));
    else element.nextSibling.remove();
    opened[opens ? "add" : "delete"](row);
    remember();
  });
  return element;
}

function whole(row) {
  const fields = make("dl", { class: "fields" });
  const facts = make("dl", { class: "facts" });
  for (const name of new Set([...TOLD, ...columns.keys()])) {
    const value = cell(name, row);
    if (!value || ["verdict", "case_id"].includes(name)) continue;
    if (name === "expected" && cell("right_answer", row)) continue;
    const content = name === "transcript" ? make("a", { href: `#${value}` }, "Go to this step") : value;
    const pair = [make("dt", {}, title(name)), make("dd", {}, content)];
    if (TOLD.includes(name)) fields.append(...pair);
    else facts.append(make("div", {}, ...pair));
  }
  return make("tr", { class: "whole" }, make("td", { colspan: shown.length }, make("div", {}, fields, facts)));
}

function setFilter(name, value) {
  if (value) filters.set(name, value);
  else filters.delete(name);
  change();
}

function showView(query) {
  const view = new URLSearchParams(query);
  const sorted = (view.get(SORT) ?? "").replace(/^-/, "");
  order = columns.has(sorted) ? { name: sorted, sign: view.get(SORT) === sorted ? 1 : -1 } : null;
  opened = new Set((view.get(OPEN) ?? "").split(".").filter(Boolean).map(Number));
  filters = new URLSearchParams([...view].filter(([name]) => name && ![SORT, OPEN, FROM].includes(name)));
  byId("search").value = filters.get("q") ?? "";
  for (const [name, select] of selects) select.value = filters.get(name) ?? "";
  narrow();
  const from = Number(view.get(FROM));
  first = Number.isInteger(from) && from > 0 && from < matching.length ? from : 0;
  draw();
}

function follow(hash) {
  if (hash.startsWith("#cases")) {
    if (hash.startsWith("#cases?")) showView(hash.slice("#cases?".length));
    else remember();
    byId("cases").scrollIntoView();
    byId("cases").querySelector("h2").focus();
  } else if (hash.startsWith("#step-") && byId(hash.slice(1))) {
    const step = byId(hash.slice(1));
    step.open = step.parentElement.open = true;
    step.scrollIntoView();
    step.querySelector("summary").focus();
  }
}

function heading(name) {
  const button = make("button", { type: "button" }, title(name));
  const element = make("th", { scope: "col" }, button);
  button.addEventListener("click", () => {
    order = { name, sign: order?.name === name ? -order.sign : 1 };
    change();
  });
  return element;
}

function turn(rows) {
  if (first + rows < 0 || first + rows >= matching.length) return;
  first += rows;
  draw();
  remember();
}

for (const name of FILTERS) {
  const values = choices(name);
  if (values.length < 2 || values.length > MAX_CHOICES) continue;
  const options = values.map((value) => new Option(value, value));
  const select = make("select", { "aria-label": title(name) }, new Option("All", ""), ...options);
  select.addEventListener("change", () => setFilter(name, select.value));
  selects.set(name, select);
  byId("clear").before(make("label", {}, title(name), select));
}
byId("rows").tHead.append(make("tr", {}, ...shown.map(heading)));
byId("search").addEventListener("input", (event) => setFilter("q", event.target.value));
byId("clear").addEventListener("click", () => {
  showView("");
  remember();
});
byId("previous").addEventListener("click", () => turn(-PAGE));
byId("next").addEventListener("click", () => turn(PAGE));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("search").focus();
});
addEventListener("hashchange", () => follow(location.hash));
// A link to where the address already points fires no hashchange.
addEventListener("click", (event) => {
  if (event.target.closest("a")?.hash !== location.hash) return;
  if (location.hash.startsWith("#cases") || location.hash.startsWith("#step-")) event.preventDefault();
  follow(location.hash);
});
byId("filters").hidden = false;
draw();
follow(location.hash);
