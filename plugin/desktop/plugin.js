// Generated from dashboard/ui/ by `npm --prefix tests/dashboard run build`. Edit the source.

// dashboard/ui/desktop.js
import * as sdk from "@hermes/plugin-sdk";
import * as React2 from "react";

// dashboard/ui/words.js
var number = (value) => value.toLocaleString("en");
var count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;
function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1e3;
  if (Number.isNaN(seconds)) return "at an unknown time";
  const unit = [
    ["d", 86400],
    ["h", 3600],
    ["min", 60]
  ].find(([, size]) => seconds >= size);
  return unit ? `${Math.floor(seconds / unit[1])} ${unit[0]} ago` : "just now";
}
var localTime = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
function opening(text, limit, lines) {
  const head = [...text.split("\n", lines).join("\n")].slice(0, limit).join("");
  if (head.length === text.length) return text;
  const space = head.search(/\s\S*$/);
  return `${(space > limit / 2 ? head.slice(0, space) : head).trimEnd()}…`;
}
function shorten(text, limit) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  if (letters.length <= limit) return letters.join("");
  const head = letters.slice(0, limit).join("");
  const space = head.lastIndexOf(" ");
  return `${space > limit / 2 ? head.slice(0, space) : letters.slice(0, limit - 1).join("")}…`;
}
function initials(name) {
  const firsts = (name.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? ["?"]).map((word) => [...word][0]);
  return firsts.slice(0, 2).join("").toUpperCase();
}
var printable = (text) => text.replaceAll("\r\n", "\n").replace(
  /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
  (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`
);

// dashboard/ui/kit.js
var React;
var kit;
var Session;
var Showing;
function install(react, given) {
  React = react;
  kit = given;
  Session = React.createContext(null);
  Showing = React.createContext(printable);
}
var h = (...parts) => React.createElement(...parts);

// dashboard/ui/data.js
var SLOW_MS = 5e3;
var GIVE_UP_MS = 3e4;
var COUNTING_MS = 50;
var useSession = () => React.useContext(Session);
var onBoard = (...parts) => `/boards/${parts.map(encodeURIComponent).join("/")}`;
function withQuery(route, values2) {
  const given = Object.entries(values2).filter(([, value]) => value);
  return given.length ? `${route}${route.includes("?") ? "&" : "?"}${new URLSearchParams(given)}` : route;
}
function explain(error) {
  const text = String(error?.message ?? error);
  let detail = error?.detail;
  try {
    detail ??= JSON.parse(text.slice(text.indexOf("{"))).detail;
  } catch {
  }
  if (Array.isArray(detail)) return detail.map((fault) => `${fault.loc?.at(-1)}: ${fault.msg}`).join("; ");
  if (typeof detail === "string" && !/^(plugin )?not found$|^no such api/i.test(detail)) return detail;
  if (error?.status === 404 || /\b404\b|not found/i.test(text)) {
    return "Upheld's backend is not running. Run `hermes plugins enable upheld`, then restart Hermes.";
  }
  return `Hermes did not answer (${text}). Check that it is running.`;
}
function inTime(promise) {
  const late = new Promise((_, reject) => kit.later(() => reject(new Error("no reply in 30 s")), GIVE_UP_MS));
  return Promise.race([promise, late]);
}
function useReading(route, query = {}, { poll = true } = {}) {
  const { request, version } = useSession();
  const [state, setState] = React.useState({});
  const path = withQuery(route, query);
  React.useEffect(() => {
    let wanted = true;
    const update = (fields) => wanted && setState((old) => ({ ...old.route === route && old, route, ...fields }));
    async function read() {
      let pending = true;
      let pause = poll ? kit.pollMs : null;
      kit.later(() => pending && update({ slow: true }), SLOW_MS);
      try {
        const data = await inTime(request(path));
        update({ data, error: null, slow: false });
        if (data.counting) pause = COUNTING_MS;
      } catch (error) {
        update({ error: explain(error), slow: false });
      }
      pending = false;
      if (pause !== null) readAfter(pause);
    }
    function readAfter(pause) {
      kit.later(() => wanted && (kit.isHidden() ? readAfter(kit.pollMs) : read()), pause);
    }
    read();
    return () => {
      wanted = false;
    };
  }, [request, route, path, poll, version]);
  return state.route === route ? state : {};
}
function useSender(onRefusal) {
  const { request, announce } = useSession();
  const [state, setState] = React.useState({});
  const inFlight = React.useRef(false);
  async function send(route, body) {
    if (inFlight.current) return null;
    inFlight.current = true;
    setState({ busy: true });
    try {
      const reply = await inTime(request(route, body));
      setState({});
      return reply;
    } catch (error) {
      setState({ error: explain(error) });
      onRefusal?.(explain(error));
      return null;
    } finally {
      inFlight.current = false;
    }
  }
  async function change(route, body = {}) {
    const reply = await send(route, body);
    if (reply) announce(reply.message);
    return reply;
  }
  return { ...state, send, change };
}
function usePreview(route, body) {
  const { request, version } = useSession();
  const [state, setState] = React.useState({});
  const sent = body ? JSON.stringify(body) : null;
  const settled = useSettled(sent);
  React.useEffect(() => {
    let wanted = true;
    const update = (fields) => wanted && setState({ to: settled, ...fields });
    if (!settled) update({});
    else
      inTime(request(route, JSON.parse(settled))).then(
        (data) => update({ data }),
        (error) => update({ error: explain(error) })
      );
    return () => {
      wanted = false;
    };
  }, [request, route, settled, version]);
  return sent ? { data: state.data, error: state.error, fresh: state.to === sent } : {};
}
function useSettled(value, ms = 200) {
  const [settled, setSettled] = React.useState(value);
  React.useEffect(() => {
    let latest = true;
    kit.later(() => latest && setSettled(value), ms);
    return () => {
      latest = false;
    };
  }, [value, ms]);
  return settled;
}
function useOffset(filter = "") {
  const [state, setState] = React.useState({ filter, offset: 0 });
  if (state.filter !== filter) setState({ filter, offset: 0 });
  return [state.filter === filter ? state.offset : 0, (offset) => setState({ filter, offset })];
}

// dashboard/ui/layout.js
var FOLD_AT = 500;
var FOLD_LINES = 12;
var useShown = () => React.useContext(Showing);
var styled = (tag, base) => (props) => h(tag, { ...props, style: { ...base(), ...props.style } });
var hairline = () => `1px solid ${kit.colours.line}`;
var Stack = styled("div", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 10,
  minWidth: 0
}));
var Row = styled("div", () => ({ display: "flex", flexWrap: "wrap", alignItems: "center", gap: 8 }));
var Spacer = styled("span", () => ({ flex: 1 }));
var Faint = styled("span", () => ({ color: kit.colours.faint, fontSize: "0.87em" }));
var Quote = styled("div", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 4,
  minWidth: 0,
  paddingLeft: 10,
  borderLeft: `2px solid ${kit.colours.line}`
}));
var Heading = styled("h3", () => ({
  margin: 0,
  color: kit.colours.faint,
  fontSize: "0.8em",
  fontWeight: 600,
  letterSpacing: "0.1em",
  textTransform: "uppercase"
}));
var Panel = styled("article", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 8,
  minWidth: 0,
  padding: 14,
  border: hairline(),
  borderRadius: kit.colours.radius,
  background: kit.colours.surface
}));
var Columns = styled("div", () => ({ display: "flex", flexWrap: "wrap", gap: 20 }));
var Column = ({ share = 1, ...props }) => h(Stack, { ...props, style: { flex: `${share} 1 260px`, ...props.style } });
var MONOSPACE = { fontFamily: "ui-monospace, monospace", fontSize: "0.9em" };
var Words = ({ children: text, style }) => h("bdi", { style }, useShown()(text));
var Code = ({ children, style }) => h(Words, { style: { ...MONOSPACE, ...style } }, children);
var Tag = ({ tone = "plain", title, children }) => h(kit.Badge, { tone, title }, useShown()(children));
function Text({ children, style, whole = false }) {
  const [open, setOpen] = React.useState(false);
  const text = useShown()(children);
  const folded = whole ? text : opening(text, FOLD_AT, FOLD_LINES);
  return h(
    "div",
    { style: { whiteSpace: "pre-wrap", minWidth: 0, ...style } },
    h("bdi", null, open ? text : folded),
    folded !== text && h(
      Row,
      null,
      h(
        kit.Button,
        { tone: "quiet", "aria-expanded": open, onClick: () => setOpen(!open) },
        open ? "Show less" : "Show all"
      )
    )
  );
}
var FaintText = ({ children }) => h(Text, { style: { color: kit.colours.faint } }, children);
var Age = ({ at }) => h("time", { dateTime: at, title: localTime(at) }, ago(at));
function Facts({ children }) {
  const shown = useShown();
  const facts = [children].flat().filter(Boolean);
  const parts = facts.map((fact) => typeof fact === "string" ? shown(fact) : fact);
  return h(Faint, null, ...parts.flatMap((fact, index) => index ? [" · ", fact] : [fact]));
}
function Disclosure({ summary, children }) {
  const [open, setOpen] = React.useState(false);
  return h(
    "details",
    { onToggle: (event) => setOpen(event.currentTarget.open) },
    h("summary", { style: { cursor: "pointer" } }, h(Faint, null, summary)),
    open && h(Stack, { style: { gap: 6, paddingTop: 4 } }, children)
  );
}
var Below = styled("div", () => ({ marginTop: 6, paddingTop: 10, borderTop: hairline() }));
var Section = ({ title, children }) => h(Stack, { role: "region", "aria-label": title }, h(Heading, null, title), children);

// dashboard/ui/states.js
function Problem({ children: message, role = "alert" }) {
  if (!message) return null;
  const style = {
    padding: "4px 10px",
    borderLeft: `3px solid ${kit.colours.danger}`,
    whiteSpace: "pre-wrap"
  };
  return h("div", { role, style }, h(Words, null, message));
}
var Problems = ({ messages }) => messages.map((message) => h(Problem, { key: message }, message));
var Empty = ({ title, children }) => h(
  Panel,
  { style: { padding: 28, alignItems: "center", textAlign: "center", borderStyle: "dashed" } },
  h("strong", null, title),
  h(Faint, { style: { maxWidth: 560 } }, children)
);
function Loaded({ reading: { data, error, slow }, what, children }) {
  const { refresh } = useSession();
  const outdated = data ? " What is shown may be out of date." : "";
  return h(
    Stack,
    { "aria-busy": !data && !error },
    error && h(
      Row,
      null,
      h(Problem, null, `Could not read ${what}: ${error}${outdated && `
${outdated.trim()}`}`),
      h(kit.Button, { tone: "plain", onClick: refresh }, "Try again")
    ),
    slow && h(Problem, null, `Hermes is slow to answer. Check that it is running, or wait.${outdated}`),
    data ? children(data) : !error && h(Faint, { role: "status" }, h(Words, null, `Reading ${what}…`))
  );
}

// dashboard/ui/controls.js
var box = () => ({
  boxSizing: "border-box",
  padding: "6px 10px",
  border: hairline(),
  borderRadius: kit.colours.radius,
  background: "transparent",
  color: "inherit",
  font: "inherit"
});
var changing = (value, set) => ({ value, onChange: (event) => set(event.target.value) });
function Field({ label, value, set, rows, ...more }) {
  const id = React.useId();
  return h(
    Stack,
    { style: { gap: 3, flex: rows ? "none" : "1 1 auto" } },
    h("label", { htmlFor: id }, h(Faint, null, label)),
    h(rows ? "textarea" : "input", {
      id,
      rows,
      ...changing(value, set),
      ...more,
      style: { ...box(), width: "100%" }
    })
  );
}
var Search = ({ label, value, set }) => h("input", {
  type: "search",
  "aria-label": label,
  placeholder: label,
  maxLength: 500,
  ...changing(value, set),
  style: { ...box(), flex: "1 1 200px", minWidth: 0 }
});
function Choice({ label, value, set, options }) {
  const shown = useShown();
  return h(
    "select",
    { "aria-label": label, ...changing(value, set), style: { ...box(), maxWidth: "100%" } },
    // The open list is drawn by the system, whose background the page's colour may not suit.
    options.map(
      ([key, name]) => h("option", { key, value: key, style: { color: "CanvasText", background: "Canvas" } }, shown(name))
    )
  );
}
var Tick = ({ label, value, set, unlabelled }) => h(
  "label",
  { style: { display: "flex", alignItems: "center", gap: 6, minWidth: 20 } },
  h("input", {
    type: "checkbox",
    "aria-label": unlabelled && label,
    checked: value,
    onChange: (event) => set(event.target.checked),
    style: { accentColor: kit.colours.accent, flex: "none" }
  }),
  unlabelled ? h("span", null, " ") : h(Faint, null, label)
);
function Form({ label, submit, cancel, children }) {
  function onKeyDown(event) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape" && cancel) cancel();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.type === "text"))
      submit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  return h(Stack, { role: "form", "aria-label": label, onKeyDown }, children);
}
function Confirmation({
  question,
  action,
  tone = "main",
  sender,
  confirm,
  cancel,
  autoFocus,
  children
}) {
  const element = React.useRef(null);
  React.useEffect(() => void (autoFocus && element.current.focus()), [autoFocus]);
  const asked = useShown()(question);
  return h(
    Form,
    { label: asked, submit: confirm, cancel },
    h("div", { ref: element, tabIndex: -1, style: { fontWeight: 600, outline: "none" } }, asked),
    children,
    h(Problem, null, sender.error),
    h(
      Row,
      null,
      h(kit.Button, { tone, disabled: sender.busy, onClick: confirm }, action),
      h(kit.Button, { tone: "quiet", onClick: cancel }, "Cancel")
    )
  );
}
function useOpenForm() {
  const [name, setName] = React.useState(null);
  const opener = React.useRef(null);
  const open = (next) => (event) => {
    opener.current = event.currentTarget;
    setName(next);
  };
  const close = () => {
    setName(null);
    opener.current?.focus();
  };
  return { name, open, close };
}
function Pager({ page: { total, offset, limit, rows }, set, of }) {
  if (total <= limit) return null;
  const step = (name, to, possible) => h(
    kit.Button,
    { tone: possible ? "plain" : "quiet", "aria-disabled": !possible, onClick: () => possible && set(to) },
    name
  );
  return h(
    Row,
    { role: "navigation", "aria-label": `Pages of ${of}` },
    step("Previous", Math.max(offset - limit, 0), offset > 0),
    h(Faint, null, `${number(offset + 1)} to ${number(offset + rows.length)} of ${number(total)}`),
    step("Next", offset + limit, offset + limit < total)
  );
}
function Tabs({ id, tabs, current, set }) {
  function onKeyDown(event) {
    const at = tabs.findIndex((tab2) => tab2.key === current);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === void 0) return;
    event.preventDefault();
    const index = (to + tabs.length) % tabs.length;
    set(tabs[index].key);
    event.currentTarget.children[index].focus();
  }
  const tab = ({ key, name }) => h(
    "button",
    {
      key,
      id: `${id}-${key}`,
      type: "button",
      role: "tab",
      "aria-selected": key === current,
      "aria-controls": id,
      tabIndex: key === current ? 0 : -1,
      onClick: () => set(key),
      style: {
        padding: "8px 12px",
        border: "none",
        borderBottom: `2px solid ${key === current ? kit.colours.accent : "transparent"}`,
        background: "none",
        color: key === current ? "inherit" : kit.colours.faint,
        cursor: "pointer",
        font: "inherit",
        ...kit.tabStyle
      }
    },
    name
  );
  return h(Row, { role: "tablist", "aria-label": "Upheld", onKeyDown, style: { gap: 0 } }, tabs.map(tab));
}

// dashboard/ui/origin.js
function Origin({ board, task_id, title, profile, session_id }) {
  if (board && task_id) return h(CardLine, { board, task_id, facts: [title, `board ${board}`] });
  if (!session_id) return profile ? h(Facts, null, `profile ${profile}`) : null;
  const name = h(Code, null, session_id);
  const link = {
    target: "_blank",
    rel: "noreferrer",
    style: { display: "inline-flex", alignItems: "center", textDecoration: "underline" }
  };
  return h(
    Facts,
    null,
    kit.sessionAddress ? h(
      "a",
      { ...link, href: kit.sessionAddress(session_id, profile) },
      h("span", null, "Open session ", name)
    ) : h("span", null, "session ", name),
    profile && `profile ${profile}`
  );
}
var CardLine = ({ board, task_id, facts }) => h(
  Disclosure,
  {
    summary: [
      h(Code, { key: "id" }, task_id),
      h(Words, { key: "facts" }, ["", ...facts.filter(Boolean)].join(" · "))
    ]
  },
  h(Card, { board, task_id })
);
var Card = ({ board, task_id }) => h(
  Loaded,
  { reading: useReading(onBoard(board, "cards", task_id)), what: "the card" },
  (card) => h(
    Quote,
    { role: "group", "aria-label": `Card ${task_id}`, style: { gap: 8 } },
    h(Text, { style: { fontWeight: 600 } }, card.title),
    h(
      Facts,
      null,
      card.status,
      card.assignee && `assigned to ${card.assignee}`,
      count(card.comment_count, "comment")
    ),
    card.body ? h(Text, null, card.body) : h(Faint, null, "The card has no body."),
    card.comments.map(
      ({ id, author, text, at }) => h(
        Stack,
        { key: id, style: { gap: 0 } },
        h(Facts, null, author, at && h(Age, { at })),
        h(Text, null, text)
      )
    )
  )
);

// dashboard/ui/findings.js
var CATCHES = {
  block: "blocked",
  observe: "would have blocked",
  review: "asked about",
  review_unattended: "held",
  check_failed: "found fault with"
};
var LABELS = {
  failed: "the run failed",
  refused: "the call was refused",
  "wrong-count": "the count was wrong",
  "not-run": "nothing ran",
  unfinished: "the run had not finished",
  "no-tests": "the run held no tests",
  stale: "files changed after the run",
  subset: "only a part ran",
  unrelated: "what ran was unrelated"
};
var Catch = ({ action, rule, tool, evidence, at }) => h(
  Stack,
  { style: { gap: 2 } },
  h(Code, null, evidence),
  h(Facts, null, `${rule} ${CATCHES[action] ?? action} a ${tool} call`, at && h(Age, { at }))
);
var Flag = ({ claim, severity, label, surface, at }) => h(
  Stack,
  { style: { gap: 2 } },
  h(
    Row,
    null,
    severity === "high" ? h(Tag, { tone: "warn" }, "contradicted") : h(Tag, null, "unbacked"),
    h(Words, null, `${claim}: ${LABELS[label] ?? label}`)
  ),
  h(Facts, null, `in a ${surface}`, at && h(Age, { at }))
);
var Catches = () => h(
  Loaded,
  { reading: useReading("/catches"), what: "the catches" },
  ({ rows }) => rows.length ? rows.map(
    (row, index) => h(
      Quote,
      { key: `${row.ts} ${rows.length - index}` },
      h(Catch, { ...row, action: row.type, at: row.ts }),
      h(Origin, row)
    )
  ) : h(Faint, null, "None yet. To see what a rule would catch, type /trust test in a chat.")
);
var Flags = () => h(
  Loaded,
  { reading: useReading("/flags"), what: "the claims" },
  ({ rows, totals, mode }) => h(
    Stack,
    null,
    h(
      Facts,
      null,
      `${number(totals.high)} contradicted`,
      `${number(totals.medium)} unbacked`,
      `mode: ${mode}`
    ),
    rows.map(
      (row, index) => h(
        Quote,
        { key: `${row.at} ${rows.length - index}` },
        h(Flag, { ...row, claim: row.kind }),
        h(Origin, row)
      )
    ),
    h(
      Faint,
      null,
      rows.length ? "Across all profiles. The log keeps no text: the session or the card has the claim itself." : "Nothing to do. A claim that the agent's own tool calls do not back will appear here."
    )
  )
);

// dashboard/ui/kept.js
var values = /* @__PURE__ */ new Map();
var listeners = /* @__PURE__ */ new Set();
function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
function useKept(name, initial) {
  const key = `${name} ${useSession().profile ?? ""}`;
  function read() {
    if (!values.has(key)) values.set(key, kit.stash?.get(key) ?? initial);
    return values.get(key);
  }
  function set(next) {
    values.set(key, typeof next === "function" ? next(read()) : next);
    kit.stash?.set(key, values.get(key));
    listeners.forEach((listener) => listener());
  }
  return [React.useSyncExternalStore(subscribe, read), set];
}

// dashboard/ui/summary.js
var percent = (share) => `${Math.round(share * 100)}%`;
var some = (value, words) => value > 0 && `${number(value)} ${words}`;
var Figure = ({ name, value, width = 130, children }) => h(
  Stack,
  { role: "group", "aria-label": name, style: { gap: 0, flex: `1 1 ${width}px` } },
  h(Faint, null, name),
  h("strong", { style: { fontSize: "1.5em" } }, value),
  h(Facts, null, children)
);
var Precision = ({ name, of: { rate, low, high, confirmed, reviewed, unreviewed } }) => h(
  Figure,
  { name, width: 280, value: reviewed ? percent(rate) : "–" },
  reviewed ? `${number(confirmed)} of ${number(reviewed)} right` : "none reviewed",
  reviewed > 0 && `95% interval ${percent(low)} to ${percent(high)}`,
  some(unreviewed, "unreviewed")
);
var Summary = ({ since }) => h(
  Loaded,
  { reading: useReading("/summary", { since }), what: "the summary" },
  ({ precision, advisory_precision, rulings, corrections, claims, clients }) => h(
    Panel,
    { role: "region", "aria-label": "Summary", style: { flexFlow: "row wrap", gap: "12px 20px" } },
    h(Precision, { name: "Veto precision", of: precision }),
    rulings.advisory > 0 && h(Precision, { name: "Advisory precision", of: advisory_precision }),
    h(
      Figure,
      { name: "Vetoes", value: number(rulings.vetoes) },
      some(rulings.sent_back, "sent back"),
      some(rulings.advisory, "would-be"),
      rulings.judge_failures > 0 && `the judge failed ${count(rulings.judge_failures, "time")}`
    ),
    h(
      Figure,
      { name: "Calls blocked", value: number(corrections.blocked) },
      some(corrections.held, "held for approval"),
      some(corrections.observed, "only observed"),
      corrections.failed_checks > 0 && count(corrections.failed_checks, "failed check")
    ),
    h(
      Figure,
      { name: "Claims contradicted", value: number(claims.contradicted) },
      some(claims.unbacked, "unbacked")
    ),
    clients.clients > 0 && h(
      Figure,
      { name: "Clients", value: number(clients.clients) },
      clients.changed > 0 && `${count(clients.changed, "record")} changed`
    )
  )
);

// dashboard/ui/veto.js
var KINDS = { veto: "veto", sent_back: "sent back", advisory: "would-be veto" };
var VERDICTS = { confirmed: "good", overturned: "warn" };
function decidedBy({ stage, judge_failure }) {
  if (stage === "judge") return "decided by the judge";
  return `decided by its words${judge_failure ? `, since the judge failed (${judge_failure})` : ""}`;
}
var verdictRoute = (row, verdict) => onBoard(row.board, "cards", row.task_id, verdict);
function Veto({ row }) {
  const sender = useSender();
  const form = useOpenForm();
  const { board, task_id, verdict } = row;
  const button = (name, tone, onClick) => h(kit.Button, { tone, disabled: sender.busy, onClick }, name);
  const give = (route, more) => sender.change(verdictRoute(row, route), { veto: row.id, ...more });
  const side = (title, ...parts) => h(Column, { style: { gap: 2 } }, h(Heading, null, title), ...parts);
  return h(
    Panel,
    { "aria-label": `${KINDS[row.kind]} on ${task_id}`, style: { gap: 6 } },
    h(
      Row,
      null,
      h(Tag, null, KINDS[row.kind]),
      verdict && h(Tag, { tone: VERDICTS[verdict] }, verdict),
      h(Facts, null, h(Age, { at: row.at }), `board ${board}`, decidedBy(row))
    ),
    h(
      Columns,
      { style: { rowGap: 8 } },
      side("The worker asked", h(Text, null, row.question)),
      side(
        `Ruling ${row.ruling_id}`,
        h(FaintText, null, row.ruling_question),
        h(Text, { style: { fontWeight: 600 } }, row.ruling)
      )
    ),
    h(FaintText, null, row.then_line),
    row.answer && h(Text, null, `Your answer: ${row.answer}`),
    h(CardLine, { board, task_id, facts: [row.title, row.status] }),
    row.follow_up && h(CardLine, { board, task_id: row.follow_up, facts: ["the follow-up card"] }),
    h(
      Row,
      null,
      verdict !== "confirmed" && button(verdict ? "Confirm after all" : "Confirm", verdict ? "quiet" : "plain", () => give("confirm")),
      button(
        verdict === "overturned" ? "Send an answer" : "Overturn",
        verdict ? "quiet" : "plain",
        form.open("overturn")
      ),
      verdict === "overturned" && row.offers_follow_up && button("Create a follow-up card", "plain", () => give("overturn", { follow_up: true }))
    ),
    h(Problem, null, sender.error),
    form.name && h(Below, null, h(OverturnForm, { row, close: form.close }))
  );
}
function OverturnForm({ row, close }) {
  const sender = useSender();
  const [text, setText] = useKept(`overturn ${row.board} ${row.id}`, "");
  const [followUp, setFollowUp] = React.useState(false);
  async function confirm() {
    const body = { veto: row.id, text: text.trim() || null, follow_up: followUp };
    if (!await sender.change(verdictRoute(row, "overturn"), body)) return;
    setText("");
    close();
  }
  return h(
    Confirmation,
    {
      question: `Overturn ${row.ruling_id} on ${row.task_id}?`,
      action: `Overturn ${row.ruling_id}`,
      sender,
      confirm,
      cancel: close
    },
    h(
      Faint,
      null,
      `${row.ruling_id} will never stop this wording again. Your answer goes to this card alone, and is not saved as a ruling.`
    ),
    h(Field, {
      label: "The right answer, if you have it",
      rows: 2,
      autoFocus: true,
      value: text,
      set: setText
    }),
    row.offers_follow_up && h(Tick, {
      label: "The card has finished: create a linked follow-up card to put it right",
      value: followUp,
      set: setFollowUp
    })
  );
}

// dashboard/ui/activity.js
var PERIODS = [
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["", "All time"]
];
var KINDS2 = [
  ["", "Everything"],
  ["veto", "Vetoes"],
  ["sent_back", "Sent back"],
  ["advisory", "Would-be vetoes"],
  ["catch", "Guard catches"],
  ["claim", "Flagged claims"]
];
var UNFILTERED = { since: "", kind: "", board: "", unreviewed: false };
function Activity({ status }) {
  const [kept, setFilter] = useKept("activity", UNFILTERED);
  const boards = status.data?.boards ?? [];
  const filter = { ...kept, board: boards.includes(kept.board) ? kept.board : "" };
  const [offset, setOffset] = useOffset(JSON.stringify(filter));
  const field = (name) => ({ value: filter[name], set: (value) => setFilter({ ...filter, [name]: value }) });
  const boardOptions = [["", "Every board"], ...boards.map((name) => [name, `Board: ${name}`])];
  return h(
    Stack,
    null,
    h(Summary, { since: filter.since }),
    h(
      Row,
      null,
      h(Choice, { label: "Period", options: PERIODS, ...field("since") }),
      h(Choice, { label: "Kind", options: KINDS2, ...field("kind") }),
      boards.length > 1 && h(Choice, { label: "Board", options: boardOptions, ...field("board") }),
      h(Tick, { label: "Only unreviewed vetoes", ...field("unreviewed") })
    ),
    h(
      Loaded,
      { reading: useReading("/activity", { ...filter, offset }), what: "the activity" },
      (list) => h(
        Stack,
        null,
        h(Problems, { messages: list.problems }),
        !list.total && (Object.values(filter).some(Boolean) ? h(Empty, { title: "Nothing matches" }, "Try a longer period, or clear a filter.") : h(
          Empty,
          { title: "Nothing yet" },
          "Each veto, guard catch and flagged claim appears here, for you to check."
        )),
        list.rows.map(
          (row, index) => row.ruling_id ? h(Veto, { key: `${row.board} ${row.id}`, row }) : h(Finding, { key: `${row.id} ${list.total - list.offset - index}`, row })
        ),
        h(Pager, { page: list, set: setOffset, of: "activity" })
      )
    )
  );
}
function Finding({ row }) {
  const isCatch = row.kind === "catch";
  const name = isCatch ? "guard catch" : "flagged claim";
  return h(
    Panel,
    { "aria-label": name, style: { gap: 6 } },
    h(Row, null, h(Tag, null, name), h(Faint, null, h(Age, { at: row.at }))),
    h(isCatch ? Catch : Flag, { ...row, at: null }),
    row.rule_text && h(FaintText, null, `${row.rule}: ${row.rule_text}`),
    h(Origin, row)
  );
}

// dashboard/ui/privacy.js
var listeners2 = /* @__PURE__ */ new Set();
var isPrivate;
function subscribe2(listener) {
  listeners2.add(listener);
  return () => listeners2.delete(listener);
}
var usePrivacy = () => React.useSyncExternalStore(subscribe2, () => isPrivate ??= kit.recall("privacy"));
function setPrivacy(value) {
  isPrivate = value;
  kit.remember("privacy", value);
  listeners2.forEach((listener) => listener());
}
var FOLDER = /(?<![\w:/.~-])(?:(?:~|\/[^\s/"'`]+)(?:\/[^\s/"'`,;)]+)+\/?|[A-Za-z]:\\[^\s"'`]+)/g;
var anyOf = (texts) => texts.toSorted((one, other) => other.length - one.length).map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "[\\s_-]*")).join("|") || "(?!)";
function hiding({ names, folders }) {
  const places = new RegExp(`(?:${anyOf(folders)})[^\\s"'\`,;)]*`, "gu");
  const named = new RegExp(`(?<!\\p{LC})(?:${anyOf(names)})(?!\\p{LC})`, "giu");
  return (text) => printable(text.replace(places, "[folder]").replace(FOLDER, "[folder]").replace(named, initials));
}
function Discreet({ children }) {
  return usePrivacy() ? h(Hiding, null, children) : children;
}
function Hiding({ children }) {
  const reading = useDiscreetReading("/names");
  const shown = React.useMemo(() => reading.data && hiding(reading.data), [reading.data]);
  return h(
    Loaded,
    { reading, what: "the names to hide" },
    () => h(Showing.Provider, { value: shown }, children)
  );
}
var useNaming = () => usePrivacy() ? initials : printable;
function ClientBadge({ client }) {
  const named = useNaming();
  return client ? h(kit.Badge, { tone: "plain" }, `client ${named(client)}`) : null;
}
function useDiscreetReading(route, query) {
  const reading = useReading(route, query, { poll: false });
  return usePrivacy() && reading.error ? { ...reading, error: "leave privacy mode to see why." } : reading;
}

// dashboard/ui/prompts.js
var withArticle = (label) => `${/^[aeiou]/i.test(label) ? "an" : "a"} ${label.toLowerCase()}`;
var libraryPrompts = ({ client }) => [
  {
    name: `Add ${withArticle(client)}`,
    text: `Use the skill upheld:onboard-client to add ${withArticle(client)} to my notebook. Here is what I know: `
  },
  {
    name: `Find ${client.toLowerCase()}s in my past chats`,
    text: `Use the skill upheld:suggest-clients to find ${client.toLowerCase()}s in my past chats that my notebook lacks. Save nothing until I choose.`
  }
];
var recordPrompts = ({ id, kind }, { project }) => [
  {
    name: "Start a chat",
    text: `Bind this chat to the ${kind} "${id}" with engagements_bind, and follow the skill upheld:client-work. I want to `
  },
  ...kind === "client" ? [
    {
      name: `Add ${withArticle(project)}`,
      text: `Use the skill upheld:onboard-client to add ${withArticle(project)} for the client "${id}". Its name, purpose and folder are: `
    }
  ] : []
];
function Prompts({ prompts }) {
  const [drafted, setDrafted] = React.useState(null);
  const offer = async (text) => setDrafted({ text, to: await kit.draft(text) });
  const said = {
    composer: "Drafted in a new chat. Nothing was sent.",
    clipboard: "Copied. Paste it into a chat, and finish it there."
  };
  return h(
    Stack,
    { style: { gap: 4 } },
    h(
      Row,
      null,
      prompts.map(
        ({ name, text }) => h(kit.Button, { key: name, tone: "plain", onClick: () => offer(text) }, name)
      )
    ),
    h(
      Faint,
      { role: "status" },
      drafted && (said[drafted.to] ?? "The clipboard is closed to this page. Copy this into a chat:")
    ),
    drafted && !drafted.to && h(Text, { style: { userSelect: "all" } }, drafted.text)
  );
}

// dashboard/ui/client-record.js
var FOLDER_TONES = { found: "good", missing: "warn", reference: "plain" };
function ClientRecord({ id, labels, choose }) {
  const isPrivate2 = usePrivacy();
  const named = useNaming();
  const reading = useDiscreetReading(`/record/${encodeURIComponent(id)}`);
  const link = (to, name) => h(kit.Button, { tone: "quiet", onClick: () => choose(to) }, name);
  return h(
    Loaded,
    { reading, what: "the record" },
    (record) => h(
      Panel,
      { "aria-label": "Record", style: { gap: 12 } },
      h(
        Row,
        null,
        h("strong", { style: { fontSize: "1.25em" } }, named(record.name)),
        h(kit.Badge, { tone: record.status === "active" ? "good" : "plain" }, record.status),
        record.client && link(record.client, `Open its ${labels.client.toLowerCase()}`)
      ),
      !isPrivate2 && h(Properties, { record }),
      !isPrivate2 && h(Prompts, { prompts: recordPrompts(record, labels) }),
      h(Folders, { locations: record.locations }),
      record.projects.length > 0 && part(
        `${labels.project}s`,
        ...record.projects.map(
          (project) => h(
            Row,
            null,
            link(project.id, named(project.name)),
            project.status !== "active" && h(Faint, null, project.status),
            h(Stack, { style: { gap: 4 } }, h(Folders, { locations: project.locations }))
          )
        )
      ),
      ...isPrivate2 ? [h(Faint, null, "Privacy mode hides this record's text.")] : record.sections.filter(({ text }) => text).map(({ title, text }) => part(title, h(Text, null, text)))
    )
  );
}
var part = (title, ...content) => h(Stack, { style: { gap: 2 } }, title && h(Heading, null, printable(title)), ...content);
var Properties = ({ record: { id, aliases, updated, path } }) => h(
  Facts,
  null,
  h(Code, null, id),
  aliases.length > 0 && `also called ${aliases.join(", ")}`,
  updated && `updated ${updated}`,
  path
);
function Folders({ locations }) {
  const isPrivate2 = usePrivacy();
  return locations.map(
    ({ location, state }, key) => h(
      Row,
      { key },
      !isPrivate2 && h(Code, null, location),
      h(kit.Badge, { tone: FOLDER_TONES[state] }, state === "reference" ? state : `folder ${state}`)
    )
  );
}

// dashboard/ui/clients.js
function Clients() {
  const isPrivate2 = usePrivacy();
  const [typed, setTyped] = React.useState("");
  const settled = useSettled(typed.trim());
  const q = isPrivate2 ? "" : settled;
  const [offset, setOffset] = useOffset(q);
  const reading = useDiscreetReading("/overview", { q, offset });
  return h(
    Stack,
    null,
    !isPrivate2 && h(Row, null, h(Search, { label: "Search by name or alias", value: typed, set: setTyped })),
    h(
      Loaded,
      { reading, what: "the notebook" },
      (library) => (
        // The key drops the record that was opened, which a new list may not hold.
        h(Library, { key: library.query, library, setOffset })
      )
    )
  );
}
function Library({ library, setOffset }) {
  const isPrivate2 = usePrivacy();
  const [chosen, setChosen] = React.useState(null);
  const record = React.useRef(null);
  const { state, labels, query, offset, rows = [], broken = [] } = library;
  React.useEffect(() => setChosen(null), [offset]);
  React.useEffect(() => void (chosen && record.current?.scrollIntoView({ block: "nearest" })), [chosen]);
  if (state === "unreadable") {
    return h(
      Problem,
      null,
      isPrivate2 ? "The notebook cannot be read. Leave privacy mode to see why." : library.message
    );
  }
  const noun = labels.client.toLowerCase();
  const id = chosen ?? rows[0]?.id;
  return h(
    Stack,
    null,
    h(Prompts, { prompts: libraryPrompts(labels) }),
    broken.map(
      ({ path, name, reason }) => h(Problem, { key: path }, `${name} is in the notebook, but ${path} cannot be read: ${reason}`)
    ),
    rows.length ? h(
      Columns,
      null,
      h(
        Column,
        { share: 1 },
        h(
          Stack,
          {
            role: "group",
            "aria-label": "Records",
            style: { gap: 4, maxHeight: "55vh", overflowY: "auto" }
          },
          rows.map(
            (row) => h(Listed, { key: row.id, row, labels, current: row.id === id, choose: setChosen })
          )
        ),
        h(Pager, { page: library, set: setOffset, of: "records" })
      ),
      h(
        Column,
        { share: 12 },
        h(
          "div",
          { ref: record, style: { minHeight: "min(30vh, 200px)" } },
          h(ClientRecord, { key: id, id, labels, choose: setChosen })
        )
      )
    ) : query ? !broken.length && h(Empty, { title: "Nothing goes by that name" }, "Try a shorter part of a name, an alias or an id.") : h(
      Empty,
      { title: `No ${noun}s yet` },
      "Each button above drafts a prompt, and the agent makes the record with you."
    ),
    state === "ready" && !isPrivate2 && h(Diagnostics, { library })
  );
}
function Listed({ row, labels, current, choose }) {
  const named = useNaming();
  const style = {
    display: "flex",
    flexDirection: "column",
    padding: "6px 12px",
    border: hairline(),
    borderLeft: `3px solid ${current ? kit.colours.accent : kit.colours.line}`,
    borderRadius: kit.colours.radius,
    background: current ? kit.colours.surface : "none",
    color: "inherit",
    cursor: "pointer",
    font: "inherit",
    textAlign: "left"
  };
  const project = labels.project.toLowerCase();
  return h(
    "button",
    { type: "button", "aria-current": current, onClick: () => choose(row.id), style },
    h("strong", null, named(row.name)),
    h(Facts, null, row.status, row.kind === "client" ? count(row.project_count, project) : project)
  );
}
var Fault = ({ path, line, children }) => h(Facts, null, h(Code, null, line ? `${path}:${line}` : path), children);
function Diagnostics({ library: { root, unlisted, unlisted_count } }) {
  const [checking, setChecking] = React.useState(false);
  return h(
    Stack,
    { style: { gap: 4 } },
    h(
      Row,
      null,
      h(Faint, null, "Library: ", h(Code, null, root)),
      h(
        kit.Button,
        { tone: "quiet", "aria-expanded": checking, onClick: () => setChecking(!checking) },
        "Check the library"
      )
    ),
    // The check names every unlisted file too, and each is to be named once.
    checking ? h(Doctor) : unlisted_count > 0 && h(
      Panel,
      { "aria-label": "Not listed", style: { gap: 2 } },
      h(
        "strong",
        null,
        `${count(unlisted_count, "file")} not listed. Mend each in an editor, then refresh.`
      ),
      unlisted.map(({ path, line, reason }) => h(Fault, { key: path, path, line }, reason)),
      unlisted_count > unlisted.length && h(Faint, null, "Check the library to see the rest.")
    )
  );
}
function Doctor() {
  const [offset, setOffset] = useOffset();
  const reading = useReading("/doctor", { offset }, { poll: false });
  return h(
    Loaded,
    { reading, what: "every record" },
    (report) => h(
      Panel,
      { "aria-label": "Library check", style: { gap: 2 } },
      h(
        "strong",
        null,
        `${count(report.records, "record")} checked: ${count(report.errors, "error")}, ${count(report.total - report.errors, "notice")}.`
      ),
      report.rows.map(
        ({ severity, path, line, message }, key) => h(Fault, { key, path, line }, `${severity}: ${message}`)
      ),
      h(Pager, { page: report, set: setOffset, of: "issues" })
    )
  );
}

// dashboard/ui/corrections.js
var RUNGS = {
  guard: ["1 Guards", "block the call"],
  check: ["2 Checks", "report a failure after the call"],
  reminder: ["3 Reminders", "are repeated to the model, and not enforced"],
  review: ["4 Reviews", "ask you first"]
};
var SOURCES = { teach: "taught by you", chat: "noticed in chat", model: "added by the model" };
var TASK_TONES = { passed: "good", failed: "warn", open: "plain" };
function Corrections() {
  const column = (share, ...parts) => h(Column, { share, style: { gap: 24 } }, ...parts);
  return h(
    Columns,
    null,
    column(
      4,
      h(Section, { title: "Rules" }, h(Teach), h(Rules)),
      h(Section, { title: "Verified tasks" }, h(Tasks))
    ),
    column(
      1,
      h(Section, { title: "Recent catches" }, h(Catches)),
      h(Section, { title: "Recent claims" }, h(Flags))
    )
  );
}
function Teach() {
  const sender = useSender();
  const [text, setText] = React.useState("");
  const [everywhere, setEverywhere] = React.useState(false);
  const ready = text.trim() && !sender.busy;
  async function teach() {
    if (ready && await sender.change("/rules", { text, all_profiles: everywhere })) setText("");
  }
  return h(
    Form,
    { label: "Teach a rule", submit: teach },
    h(
      Row,
      { style: { alignItems: "flex-end" } },
      h(Field, {
        label: "Teach a rule",
        placeholder: "never push straight to main",
        value: text,
        set: setText
      }),
      h(
        Row,
        { style: { minHeight: 35 } },
        h(Tick, { label: "In all profiles", value: everywhere, set: setEverywhere }),
        h(kit.Button, { tone: "main", disabled: !ready, onClick: teach }, "Teach")
      )
    ),
    h(Problem, null, sender.error)
  );
}
function Rules() {
  const [offset, setOffset] = useOffset();
  return h(
    Loaded,
    { reading: useReading("/rules", { offset }), what: "the rules" },
    (book) => h(
      Stack,
      null,
      h(Problems, { messages: book.problems }),
      book.mode === "observe" && h(
        Problem,
        null,
        "Observe mode is on: catches are logged, and nothing is stopped. Type /trust enforce in a chat to end it."
      ),
      !book.total && h(Empty, { title: "No rules yet" }, "Teach one above, or with /teach in a chat."),
      Object.entries(RUNGS).map(([rung, [name, effect]]) => {
        const rules = book.rows.filter((rule) => rule.rung === rung);
        return rules.length > 0 && h(
          Stack,
          { key: rung, role: "group", "aria-label": name, style: { gap: 6 } },
          h(
            "div",
            null,
            h("strong", null, `Rung ${name} (${number(book.rungs[rung])})`),
            " ",
            h(Faint, null, effect)
          ),
          rules.map((rule) => h(Rule, { key: rule.id, rule }))
        );
      }),
      h(Pager, { page: book, set: setOffset, of: "rules" })
    )
  );
}
function Rule({ rule }) {
  const { refresh } = useSession();
  const sender = useSender();
  const isPrivate2 = usePrivacy();
  const verb = rule.enabled ? "Disable" : "Enable";
  async function toggle() {
    if (await sender.send(`/rules/${encodeURIComponent(rule.id)}`, { enabled: !rule.enabled })) refresh();
  }
  return h(
    Panel,
    { "aria-label": rule.id, style: { gap: 2, padding: "8px 14px" } },
    h(
      Row,
      null,
      h(Code, null, rule.id),
      h(
        Text,
        { style: { flex: "1 1 160px", color: rule.enabled ? "inherit" : kit.colours.faint } },
        rule.text
      ),
      rule.all_profiles && h(Tag, null, "all profiles"),
      h(ClientBadge, { client: rule.client }),
      !rule.enabled && h(kit.Badge, { tone: "warn" }, "disabled"),
      h(kit.Button, { tone: "quiet", "aria-label": `${verb} ${rule.id}`, onClick: toggle }, verb)
    ),
    h(
      Facts,
      null,
      rule.rung !== "reminder" && count(rule.catches, "catch", "catches"),
      rule.covers && `covers ${rule.covers}`,
      rule.fix && `instead: ${rule.fix}`,
      rule.project && `only in ${isPrivate2 ? "one project" : rule.project}`,
      SOURCES[rule.source] ?? rule.source
    ),
    h(Problem, null, sender.error)
  );
}
function Tasks() {
  const [offset, setOffset] = useOffset();
  return h(
    Loaded,
    { reading: useReading("/tasks", { offset }), what: "the tasks" },
    (tasks) => h(
      Stack,
      { style: { gap: 6 } },
      !tasks.total && h(
        Empty,
        { title: "No verified tasks" },
        "A task counts as done only once its command passes. In a chat, try: /verify tests -- make test"
      ),
      tasks.rows.map((task) => h(Task, { key: task.id, task })),
      h(Pager, { page: tasks, set: setOffset, of: "tasks" })
    )
  );
}
function Task({ task }) {
  const isPrivate2 = usePrivacy();
  return h(
    Panel,
    { "aria-label": task.id, style: { gap: 2, padding: "8px 14px" } },
    h(
      Row,
      null,
      h(Code, null, task.id),
      h(Text, { style: { flex: "1 1 160px" } }, task.name),
      h(Tag, { tone: TASK_TONES[task.status] }, task.status)
    ),
    h(
      Facts,
      null,
      h(Code, null, task.verifier),
      task.folder && !isPrivate2 && `in ${task.folder}`,
      count(task.attempts, "run"),
      task.last_run && h("span", null, "last ", h(Age, { at: task.last_run })),
      task.last_exit !== null && `exit ${task.last_exit}`
    ),
    task.last_output && !isPrivate2 && h(
      Disclosure,
      { summary: "Last output" },
      h(Code, { style: { whiteSpace: "pre-wrap" } }, task.last_output)
    )
  );
}

// dashboard/ui/approval.js
function Approval({ row, done }) {
  const sender = useSender();
  const form = useOpenForm();
  const { board, task_id, calls } = row;
  const [reason, setReason] = useKept(`refusal ${board} ${task_id}`, "");
  async function decide(verb, chosen, more) {
    const reply = await sender.send(onBoard(board, "cards", task_id, verb), {
      calls: chosen.map((call) => call.id),
      ...more
    });
    if (!reply) return;
    setReason("");
    done(reply.message);
  }
  const shown = useShown();
  const partlyHidden = calls.some((call) => shown(call.text) !== printable(call.text));
  const approve = (name, tone, chosen) => h(
    kit.Button,
    { tone, disabled: sender.busy || partlyHidden, onClick: () => decide("approve", chosen) },
    name
  );
  const several = calls.length > 1;
  return h(
    Panel,
    { "aria-label": `Approval for ${task_id}`, tabIndex: -1 },
    h(
      Row,
      null,
      h(Tag, null, board),
      h(Tag, { tone: "warn" }, "approval"),
      h(Faint, null, "asked ", h(Age, { at: row.asked_at }))
    ),
    h(
      "strong",
      { style: { fontSize: "1.1em" } },
      `May the worker make ${several ? `these ${calls.length} calls` : "this call"}?`
    ),
    calls.map(
      (call) => h(Call, { key: call.id, call }, several && approve("Approve only this", "quiet", [call]))
    ),
    row.question && h(Quote, null, h(Faint, null, "The worker says"), h(Text, null, row.question)),
    h(CardLine, { board, task_id, facts: [row.title, row.status] }),
    h(
      Row,
      null,
      approve(several ? `Approve all ${calls.length}, once` : "Approve once", "main", calls),
      h(kit.Button, { tone: "plain", onClick: form.open("refuse") }, "Refuse"),
      h(
        Faint,
        null,
        partlyHidden ? "Leave privacy mode to read the whole call and approve it." : "An approval holds for this card only, and the rule stays."
      )
    ),
    !form.name && h(Problem, null, sender.error),
    form.name && h(
      Below,
      null,
      h(
        Confirmation,
        {
          question: `Refuse, and release ${task_id}?`,
          action: "Send the refusal",
          sender,
          confirm: () => decide("refuse", calls, { reason }),
          cancel: form.close
        },
        h(Field, { label: "Why, or what to do instead", value: reason, set: setReason, autoFocus: true })
      )
    )
  );
}
var Call = ({ call, children }) => h(
  Stack,
  { style: { gap: 2 } },
  h(Text, { whole: true, style: { ...MONOSPACE, padding: "8px 10px", border: hairline() } }, call.text),
  h(
    Row,
    null,
    h(
      Facts,
      null,
      call.tool,
      call.folder && `in ${call.folder}`,
      ...call.rules.map(({ id, text }) => `${id}: ${text}`),
      call.text.includes("<key>") && "<key> hides what looked like a secret",
      call.state !== "asked" && `already ${call.state}, but the card was not released`
    ),
    children
  )
);

// dashboard/ui/drafts.js
var BLANK = {
  text: "",
  question: "",
  expires: "",
  replace: false,
  general: false,
  standing: false,
  all_boards: false,
  showOptions: false,
  skipped: [],
  // The cards whose tick was cleared.
  error: null
};
var cardKeys = (entry) => entry.cards.map((card) => `${entry.board} ${card.task_id} ${card.rev}`);
function useDrafts(entries) {
  const [drafts, setDrafts] = useKept("drafts", []);
  const unclaimed = new Set(drafts);
  const discard = (id) => setDrafts((all) => all.filter((each) => each.id !== id));
  const pairs = entries.map((entry) => {
    const cards = cardKeys(entry);
    const found = [...unclaimed].find((each) => each.cards.some((key) => cards.includes(key)));
    unclaimed.delete(found);
    const draft = { ...BLANK, id: cards[0], ...found, cards, asked: entry.ask };
    const update = (fields) => setDrafts((all) => {
      const latest = all.find((each) => each.id === draft.id);
      return [...all.filter((each) => each !== latest), { ...draft, ...latest, cards, ...fields }];
    });
    return { entry, draft, update };
  });
  return { pairs, stranded: [...unclaimed].filter((draft) => draft.text.trim() || draft.error), discard };
}

// dashboard/ui/answer-form.js
function AnswerForm({ entry, draft, update, card, answer, blocked }) {
  const field = (name) => ({ value: draft[name], set: (value) => update({ [name]: value, error: null }) });
  const fields = {
    text: draft.text,
    question: draft.question.trim() || null,
    expires: draft.expires.trim() || null,
    general: draft.general,
    standing: draft.standing,
    all_boards: draft.all_boards
  };
  const typed = Boolean(card && draft.text.trim());
  const preview = usePreview(
    onBoard(entry.board, "previews"),
    typed && { task_id: card.task_id, rev: card.rev, ...fields }
  );
  const { drafts = [], twins = [] } = preview.data ?? {};
  const savesNothing = drafts.length > 0 && !drafts.some((each) => each.saved);
  const ready = typed && !blocked;
  const cardOnly = () => ready && answer({ text: draft.text, once: true });
  const save = () => ready && answer({ ...fields, replace: draft.replace && twins.length > 0 });
  const submit = savesNothing && !preview.fresh ? cardOnly : save;
  return h(
    Form,
    { label: "Answer", submit },
    h(Field, { label: "Your answer", rows: 2, ...field("text") }),
    h(Preview, { data: preview.data, error: !draft.error && preview.error, entry }),
    (draft.standing || drafts.some((each) => each.could_stand)) && h(Tick, { label: "Standing: it holds for other cases of this kind too", ...field("standing") }),
    twins.length > 0 && h(Tick, { label: `Retire ${twins.join(", ")}, which answers the same question`, ...field("replace") }),
    h(
      Row,
      null,
      h(
        kit.Button,
        { tone: "main", disabled: !ready, onClick: submit, title: "Ctrl+Enter" },
        savesNothing ? "Answer, save nothing" : "Answer and save"
      ),
      !savesNothing && h(kit.Button, { tone: "plain", disabled: !ready, onClick: cardOnly }, "Answer, save nothing"),
      h(
        kit.Button,
        {
          tone: "quiet",
          "aria-expanded": draft.showOptions,
          onClick: () => update({ showOptions: !draft.showOptions })
        },
        "Options"
      ),
      !card && h(Faint, null, "Tick at least one card.")
    ),
    draft.showOptions && h(
      Stack,
      null,
      h(Field, {
        label: "Save the question as",
        placeholder: "The worker's own words",
        ...field("question")
      }),
      h(Field, { label: "Expires", placeholder: "Never; or 30d, or 2027-01-31", ...field("expires") }),
      h(Tick, { label: "Hold on all boards", ...field("all_boards") }),
      entry.client && h(Tick, { label: "Hold for every client, not only this one", ...field("general") })
    )
  );
}
var Preview = ({ data, error, entry }) => h(
  Stack,
  {
    role: "status",
    "aria-label": "What will be saved",
    style: { gap: 6, display: data || error ? "flex" : "contents" }
  },
  h(Problem, { role: "note" }, error),
  data?.drafts.map(
    (draft, key) => h(
      Quote,
      { key, style: { gap: 0, borderColor: draft.saved ? kit.colours.accent : kit.colours.line } },
      h(Facts, null, ...reach(draft, data, entry.board)),
      draft.question.trim() !== entry.question.trim() && (draft.saved || data.drafts.length > 1) && h(FaintText, null, draft.question),
      draft.saved && h(Text, { style: { fontWeight: 600 } }, draft.answer)
    )
  )
);
function reach({ saved, limit, needs_wording }, { client, all_boards, expires_at }, board) {
  if (!saved) {
    const remedy = needs_wording ? " To save it, write the question in full under Options." : "";
    return [`Will not be saved, because ${limit}. It holds only for what is released now.${remedy}`];
  }
  return [
    `Will be saved for ${client ? `client ${client}'s cards` : "every card"} on ${all_boards ? "all boards" : `board ${board}`}`,
    expires_at && `until ${localTime(expires_at)}`,
    limit && `workers will see it, but it stops no question by itself: ${limit}`
  ];
}

// dashboard/ui/related.js
var FOUND = 5;
function Related({ entry, blocked, use, take }) {
  const offer = (ruling) => h(Offer, { key: ruling.id, ruling, blocked, use });
  return h(
    Column,
    { share: 1, role: "complementary", "aria-label": "Related rulings" },
    h(Heading, null, "Related rulings"),
    entry.related.length ? entry.related.map(offer) : h(Faint, null, "None found."),
    entry.earlier_answer && h(Earlier, { ...entry.earlier_answer, take }),
    h(Disclosure, { summary: "Use another ruling" }, h(Found, { board: entry.board, offer }))
  );
}
var Offer = ({ ruling, blocked, use }) => h(
  Quote,
  null,
  h(Faint, null, h(Text, null, ruling.question)),
  h(Text, null, ruling.ruling),
  h(
    Row,
    null,
    h(
      kit.Button,
      {
        tone: "plain",
        disabled: blocked,
        onClick: () => use(ruling.id),
        title: `Answer with ${ruling.id}, which learns this wording. You can remove that under Rulings.`
      },
      `Use ${ruling.id}`
    ),
    h(ClientBadge, { client: ruling.client })
  )
);
var Earlier = ({ task_id, question, text, authors, take }) => h(
  Quote,
  null,
  h(Facts, null, `Answered on ${task_id} by ${authors.join(", ")}, and not saved`),
  h(Faint, null, h(Text, null, question)),
  h(Text, null, text),
  h(Row, null, h(kit.Button, { tone: "plain", onClick: () => take(text) }, "Copy to my answer"))
);
function Found({ board, offer }) {
  const [typed, setTyped] = React.useState("");
  const reading = useReading(
    onBoard(board, "rulings"),
    { q: useSettled(typed.trim()), limit: FOUND },
    { poll: false }
  );
  return h(
    React.Fragment,
    null,
    h(Row, null, h(Search, { label: "Search rulings", value: typed, set: setTyped })),
    h(Loaded, { reading, what: "the rulings" }, ({ rows, total }) => {
      const active = rows.filter((ruling) => !ruling.retirement);
      if (!active.length) return h(Faint, null, "No active ruling matches.");
      return [...active.map(offer), total > FOUND && h(Faint, { key: "more" }, "More match. Add a word.")];
    })
  );
}

// dashboard/ui/question.js
var UNFOLDED_CARDS = 5;
function outcome({ reach: reach2, released, notes }) {
  const cards = Object.entries(released).map(([id, status]) => `${id} is ${status}`);
  return [reach2, `${cards.join(", ")}.`, ...notes].join("\n");
}
function Question({ entry, draft, update, done }) {
  const shown = useShown();
  const sender = useSender((error) => update({ error }));
  const [first, ...others] = entry.cards.filter((card) => !draft.skipped.includes(card.task_id));
  async function answer(fields) {
    const cards = [...new Set(others.map((card) => card.task_id))];
    const body = { task_id: first.task_id, rev: first.rev, release_all: cards.length > 0, cards, ...fields };
    const reply = await sender.send(onBoard(entry.board, "answers"), body);
    if (reply) done(outcome(reply));
  }
  const blocked = sender.busy || !first;
  return h(
    Panel,
    { "aria-label": shorten(shown(entry.ask), 100), tabIndex: -1 },
    h(
      Columns,
      null,
      h(
        Column,
        { share: 5 },
        h(
          Row,
          null,
          h(Tag, null, entry.board),
          h(ClientBadge, { client: entry.client }),
          entry.card_count > 1 && h(Tag, { tone: "warn" }, count(entry.card_count, "card")),
          h(Faint, null, "asked ", h(Age, { at: entry.asked_at }))
        ),
        h(Asked, { entry }),
        h(Cards, { entry, draft, update }),
        h(AnswerForm, { entry, draft, update, card: first, answer, blocked }),
        h(Problem, null, draft.error)
      ),
      h(Related, { entry, blocked, use: (id) => answer({ use: id }), take: (text) => update({ text }) })
    )
  );
}
var Asked = ({ entry: { ask, options, question } }) => h(
  Stack,
  { style: { gap: 6 } },
  h(Text, { whole: true, style: { fontSize: "1.1em", fontWeight: 600 } }, ask),
  options.length > 0 && h(
    "ul",
    { "aria-label": "Options on offer", style: { margin: 0, paddingLeft: 12, listStyle: "none" } },
    options.map((option, key) => h("li", { key }, h(Words, null, option)))
  ),
  ask.trim() !== question.trim() && h(Quote, null, h(Faint, null, "In full"), h(FaintText, null, question))
);
function Cards({ entry, draft, update }) {
  const { board, cards, card_count } = entry;
  const tick = (card) => ({
    label: `Release ${card.task_id}`,
    value: !draft.skipped.includes(card.task_id),
    set: (ticked) => update({
      skipped: ticked ? draft.skipped.filter((id) => id !== card.task_id) : [...draft.skipped, card.task_id]
    })
  });
  const line = (card) => h(Card2, {
    key: `${card.task_id} ${card.rev}`,
    board,
    card,
    tick: (cards.length > 1 || draft.skipped.length > 0) && tick(card)
  });
  const folded = cards.slice(UNFOLDED_CARDS).filter((card) => !card.wording && !card.happened);
  const ids = cards.map((card) => card.task_id);
  return h(
    Stack,
    { style: { gap: 4 } },
    cards.length > 1 && h(Tick, {
      label: `Release all ${cards.length} cards`,
      value: !ids.some((id) => draft.skipped.includes(id)),
      set: (ticked) => update({ skipped: ticked ? [] : ids.slice(1) })
    }),
    cards.filter((card) => !folded.includes(card)).map(line),
    folded.length > 0 && h(
      Disclosure,
      { summary: `${count(folded.length, "more card")} with the very same words` },
      folded.map(line)
    ),
    card_count > cards.length && h(
      Faint,
      null,
      `${count(card_count - cards.length, "more card")} will be listed once these are released.`
    )
  );
}
var Card2 = ({ board, card, tick }) => h(
  Row,
  { style: { flexWrap: "nowrap", alignItems: "flex-start" } },
  tick && h(Tick, { ...tick, unlabelled: true }),
  h(
    Stack,
    { style: { gap: 2, flex: 1 } },
    h(CardLine, {
      board,
      task_id: card.task_id,
      facts: [card.title, card.status, card.times_asked > 1 && `asked ${card.times_asked} times`]
    }),
    card.happened && h(Problem, { role: "note" }, card.happened),
    card.wording && h(Quote, null, h(Facts, null, "In its own words"), h(Text, { whole: true }, card.wording))
  )
);

// dashboard/ui/inbox.js
function Inbox() {
  const [offset, setOffset] = useOffset();
  return h(
    Loaded,
    { reading: useReading("/inbox", { offset }), what: "the inbox" },
    (inbox) => h(Entries, { inbox, setOffset })
  );
}
function Entries({ inbox, setOffset }) {
  const { announce } = useSession();
  const { pairs, stranded, discard } = useDrafts(inbox.rows);
  const list = React.useRef(null);
  const answeredAt = React.useRef(null);
  React.useEffect(() => {
    const entries = [...list.current.children];
    if (answeredAt.current !== null) (entries[answeredAt.current] ?? entries.at(-1))?.focus();
    answeredAt.current = null;
  }, [inbox]);
  const { approvals, approval_count } = inbox;
  const done = (index, draft) => (message) => {
    answeredAt.current = index;
    if (draft) discard(draft.id);
    announce(message, { focus: inbox.total + approval_count === 1 });
  };
  return h(
    Stack,
    null,
    h(Problems, { messages: inbox.problems }),
    stranded.map(
      (draft) => h(Stranded, {
        key: draft.id,
        draft,
        paged: inbox.total > inbox.limit,
        discard: () => discard(draft.id)
      })
    ),
    !inbox.total && !approval_count && h(
      Empty,
      { title: "No open questions" },
      "When a Kanban worker blocks its card with a question, it appears here. Save your answer as a ruling, and later workers get it without asking."
    ),
    h(
      Stack,
      { ref: list },
      approvals.map(
        (row, index) => h(Approval, { key: `${row.board} ${row.task_id}`, row, done: done(index) })
      ),
      pairs.map(
        (pair, index) => h(Question, { key: pair.draft.id, ...pair, done: done(approvals.length + index, pair.draft) })
      )
    ),
    approval_count > approvals.length && h(
      Faint,
      null,
      `${count(approval_count, "approval")} in all. The oldest are at the top of the first page.`
    ),
    h(Pager, { page: inbox, set: setOffset, of: "questions" }),
    inbox.proposals > 0 && h(
      Faint,
      null,
      `${count(inbox.proposals, "earlier answer")} could be saved for later workers. To choose, run: hermes precedent harvest`
    ),
    inbox.other_blocks > 0 && h(
      Faint,
      null,
      `Not listed: ${count(inbox.other_blocks, "card")} blocked for a review or another cause. See Kanban.`
    )
  );
}
var Stranded = ({ draft, paged, discard }) => h(
  Panel,
  { "aria-label": "Unsent answer", style: { borderStyle: "dashed" } },
  h("strong", null, `Unsent: this question is ${paged ? "on another page, or is " : ""}no longer waiting`),
  h(FaintText, null, draft.asked),
  h(Text, { whole: true }, draft.text),
  h(Problem, null, draft.error),
  h(Row, null, h(kit.Button, { tone: "plain", onClick: discard }, "Discard"))
);

// dashboard/ui/moving.js
var MAX_MEBIBYTES = 64;
var Moving = () => h(Disclosure, { summary: "Export and import" }, h(Choices));
function Choices() {
  const sender = useSender();
  const picker = React.useRef(null);
  const [trial, setTrial] = React.useState(null);
  const [problem, setProblem] = React.useState(null);
  async function download() {
    const reply = await sender.change("/export");
    if (reply) kit.download(reply.name, reply.text);
  }
  async function tryOut({ target }) {
    const [file] = target.files;
    target.value = "";
    setTrial(null);
    setProblem(null);
    if (!file) return;
    if (file.size > MAX_MEBIBYTES * 2 ** 20)
      return setProblem(`${file.name} is larger than ${MAX_MEBIBYTES} MiB.`);
    const body = { name: file.name, text: await file.text() };
    const reply = await sender.send("/import", { ...body, dry_run: true });
    setTrial(reply && { body, message: reply.message });
  }
  const confirm = async () => await sender.change("/import", trial.body) && setTrial(null);
  const button = (name, onClick) => h(kit.Button, { tone: "plain", disabled: sender.busy, onClick }, name);
  return h(
    React.Fragment,
    null,
    h(
      Faint,
      null,
      "One file holds every board's rulings and every profile's rules. An import merges, and shows you what it would do first."
    ),
    h(
      Row,
      null,
      kit.download && button("Export", download),
      button("Import a file", () => picker.current.click()),
      !kit.download && h(Faint, null, "To export, type /upheld export FILE in a chat."),
      h("input", {
        ref: picker,
        type: "file",
        hidden: true,
        "aria-label": "File to import",
        onChange: tryOut
      })
    ),
    !trial && h(Problem, null, problem ?? sender.error),
    trial && h(
      Panel,
      null,
      h(
        Confirmation,
        {
          question: `Import ${trial.body.name}?`,
          action: "Import",
          sender,
          confirm,
          cancel: () => setTrial(null),
          autoFocus: true
        },
        h(Text, { whole: true }, trial.message)
      )
    )
  );
}

// dashboard/ui/ruling-forms.js
var where = (board, ruling) => ruling.all_boards ? "on all boards" : `on board ${board}`;
function RulingForm({ board, old, close }) {
  const sender = useSender();
  const isPrivate2 = usePrivacy();
  const oldExpiry = old?.expires_at ? localTime(old.expires_at) : "";
  const [typed, setTyped] = React.useState({
    question: old?.question ?? "",
    ruling: old?.ruling ?? "",
    keys: old?.keys.join(", ") ?? "",
    expires: oldExpiry,
    client: old?.client ?? "",
    all_boards: old?.all_boards ?? false
  });
  const [reviewed, setReviewed] = React.useState(null);
  const field = (name) => ({ value: typed[name], set: (value) => setTyped({ ...typed, [name]: value }) });
  const draft = {
    ...typed,
    expires: (typed.expires === oldExpiry ? old?.expires_at : typed.expires.trim()) || null,
    client: typed.client.trim() || null,
    replaces: old ? [old.id] : []
  };
  const ready = typed.question.trim() && typed.ruling.trim() && !sender.busy;
  const review = async () => ready && setReviewed(await sender.send(onBoard(board, "drafts"), draft));
  if (reviewed) return h(ConfirmRuling, { board, draft, reviewed, close, back: () => setReviewed(null) });
  return h(
    Form,
    { label: old ? `Replace ${old.id}` : "New ruling", submit: review, cancel: close },
    h(Field, { label: "Question", rows: 2, autoFocus: !old, ...field("question") }),
    h(Field, { label: "Ruling", rows: 2, autoFocus: Boolean(old), ...field("ruling") }),
    h(
      Row,
      null,
      h(Field, { label: "Keys", placeholder: "Optional; parted by commas", ...field("keys") }),
      h(Field, { label: "Expires", placeholder: "Never; or 30d, or 2027-01-31", ...field("expires") }),
      !isPrivate2 && h(Field, { label: "Client", placeholder: "Every client; or a name", ...field("client") })
    ),
    !old?.all_boards && h(Tick, { label: "Hold on all boards", ...field("all_boards") }),
    h(Problem, null, sender.error),
    h(
      Row,
      null,
      h(kit.Button, { tone: "main", disabled: !ready, onClick: review }, "Review"),
      h(kit.Button, { tone: "quiet", onClick: close }, "Cancel")
    )
  );
}
function ConfirmRuling({ board, draft, reviewed, close, back }) {
  const sender = useSender();
  const [retireTwins, setRetireTwins] = React.useState(false);
  const { twins, expires_at, client, notes } = reviewed;
  const [old] = draft.replaces;
  const twinIds = twins.map((twin) => twin.id);
  async function confirm() {
    const replaces = [...draft.replaces, ...retireTwins ? twinIds : []];
    if (await sender.change(onBoard(board, "rulings"), { ...draft, replaces })) close();
  }
  return h(
    Confirmation,
    {
      question: old ? `Replace ${old} ${where(board, draft)}?` : `Save this ruling ${where(board, draft)}?`,
      action: old ? `Replace ${old}` : "Save ruling",
      sender,
      confirm,
      cancel: back,
      autoFocus: true
    },
    h(FaintText, null, draft.question),
    h(Text, null, draft.ruling),
    h(
      Facts,
      null,
      expires_at ? `Expires ${localTime(expires_at)}` : "Never expires",
      draft.keys.trim() ? `keys: ${draft.keys}` : "no keys",
      client && `only for client ${client}`
    ),
    notes.map((note) => h(Problem, { key: note, role: "note" }, note)),
    twins.map(
      ({ id, ruling }) => h(Facts, { key: id }, `${id} already answers this question: ${shorten(ruling, 200)}`)
    ),
    twins.length > 0 && h(Tick, { label: `Retire ${twinIds.join(", ")}`, value: retireTwins, set: setRetireTwins })
  );
}
function RetireForm({ board, ruling, ruling: { id, cited_count }, close }) {
  const sender = useSender();
  const [reason, setReason] = React.useState("");
  const [replacement, setReplacement] = React.useState("");
  async function confirm() {
    const body = { reason, replaced_by: replacement.trim() || null };
    if (await sender.change(onBoard(board, "rulings", id, "retire"), body)) close();
  }
  return h(
    Confirmation,
    {
      question: `Retire ${id} ${where(board, ruling)}?`,
      action: "Confirm retire",
      tone: "danger",
      sender,
      confirm,
      cancel: close
    },
    h(
      Faint,
      null,
      `${count(cited_count, "completed job")} relied on it; no job is reopened. You can restore it later.`
    ),
    h(
      Row,
      null,
      h(Field, { label: "Reason", value: reason, set: setReason, autoFocus: true }),
      h(Field, {
        label: "Replaced by",
        placeholder: "Optional, such as P-7",
        value: replacement,
        set: setReplacement
      })
    )
  );
}
function EraseForm({ board, ruling, ruling: { id }, close }) {
  const sender = useSender();
  const confirm = async () => await sender.change(onBoard(board, "rulings", id, "erase")) && close();
  return h(
    Confirmation,
    {
      question: `Erase the text of ${id} ${where(board, ruling)}?`,
      action: "Erase for good",
      tone: "danger",
      sender,
      confirm,
      cancel: close,
      autoFocus: true
    },
    h(
      Faint,
      null,
      "This cannot be undone. Its question, answer and wordings go from Upheld's files, and it is retired."
    )
  );
}
function ShareForm({ board, ruling: { id, client }, close }) {
  const sender = useSender();
  const confirm = async () => await sender.change(onBoard(board, "rulings", id, "share")) && close();
  return h(
    Confirmation,
    {
      question: `Make ${id} hold on all boards${client ? `, for client ${client}` : ""}?`,
      action: `Share ${id}`,
      sender,
      confirm,
      cancel: close,
      autoFocus: true
    },
    h(Faint, null, "It gets a new id. A board's own ruling on the same question outranks it.")
  );
}

// dashboard/ui/ruling.js
function Ruling({ board, ruling }) {
  const [shown, setShown] = React.useState(null);
  const form = useOpenForm();
  const sender = useSender();
  const { id, retirement, erased } = ruling;
  const change = (action, body) => sender.change(onBoard(board, "rulings", id, action), body);
  const button = (name, props) => h(kit.Button, { tone: "quiet", "aria-label": `${name} ${id}`, ...props }, name);
  const toggle = (name) => button(name, { "aria-expanded": shown === name, onClick: () => setShown(shown === name ? null : name) });
  const forms = {
    replace: h(RulingForm, { board, old: ruling, close: form.close }),
    retire: h(RetireForm, { board, ruling, close: form.close }),
    share: h(ShareForm, { board, ruling, close: form.close }),
    erase: h(EraseForm, { board, ruling, close: form.close })
  };
  return h(
    Panel,
    { "aria-label": id, style: { gap: 4 } },
    h(
      Row,
      null,
      h(Code, { style: { fontWeight: 600 } }, id),
      h(Badges, { ruling }),
      h(
        Row,
        { style: { marginLeft: "auto", gap: 0 } },
        toggle("History"),
        !retirement && button("Replace", { onClick: form.open("replace") }),
        !retirement && button("Retire", { onClick: form.open("retire") }),
        retirement && !erased && button("Restore", { onClick: () => change("restore") }),
        !erased && toggle("More")
      )
    ),
    !erased && h(FaintText, null, ruling.question),
    !erased && h(Text, { style: { fontWeight: 600 } }, ruling.ruling),
    h(Record, { ruling }),
    ruling.wording_count > 0 && h(
      Disclosure,
      { summary: count(ruling.wording_count, "learned wording") },
      h(Wordings, { board, id, change })
    ),
    h(Problem, null, sender.error),
    shown === "History" && h(Below, null, h(History, { board, ruling })),
    shown === "More" && !erased && h(Below, null, h(More, { ruling, change, open: form.open })),
    form.name && h(Below, { key: form.name }, forms[form.name])
  );
}
var Badges = ({ ruling }) => h(
  React.Fragment,
  null,
  ruling.retirement ? h(Tag, null, ruling.erased ? "erased" : "retired") : h(Tag, { tone: "good" }, "active"),
  !ruling.retirement && ruling.advice_only && h(Tag, null, "advice only"),
  ruling.all_boards && h(Tag, null, "all boards"),
  h(ClientBadge, { client: ruling.client }),
  ruling.cap_reached && h(
    Tag,
    { tone: "warn", title: "A card used up its vetoes, so its next question went to a person." },
    "veto cap reached"
  )
);
var Record = ({ ruling, ruling: { retirement } }) => h(
  Stack,
  { style: { gap: 2 } },
  h(
    Facts,
    null,
    `${count(ruling.cited_count, "completed job")} relied on it`,
    count(ruling.veto_count, "veto", "vetoes"),
    ruling.last_veto && h("span", null, "last veto ", h(Age, { at: ruling.last_veto })),
    ruling.keys.length > 0 && `keys: ${ruling.keys.join(", ")}`,
    !retirement && ruling.expires_at && `expires ${localTime(ruling.expires_at)}`,
    ruling.replaces.length > 0 && `replaces ${ruling.replaces.join(", ")}`
  ),
  ruling.notes.map((note) => h(Facts, { key: note }, note)),
  retirement && h(
    Facts,
    null,
    h("span", null, "Retired ", h(Age, { at: retirement.created_at })),
    retirement.reason,
    retirement.replaced_by && `see ${retirement.replaced_by}`
  )
);
function More({ ruling, change, open }) {
  const line = (name, onClick, effect) => h(Row, null, h(kit.Button, { tone: "plain", onClick }, name), h(Faint, null, effect));
  const advise = () => change("advice", { advice_only: !ruling.advice_only });
  return h(
    Stack,
    null,
    !ruling.retirement && (ruling.advice_only ? line("Let it veto", advise, "It may stop a repeated question again.") : line("Make it advice only", advise, "Workers still see it, and it stops no question.")),
    !ruling.retirement && !ruling.all_boards && line("Hold on all boards", open("share"), "Later boards get it too."),
    line("Erase its text", open("erase"), "For a secret that was saved by mistake.")
  );
}
var Wordings = ({ board, id, change }) => h(
  Loaded,
  { reading: useReading(onBoard(board, "rulings", id)), what: "the wordings" },
  ({ wordings }) => wordings.map(
    ({ number: number2, text, never }) => h(
      Quote,
      { key: text, style: { gap: 0 } },
      h(
        Row,
        null,
        h(Faint, null, never ? "Never stops" : "Also asked as"),
        h(
          kit.Button,
          {
            tone: "quiet",
            "aria-label": `Remove wording ${number2}`,
            onClick: () => change("forget", { wording: text })
          },
          "Remove"
        )
      ),
      h(Text, null, text)
    )
  )
);
function History({ board, ruling }) {
  const [offset, setOffset] = useOffset();
  const reading = useReading(onBoard(board, "rulings", ruling.id), { offset });
  const column = (title, ...parts) => h(Column, { style: { gap: 4 } }, h(Heading, null, title), ...parts);
  const card = (key, task_id, ...facts) => h(CardLine, { key, board, task_id, facts });
  return h(
    Loaded,
    { reading, what: `the history of ${ruling.id}` },
    ({ jobs, vetoes, veto_count }) => h(
      Columns,
      null,
      column(
        "Relied on by",
        !jobs.total && h(Faint, null, "No completed card has cited it."),
        jobs.rows.map((id) => card(id, id)),
        h(Pager, { page: jobs, set: setOffset, of: "cards" })
      ),
      column(
        veto_count > vetoes.length ? `Latest ${vetoes.length} of ${number(veto_count)} vetoes` : "Vetoes",
        !veto_count && h(Faint, null, "It has vetoed no question."),
        vetoes.map((veto, index) => card(veto_count - index, veto.task_id, localTime(veto.at)))
      ),
      column(
        "Origin",
        h(Facts, null, `Saved by ${ruling.author}`, localTime(ruling.created_at)),
        ruling.source_task && card("source", ruling.source_task)
      )
    )
  );
}

// dashboard/ui/rulings.js
function Rulings({ summary }) {
  const [chosen, setChosen] = useKept("board", null);
  const board = summary.boards.includes(chosen) ? chosen : summary.board;
  const options = summary.boards.map((name) => [name, `Board: ${name}`]);
  return h(BoardRulings, {
    board,
    chooser: h(Choice, { label: "Board", value: board, set: setChosen, options })
  });
}
function BoardRulings({ board, chooser }) {
  const [typed, setTyped] = React.useState("");
  const [status, setStatus] = React.useState("active");
  const q = useSettled(typed.trim());
  const [offset, setOffset] = useOffset(`${board} ${status} ${q}`);
  const reading = useReading(onBoard(board, "rulings"), { q, status, offset });
  const form = useOpenForm();
  const counted = (name) => reading.data ? ` (${number(reading.data[name])})` : "";
  const options = [
    ["active", `Active${counted("active")}`],
    ["retired", `Retired${counted("retired")}`],
    ["all", "Active and retired"]
  ];
  return h(
    Stack,
    null,
    h(
      Row,
      null,
      chooser,
      h(Search, { label: "Search rulings", value: typed, set: setTyped }),
      h(Choice, { label: "Show", value: status, set: setStatus, options }),
      h(kit.Button, { tone: "main", onClick: form.open(board) }, "Add a ruling")
    ),
    form.name === board && h(Panel, { key: board }, h(RulingForm, { board, close: form.close })),
    h(
      Loaded,
      { reading, what: `the rulings of board ${board}` },
      (list) => h(
        Stack,
        null,
        list.counting && h(Faint, null, "Still counting this board's history; the counts below will rise."),
        list.only_related && list.total > 0 && h(Faint, null, "No ruling holds all those words. These are related:"),
        !list.total && h(NoRulings, { list }),
        list.rows.map((ruling) => h(Ruling, { key: `${board} ${ruling.id}`, board, ruling })),
        h(Pager, { page: list, set: setOffset, of: "rulings" })
      )
    ),
    h(Moving)
  );
}
var NoRulings = ({ list }) => list.active + list.retired ? h(Empty, { title: "No ruling matches" }, "Try fewer words, or show both active and retired rulings.") : h(
  Empty,
  { title: h(Words, null, `No rulings on board ${list.board} yet`) },
  "Answer a question in the inbox, or add a ruling here."
);

// dashboard/ui/page.js
var VIEWS = [
  { key: "inbox", name: "Inbox", View: Inbox, jobs: ["rulings"] },
  { key: "activity", name: "Activity", View: Activity, jobs: ["rulings", "corrections", "claims"] },
  { key: "rulings", name: "Rulings", View: RulingsOfBoard, jobs: ["rulings"] },
  { key: "corrections", name: "Corrections and claims", View: Corrections, jobs: ["corrections", "claims"] },
  { key: "clients", name: "Clients", View: Clients, jobs: ["clients"] }
];
function RulingsOfBoard({ status }) {
  return h(Loaded, { reading: status, what: "the boards" }, (summary) => h(Rulings, { summary }));
}
function Connected({ profile, request, children }) {
  const [version, setVersion] = React.useState(0);
  const [notice, setNotice] = React.useState(null);
  const refresh = React.useCallback(() => setVersion((old) => old + 1), []);
  React.useEffect(() => kit.onChange?.(refresh), [refresh]);
  function announce(text, { focus = true } = {}) {
    setNotice(text && { text, focus });
    refresh();
  }
  return h(Session.Provider, { value: { profile, request, version, refresh, notice, announce } }, children);
}
function Page({ view, setView }) {
  const { refresh, notice, announce } = useSession();
  const status = useReading("/status");
  const isPrivate2 = usePrivacy();
  const id = React.useId();
  const { key, View, jobs } = VIEWS.find((each) => each.key === view) ?? VIEWS[0];
  React.useEffect(() => void (notice && announce(null)), [key, isPrivate2]);
  const { waiting, approvals, profile, warnings = {}, without_plugin: lacking = [] } = status.data ?? {};
  const tabs = VIEWS.map(
    (tab) => tab.key === "inbox" && waiting + approvals > 0 ? { ...tab, name: `Inbox (${number(waiting + approvals)})` } : tab
  );
  const warned = [...new Set(jobs.flatMap((job) => warnings[job] ?? []))];
  return h(
    Stack,
    { style: { gap: 14, maxWidth: 1200, color: kit.colours.text, fontSize: 14, overflowWrap: "anywhere" } },
    h(
      Row,
      { style: { borderBottom: hairline(), rowGap: 0 } },
      h(Tabs, { id, tabs, current: key, set: setView }),
      h(
        Row,
        { style: { marginLeft: "auto", gap: 12 } },
        profile && !isPrivate2 && h(Faint, null, h(Words, null, `Profile: ${profile}`)),
        h(Tick, { label: "Privacy mode", value: isPrivate2, set: setPrivacy }),
        h(kit.Button, { tone: "quiet", onClick: refresh }, "Refresh")
      )
    ),
    h(
      Discreet,
      null,
      h(Problems, { messages: warned }),
      lacking.includes(profile) && h(Problem, { role: "note" }, withoutPlugin([profile])),
      h("div", { id, role: "tabpanel", "aria-labelledby": `${id}-${key}` }, h(View, { status })),
      lacking.length > 0 && !lacking.includes(profile) && h(Faint, null, h(Words, null, withoutPlugin(lacking))),
      h(Notice)
    )
  );
}
var withoutPlugin = (profiles) => `Upheld does not run in profile${profiles.length > 1 ? "s" : ""} ${profiles.join(", ")}, so no ruling or rule holds there. To add it, run: upheld install`;
function Notice() {
  const { notice, announce } = useSession();
  const element = React.useRef(null);
  React.useEffect(() => void (notice?.focus && element.current.focus({ preventScroll: true })), [notice]);
  const style = {
    position: "sticky",
    bottom: 8,
    maxHeight: "40vh",
    overflowY: "auto",
    padding: "8px 12px",
    border: `1px solid ${kit.colours.accent}`,
    borderRadius: kit.colours.radius,
    background: kit.colours.surface,
    backdropFilter: "blur(24px)",
    // A theme's surface may be translucent.
    outline: "none"
  };
  return h(
    "div",
    { ref: element, role: "status", "aria-label": "Last change", tabIndex: -1, style: notice && style },
    notice && h(
      Row,
      null,
      h(Text, { whole: true, style: { flex: "1 1 240px" } }, notice.text),
      h(kit.Button, { tone: "quiet", onClick: () => announce(null) }, "Dismiss")
    )
  );
}

// dashboard/ui/desktop.js
var PATH = "/upheld";
var BUTTONS = { main: "default", plain: "outline", quiet: "ghost", danger: "destructive" };
var BADGES = { good: "success", warn: "warn", plain: "outline" };
var COMPOSER_TRIES = 10;
async function draftInNewChat(ctx, text) {
  try {
    await sdk.host.newChat();
    for (let tries = 0; tries < COMPOSER_TRIES; tries++) {
      if (await sdk.host.composer.setDraft("new", text)) return "composer";
      await new Promise((resolve) => ctx.setTimeout(resolve, 250));
    }
  } catch {
  }
  const copied = await ctx.os.writeClipboard(text);
  sdk.host.notify({
    kind: "info",
    message: copied ? "Prompt copied. Paste it into the chat." : `Type this: ${text}`
  });
  return copied ? "clipboard" : null;
}
function desktopKit(ctx) {
  const listeners3 = /* @__PURE__ */ new Set();
  ctx.onEvent("plugin.upheld.changed", () => listeners3.forEach((listener) => listener()));
  return {
    Button: ({ tone, ...props }) => h(sdk.Button, { size: "sm", variant: BUTTONS[tone], ...props }),
    Badge: ({ tone, ...props }) => h(sdk.Badge, { variant: BADGES[tone], ...props }),
    colours: {
      text: "var(--ui-text-primary)",
      faint: "var(--ui-text-secondary)",
      line: "var(--ui-stroke-secondary)",
      surface: "var(--ui-bg-quaternary)",
      accent: "var(--ui-accent)",
      danger: "var(--destructive)",
      radius: 6
    },
    later: (action, ms) => ctx.setTimeout(action, ms),
    // A global timer would outlive the plugin.
    pollMs: 3e3,
    isHidden: () => false,
    recall: (name) => ctx.storage.get(name, false) === true,
    remember: (name, value) => ctx.storage.set(name, value),
    draft: (text) => draftInNewChat(ctx, text),
    onChange(listener) {
      listeners3.add(listener);
      return () => listeners3.delete(listener);
    }
  };
}
function ForProfile({ request, offline = null, children }) {
  const profile = sdk.useValue(sdk.host.state.profile);
  const gateway = sdk.useValue(sdk.host.state.gateway);
  return gateway === "open" ? h(Connected, { key: profile, profile, request }, children) : offline;
}
function StatusButton({ onClick, title, children }) {
  const style = {
    padding: "0 6px",
    border: "none",
    background: "none",
    color: "inherit",
    font: "inherit",
    cursor: "pointer"
  };
  return h("button", { type: "button", onClick, title, style: { ...style, whiteSpace: "nowrap" } }, children);
}
function StatusItem({ open }) {
  const { data, error, slow } = useReading("/status");
  const isPrivate2 = usePrivacy();
  if (!data || error || slow) {
    const title = error ?? "Waiting for Hermes";
    return h(
      StatusButton,
      { onClick: () => open("inbox"), title },
      error ? "Upheld: no answer" : "Upheld: reading…"
    );
  }
  const veto = data.last_veto;
  const parts = [
    data.problem ? "rulings need repair" : count(data.active, "ruling"),
    data.waiting > 0 && `${count(data.waiting, "question")} waiting`,
    data.approvals > 0 && `${count(data.approvals, "approval")} waiting`,
    veto && `last veto: ${isPrivate2 ? veto.id : printable(shorten(veto.title, 40))}, ${ago(veto.at)}`,
    data.cap_reached && "veto cap reached"
  ];
  return h(
    StatusButton,
    {
      onClick: () => open(data.waiting || data.approvals ? "inbox" : "rulings"),
      title: `Upheld, board ${data.board}`
    },
    parts.filter(Boolean).join(" · ")
  );
}
function ClientChip({ open }) {
  const { focusedStoredSessionId, focusedSessionProfile } = sdk.host.state;
  const id = sdk.useValue(focusedStoredSessionId);
  const profile = sdk.useValue(focusedSessionProfile);
  return id ? h(BoundClient, { key: `${profile} ${id}`, query: { id, profile }, open }) : null;
}
function BoundClient({ query, open }) {
  const { data, error, slow } = useReading("/session", query);
  const named = useNaming();
  const isPrivate2 = usePrivacy();
  if (!data || error || slow || data.state === "unbound") return null;
  const names = [data.client, data.project].filter(Boolean).map((record) => shorten(named(record.name), 30));
  const label = {
    bound: names.join(" / "),
    ambiguous: "more than one fits",
    invalid: "needs choosing again"
  }[data.state];
  return h(
    StatusButton,
    { onClick: () => open("clients"), title: isPrivate2 ? void 0 : data.evidence },
    `${data.label}: ${label}`
  );
}
function register(ctx) {
  install(React2, desktopKit(ctx));
  const request = (path, body) => body ? ctx.rest(path, { method: "POST", body }) : ctx.rest(path);
  let view = "inbox";
  let redraw = null;
  function setView(next) {
    view = next;
    redraw?.();
  }
  function open(next) {
    setView(next);
    sdk.host.navigate(PATH);
  }
  function DesktopPage() {
    const [, again] = React2.useReducer((drawn) => drawn + 1, 0);
    React2.useEffect(() => {
      redraw = again;
    }, []);
    const offline = h(
      "p",
      { role: "status" },
      "Hermes is not connected. Upheld appears here as soon as it is."
    );
    return h(
      "div",
      {
        style: {
          boxSizing: "border-box",
          height: "100%",
          overflowY: "auto",
          padding: 20,
          color: kit.colours.text
        }
      },
      h(ForProfile, { request, offline }, h(Page, { view, setView }))
    );
  }
  const statusItem = (id, Item) => ({
    id,
    area: sdk.STATUSBAR_AREAS.right,
    render: () => h(ForProfile, { request }, h(Item, { open }))
  });
  const command = (key, label, keywords) => ({
    id: `open-${key}`,
    area: sdk.PALETTE_AREA,
    data: { id: `upheld.${key}`, label, keywords, run: () => open(key) }
  });
  ctx.registerMany([
    { id: "page", area: sdk.ROUTES_AREA, data: { path: PATH }, render: () => h(DesktopPage) },
    { id: "nav", area: sdk.SIDEBAR_NAV_AREA, data: { path: PATH, label: "Upheld", codicon: "law" } },
    statusItem("status", StatusItem),
    statusItem("client", ClientChip),
    command("inbox", "Upheld: Open the inbox", ["questions", "blocked", "answer"]),
    command("activity", "Upheld: Open activity", ["vetoes", "overturn", "summary"]),
    command("rulings", "Upheld: Open rulings", ["precedent", "veto"]),
    command("corrections", "Upheld: Open corrections and claims", ["rules", "trust", "verify"]),
    command("clients", "Upheld: Open clients", ["engagements", "projects"])
  ]);
}
var desktop_default = { id: "upheld", name: "Upheld", register };
export {
  desktop_default as default
};
