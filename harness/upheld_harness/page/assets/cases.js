// The table of cases. Its filters live in the address, as #cases?column=value, so a view can be linked to.
const PAGE = 25;
const MAX_CHOICES = 200;
const FILTERS = ["verdict", "suite", "corpus", "system", "kind"];
const TITLES = { case_id: "Case", text: "Text" };
const LONG = ["text", "reason"];
const TOLD = ["title", "text", "expected", "observed", "applied", "answer", "reason", "rulings", "transcript"];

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
const shown = ["verdict", "case_id", "system", "text", "expected", "observed", "reason"].filter((name) => {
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
  first = 0;
  draw();
}

function draw() {
  const rows = matching.slice(first, first + PAGE);
  byId("rows").tBodies[0].replaceChildren(...rows.map(line));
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
  const opener = make("button", { type: "button", "aria-expanded": false }, cell("case_id", row));
  const content = (name) => {
    const value = cell(name, row);
    if (name === "verdict") return make("span", { class: "badge", "data-verdict": value }, value);
    if (name === "case_id") return opener;
    return make("div", { class: LONG.includes(name) ? "brief long" : "brief" }, value.slice(0, 300) || "–");
  };
  const element = make("tr", {}, ...shown.map((name) => make("td", {}, content(name))));
  opener.addEventListener("click", () => {
    const opens = opener.getAttribute("aria-expanded") === "false";
    opener.setAttribute("aria-expanded", opens);
    if (opens) element.after(whole(row));
    else element.nextSibling.remove();
  });
  return element;
}

function whole(row) {
  const fields = make("dl", { class: "fields" });
  const facts = make("dl", { class: "facts" });
  for (const name of new Set([...TOLD, ...columns.keys()])) {
    const value = cell(name, row);
    if (!value || ["verdict", "case_id"].includes(name)) continue;
    const content = name === "transcript" ? make("a", { href: `#${value}` }, "Go to this step") : value;
    const pair = [make("dt", {}, title(name)), make("dd", {}, content)];
    if (TOLD.includes(name)) fields.append(...pair);
    else facts.append(make("div", {}, ...pair));
  }
  return make("tr", { class: "whole" }, make("td", { colspan: shown.length }, fields, facts));
}

function setFilter(name, value) {
  if (value) filters.set(name, value);
  else filters.delete(name);
  history.replaceState(null, "", `#cases?${filters}`);
  narrow();
}

function showFilters(query) {
  filters = new URLSearchParams([...new URLSearchParams(query)].filter(([name]) => name));
  byId("search").value = filters.get("q") ?? "";
  for (const [name, select] of selects) select.value = filters.get(name) ?? "";
  narrow();
}

function follow(hash) {
  if (hash.startsWith("#cases")) {
    if (hash.startsWith("#cases?")) showFilters(hash.slice("#cases?".length));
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
    for (const other of element.parentElement.children) other.removeAttribute("aria-sort");
    element.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    narrow();
  });
  return element;
}

function turn(rows) {
  if (first + rows < 0 || first + rows >= matching.length) return;
  first += rows;
  draw();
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
  history.replaceState(null, "", "#cases");
  showFilters("");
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
