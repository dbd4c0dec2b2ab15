// Privacy mode, for a shared screen. The page and Desktop's chip are separate trees, so it lives outside both.

import { useReading } from "./data.js";
import { React, h, kit } from "./kit.js";
import { initials, printable } from "./words.js";

const listeners = new Set();
let isPrivate;

function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const usePrivacy = () =>
  React.useSyncExternalStore(subscribe, () => (isPrivate ??= kit.recall("privacy")));

export function setPrivacy(value) {
  isPrivate = value;
  kit.remember("privacy", value);
  listeners.forEach((listener) => listener());
}

/** A function that gives a client's or a project's name as it may be shown. */
export const useNaming = () => (usePrivacy() ? initials : printable);

export function ClientBadge({ client }) {
  const named = useNaming();
  return client ? h(kit.Badge, { tone: "plain" }, `client ${named(client)}`) : null;
}

/** A reading of the notebook, whose errors can name files and records. It is not polled. */
export function useDiscreetReading(route, query) {
  const reading = useReading(route, query, { poll: false });
  return usePrivacy() && reading.error ? { ...reading, error: "leave privacy mode to see why." } : reading;
}
