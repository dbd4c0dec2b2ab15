// The page inside `hermes dashboard`.

import { withQuery } from "./data.js";
import { h, install } from "./kit.js";
import { Connected, Page } from "./page.js";

const { React, components, fetchJSON } = window.__HERMES_PLUGIN_SDK__;

const BUTTONS = {
  main: {},
  plain: { outlined: true },
  quiet: { ghost: true },
  danger: { destructive: true },
};
const BADGES = { good: "success", warn: "warning", plain: "outline" };
// The host's compressed face is too hard to read for a name, and its green too pale for a light theme.
const BADGE_TYPE = { color: "inherit", fontFamily: "inherit", fontSize: 11, letterSpacing: "0.04em" };

// A finger needs more room than the host gives a button.
const TOUCH_STYLE = `@media (pointer: coarse), (max-width: 640px) {
  .upheld :is(button, select, a, input:not([type=checkbox]), label:has(input)) { min-height: 44px; }
  .upheld summary { padding-block: 12px; }
}`;

// Storage and the clipboard can be forbidden, and neither is worth a broken page.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}

install(React, {
  Button: ({ tone, ...props }) =>
    h(components.Button, { type: "button", size: "sm", ...BUTTONS[tone], ...props }),
  Badge: ({ tone, ...props }) => h(components.Badge, { tone: BADGES[tone], style: BADGE_TYPE, ...props }),
  colours: {
    text: "var(--midground)",
    faint: "var(--color-muted-foreground)",
    line: "var(--color-border)",
    surface: "var(--color-card)",
    accent: "var(--color-primary)",
    danger: "var(--color-destructive)",
    radius: 0,
  },
  tabStyle: { fontFamily: "var(--font-mondwest)", letterSpacing: "0.1em", textTransform: "uppercase" },
  later: (action, ms) => setTimeout(action, ms),
  pollMs: 5000,
  isHidden: () => document.hidden,
  recall: (name) => attempt(() => sessionStorage.getItem(`upheld.${name}`)) === "true",
  remember: (name, value) => attempt(() => sessionStorage.setItem(`upheld.${name}`, value)),
  stash: {
    get: (name) => attempt(() => JSON.parse(sessionStorage.getItem(`upheld.${name}`))),
    set: (name, value) => attempt(() => sessionStorage.setItem(`upheld.${name}`, JSON.stringify(value))),
  },
  download(name, text) {
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  sessionAddress: (resume, profile) =>
    withQuery(`${location.pathname.replace(/\/upheld\/?$/, "")}/chat`, { resume, profile }),
  draft: (text) =>
    navigator.clipboard?.writeText(text).then(
      () => "clipboard",
      () => null,
    ),
});

function requestAs(profile) {
  return (path, body) =>
    fetchJSON(
      withQuery(`/api/plugins/upheld${path}`, { profile }),
      body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) },
    );
}

/** The view that the address names, and a way to change both. */
function useView() {
  const [view, setView] = React.useState(() => location.hash.slice(1));
  React.useEffect(() => {
    const follow = () => setView(location.hash.slice(1));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  function show(key) {
    history.replaceState(history.state, "", `#${key}`);
    setView(key);
  }
  return [view, show];
}

export default function WebPage() {
  const [connection, setConnection] = React.useState(null);
  const [view, setView] = useView();
  // The dashboard mounts its pages anew when the profile changes, and names the profile only in the
  // address, which it updates just after that.
  React.useEffect(() => {
    const timer = setTimeout(() => {
      const profile = new URLSearchParams(location.search).get("profile");
      setConnection({ profile, request: requestAs(profile) });
    });
    return () => clearTimeout(timer);
  }, []);
  return h(
    "div",
    { className: "upheld" },
    h("style", null, TOUCH_STYLE),
    connection && h(Connected, connection, h(Page, { view, setView })),
  );
}
