// The page: its tabs, and the message about the last change.

import { Clients } from "./clients.js";
import { Tabs } from "./controls.js";
import { Corrections } from "./corrections.js";
import { useReading, useSession } from "./data.js";
import { Inbox } from "./inbox.js";
import { React, Session, h, kit } from "./kit.js";
import { Faint, Row, Spacer, Stack, hairline } from "./layout.js";
import { usePrivacy } from "./privacy.js";
import { Rulings } from "./rulings.js";
import { Loaded, Problems } from "./states.js";
import { number, printable } from "./words.js";

const VIEWS = [
  { key: "inbox", name: "Inbox", View: Inbox, jobs: ["rulings"] },
  { key: "rulings", name: "Rulings", View: RulingsOfBoard, jobs: ["rulings"] },
  { key: "corrections", name: "Corrections and claims", View: Corrections, jobs: ["corrections", "claims"] },
  { key: "clients", name: "Clients", View: Clients, jobs: ["clients"] },
];

function RulingsOfBoard({ status }) {
  return h(Loaded, { reading: status, what: "the boards" }, (summary) => h(Rulings, { summary }));
}

/** Everything inside talks to one profile. Give it a new `key` for another, and nothing carries over. */
export function Connected({ request, children }) {
  const [version, setVersion] = React.useState(0);
  const [notice, setNotice] = React.useState(null);
  const [unsent] = React.useState(() => new Map());
  const refresh = React.useCallback(() => setVersion((old) => old + 1), []);
  React.useEffect(() => kit.onChange?.(refresh), [refresh]);
  function announce(text) {
    setNotice(text && { text });
    refresh();
  }
  return h(Session.Provider, { value: { request, version, refresh, notice, announce, unsent } }, children);
}

export function Page({ view, setView }) {
  const { refresh } = useSession();
  const status = useReading("/status");
  const id = React.useId();
  const { key, View, jobs } = VIEWS.find((each) => each.key === view) ?? VIEWS[0];
  const { waiting, profile, warnings = {} } = status.data ?? {};
  const tabs = VIEWS.map((tab) =>
    tab.key === "inbox" && waiting ? { ...tab, name: `Inbox (${number(waiting)})` } : tab,
  );
  return h(
    Stack,
    { style: { gap: 14, maxWidth: 1200, color: kit.colours.text, fontSize: 14, overflowWrap: "anywhere" } },
    h(
      Row,
      { style: { borderBottom: hairline() } },
      h(Tabs, { id, tabs, current: key, set: setView }),
      h(Spacer),
      profile && h(Faint, null, `Profile: ${profile}`),
      h(kit.Button, { tone: "quiet", onClick: refresh }, "Refresh"),
    ),
    h(Notice, { view: key }),
    h(Problems, { messages: [...new Set(jobs.flatMap((job) => warnings[job] ?? []))] }),
    h("div", { id, role: "tabpanel", "aria-labelledby": `${id}-${key}` }, h(View, { status })),
  );
}

function Notice({ view }) {
  const { notice, announce } = useSession();
  const element = React.useRef(null);
  const isPrivate = usePrivacy();
  // What was acted on is usually gone from the list, and the keyboard's place with it.
  React.useEffect(() => element.current?.focus(), [notice]);
  React.useEffect(() => void (notice && announce(null)), [view, isPrivate]);
  if (!notice) return null;
  const style = {
    padding: "6px 10px",
    borderLeft: `3px solid ${kit.colours.accent}`,
    background: kit.colours.surface,
  };
  return h(
    Row,
    { style },
    h(
      "div",
      {
        ref: element,
        role: "status",
        tabIndex: -1,
        style: { flex: 1, whiteSpace: "pre-wrap", outline: "none" },
      },
      printable(notice.text),
    ),
    h(kit.Button, { tone: "quiet", onClick: () => announce(null) }, "Dismiss"),
  );
}
