// The page: its tabs, and the message about the last change.

import { Activity } from "./activity.js";
import { Clients } from "./clients.js";
import { Tabs, Tick } from "./controls.js";
import { Corrections } from "./corrections.js";
import { useReading, useSession } from "./data.js";
import { Inbox } from "./inbox.js";
import { React, Session, h, kit } from "./kit.js";
import { Faint, Row, Stack, Text, Words, hairline } from "./layout.js";
import { Discreet, setPrivacy, usePrivacy } from "./privacy.js";
import { Rulings } from "./rulings.js";
import { Loaded, Problem, Problems } from "./states.js";
import { number } from "./words.js";

const VIEWS = [
  { key: "inbox", name: "Inbox", View: Inbox, jobs: ["rulings"] },
  { key: "activity", name: "Activity", View: Activity, jobs: ["rulings", "corrections", "claims"] },
  { key: "rulings", name: "Rulings", View: RulingsOfBoard, jobs: ["rulings"] },
  { key: "corrections", name: "Corrections and claims", View: Corrections, jobs: ["corrections", "claims"] },
  { key: "clients", name: "Clients", View: Clients, jobs: ["clients"] },
];

function RulingsOfBoard({ status }) {
  return h(Loaded, { reading: status, what: "the boards" }, (summary) => h(Rulings, { summary }));
}

/** Everything inside talks to one profile. Give it a new `key` for another, and nothing carries over. */
export function Connected({ profile, request, children }) {
  const [version, setVersion] = React.useState(0);
  const [notice, setNotice] = React.useState(null);
  const refresh = React.useCallback(() => setVersion((old) => old + 1), []);
  React.useEffect(() => kit.onChange?.(refresh), [refresh]);
  // What was acted on is usually gone from its list, and the keyboard's place with it, so the notice takes it.
  function announce(text, { focus = true } = {}) {
    setNotice(text && { text, focus });
    refresh();
  }
  return h(Session.Provider, { value: { profile, request, version, refresh, notice, announce } }, children);
}

export function Page({ view, setView }) {
  const { refresh, notice, announce } = useSession();
  const status = useReading("/status");
  const isPrivate = usePrivacy();
  const id = React.useId();
  const { key, View, jobs } = VIEWS.find((each) => each.key === view) ?? VIEWS[0];
  React.useEffect(() => void (notice && announce(null)), [key, isPrivate]);
  const { waiting, approvals, profile, warnings = {}, without_plugin: lacking = [] } = status.data ?? {};
  const tabs = VIEWS.map((tab) =>
    tab.key === "inbox" && waiting + approvals > 0
      ? { ...tab, name: `Inbox (${number(waiting + approvals)})` }
      : tab,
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
        profile && !isPrivate && h(Faint, null, h(Words, null, `Profile: ${profile}`)),
        h(Tick, { label: "Privacy mode", value: isPrivate, set: setPrivacy }),
        h(kit.Button, { tone: "quiet", onClick: refresh }, "Refresh"),
      ),
    ),
    h(
      Discreet,
      null,
      h(Problems, { messages: warned }),
      lacking.includes(profile) && h(Problem, { role: "note" }, withoutPlugin([profile])),
      h("div", { id, role: "tabpanel", "aria-labelledby": `${id}-${key}` }, h(View, { status })),
      lacking.length > 0 &&
        !lacking.includes(profile) &&
        h(Faint, null, h(Words, null, withoutPlugin(lacking))),
      h(Notice),
    ),
  );
}

const withoutPlugin = (profiles) =>
  `Upheld does not run in profile${profiles.length > 1 ? "s" : ""} ${profiles.join(", ")}, so no ruling or rule holds there. To add it, run: upheld install`;

/** It stays in sight at the foot of the window, so that a long list keeps its place. */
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
    backdropFilter: "blur(24px)", // A theme's surface may be translucent.
    outline: "none",
  };
  // A screen reader announces only a change inside a region that was already there.
  return h(
    "div",
    { ref: element, role: "status", "aria-label": "Last change", tabIndex: -1, style: notice && style },
    notice &&
      h(
        Row,
        null,
        h(Text, { whole: true, style: { flex: "1 1 240px" } }, notice.text),
        h(kit.Button, { tone: "quiet", onClick: () => announce(null) }, "Dismiss"),
      ),
  );
}
