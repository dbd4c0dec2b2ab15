// A stand-in for the Desktop app and its SDK, which is not published. It has real React, and only the
// members that the SDK documents, so a plugin that uses any other fails here.

import { StrictMode, createElement as h, useSyncExternalStore } from "react";
import { createRoot } from "react-dom/client";

function atom(value) {
  const listeners = new Set();
  return {
    get: () => value,
    set(next) {
      value = next;
      listeners.forEach((listener) => listener(next));
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

export const ROUTES_AREA = "routes";
export const SIDEBAR_NAV_AREA = "sidebar";
export const PALETTE_AREA = "palette";
export const STATUSBAR_AREAS = { left: "status-left", right: "status-right" };

export const useValue = (value) => useSyncExternalStore(value.subscribe, value.get);

function component(tag, variants) {
  return ({ variant, size, ...props }) => {
    if (!variants.includes(variant)) throw new Error(`no variant ${variant}`);
    return h(tag, props);
  };
}
export const Button = component("button", ["default", "secondary", "outline", "ghost", "destructive"]);
export const Badge = component("mark", ["success", "muted", "warn", "outline"]);

const route = atom("/");
const contributions = [];
const events = new EventTarget();

/** What tests read and set. */
const app = (window.app = {
  state: {
    gateway: atom("open"),
    profile: atom("default"),
    focusedStoredSessionId: atom(null),
    focusedSessionProfile: atom("default"),
  },
  composerMountsAfter: 2,
  notices: [],
  /** Requests whose profile and path hold this text are answered only on `release`. */
  hold: null,
  held: [],
  release() {
    app.hold = null;
    app.held.splice(0).forEach((resolve) => resolve());
  },
  emit: (type) => events.dispatchEvent(new Event(type)),
});

export const host = {
  state: app.state,
  navigate: route.set,
  notify: ({ message }) => app.notices.push(message),
  newChat: () => route.set("/"),
  composer: {
    async setDraft(target, text) {
      if (app.composerMountsAfter-- > 0) return false;
      app.draft = { target, text };
      return true;
    },
  },
};

const ctx = {
  registerMany: (many) => contributions.push(...many),
  onEvent: (type, listener) => events.addEventListener(type, listener),
  setTimeout: (action, ms) => void setTimeout(action, ms),
  storage: {
    get: (key, fallback) => JSON.parse(localStorage.getItem(key)) ?? fallback,
    set: (key, value) => localStorage.setItem(key, JSON.stringify(value)),
  },
  os: { writeClipboard: async (text) => Boolean((app.clipboard = text)) },
  async rest(path, { method, body } = {}) {
    const url = new URL(path, location.href);
    const profile = app.state.profile.get();
    if (!url.searchParams.has("profile")) url.searchParams.set("profile", profile);
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
    const reply = await response.json();
    if (app.hold && `${profile} ${path}`.includes(app.hold))
      await new Promise((resolve) => app.held.push(resolve));
    if (!response.ok) throw Object.assign(new Error(`HTTP ${response.status}`), { detail: reply.detail });
    return reply;
  },
};

function App() {
  const path = useValue(route);
  const of = (area) => contributions.filter((each) => each.area === area);
  const button = (onClick) => (each) =>
    h("button", { key: each.id, onClick: () => onClick(each.data) }, each.data.label);
  return h(
    StrictMode,
    null,
    h("nav", { "aria-label": "Sidebar" }, of(SIDEBAR_NAV_AREA).map(button((data) => route.set(data.path)))),
    h("nav", { "aria-label": "Palette" }, of(PALETTE_AREA).map(button((data) => data.run()))),
    h(
      "main",
      null,
      of(ROUTES_AREA)
        .find((each) => each.data.path === path)
        ?.render(),
    ),
    h(
      "footer",
      null,
      of(STATUSBAR_AREAS.right).map((each) => h("span", { key: each.id }, each.render())),
    ),
  );
}

export function start(plugin) {
  app.id = plugin.id;
  plugin.register(ctx);
  createRoot(document.getElementById("root")).render(h(App));
}
