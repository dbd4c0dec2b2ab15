// Upheld in the Desktop app. This is the source of desktop/plugin.js, which has to be a single file.

import * as sdk from "@hermes/plugin-sdk";
import * as React from "react";

import { useReading } from "./data.js";
import { h, install, kit } from "./kit.js";
import { Connected, Page } from "./page.js";
import { useNaming, usePrivacy } from "./privacy.js";
import { ago, count, printable, shorten } from "./words.js";

const PATH = "/upheld";
const BUTTONS = { main: "default", plain: "outline", quiet: "ghost", danger: "destructive" };
const BADGES = { good: "success", warn: "warn", plain: "outline" };
const COMPOSER_TRIES = 10;

/** A new chat's composer mounts late, so the draft is offered again and again, and then to the clipboard. */
async function draftInNewChat(ctx, text) {
  try {
    await sdk.host.newChat();
    for (let tries = 0; tries < COMPOSER_TRIES; tries++) {
      if (await sdk.host.composer.setDraft("new", text)) return "composer";
      await new Promise((resolve) => ctx.setTimeout(resolve, 250));
    }
  } catch {
    // An older app has no composer to write to.
  }
  const copied = await ctx.os.writeClipboard(text);
  // The page has been left by now, so only the app can say what happened.
  sdk.host.notify({
    kind: "info",
    message: copied ? "Prompt copied. Paste it into the chat." : `Type this: ${text}`,
  });
  return copied ? "clipboard" : null;
}

function desktopKit(ctx) {
  const listeners = new Set();
  ctx.onEvent("plugin.upheld.changed", () => listeners.forEach((listener) => listener()));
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
      radius: 6,
    },
    later: (action, ms) => ctx.setTimeout(action, ms), // A global timer would outlive the plugin.
    pollMs: 3000,
    isHidden: () => false,
    recall: (name) => ctx.storage.get(name, false) === true,
    remember: (name, value) => ctx.storage.set(name, value),
    draft: (text) => draftInNewChat(ctx, text),
    onChange(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}

/** `ctx.rest` follows the active profile, so a change of profile starts everything inside afresh. */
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
    cursor: "pointer",
  };
  return h("button", { type: "button", onClick, title, style: { ...style, whiteSpace: "nowrap" } }, children);
}

function StatusItem({ open }) {
  const { data, error, slow } = useReading("/status");
  const isPrivate = usePrivacy();
  // There is no room to mark figures as old, so they are hidden instead.
  if (!data || error || slow) {
    const title = error ?? "Waiting for Hermes";
    return h(
      StatusButton,
      { onClick: () => open("inbox"), title },
      error ? "Upheld: no answer" : "Upheld: reading…",
    );
  }
  const veto = data.last_veto;
  const parts = [
    data.problem ? "rulings need repair" : count(data.active, "ruling"),
    data.waiting > 0 && `${count(data.waiting, "question")} waiting`,
    data.approvals > 0 && `${count(data.approvals, "approval")} waiting`,
    veto && `last veto: ${isPrivate ? veto.id : printable(shorten(veto.title, 40))}, ${ago(veto.at)}`,
    data.cap_reached && "veto cap reached",
  ];
  return h(
    StatusButton,
    {
      onClick: () => open(data.waiting || data.approvals ? "inbox" : "rulings"),
      title: `Upheld, board ${data.board}`,
    },
    parts.filter(Boolean).join(" · "),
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
  const isPrivate = usePrivacy();
  if (!data || error || slow || data.state === "unbound") return null;
  const names = [data.client, data.project].filter(Boolean).map((record) => shorten(named(record.name), 30));
  const label = {
    bound: names.join(" / "),
    ambiguous: "more than one fits",
    invalid: "needs choosing again",
  }[data.state];
  return h(
    StatusButton,
    { onClick: () => open("clients"), title: isPrivate ? undefined : data.evidence },
    `${data.label}: ${label}`,
  );
}

function register(ctx) {
  install(React, desktopKit(ctx));
  const request = (path, body) => (body ? ctx.rest(path, { method: "POST", body }) : ctx.rest(path));

  // The status items choose the view, whether or not the page is mounted.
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
    const [, again] = React.useReducer((drawn) => drawn + 1, 0);
    React.useEffect(() => {
      redraw = again;
    }, []);
    const offline = h(
      "p",
      { role: "status" },
      "Hermes is not connected. Upheld appears here as soon as it is.",
    );
    return h(
      "div",
      {
        style: {
          boxSizing: "border-box",
          height: "100%",
          overflowY: "auto",
          padding: 20,
          color: kit.colours.text,
        },
      },
      h(ForProfile, { request, offline }, h(Page, { view, setView })),
    );
  }

  const statusItem = (id, Item) => ({
    id,
    area: sdk.STATUSBAR_AREAS.right,
    render: () => h(ForProfile, { request }, h(Item, { open })),
  });
  const command = (key, label, keywords) => ({
    id: `open-${key}`,
    area: sdk.PALETTE_AREA,
    data: { id: `upheld.${key}`, label, keywords, run: () => open(key) },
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
    command("clients", "Upheld: Open clients", ["engagements", "projects"]),
  ]);
}

export default { id: "upheld", name: "Upheld", register };
