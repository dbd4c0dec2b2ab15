// Privacy mode, for a shared screen. The page and Desktop's chip are separate trees, so it lives outside both.

import { useReading } from "./data.js";
import { React, Showing, h, kit } from "./kit.js";
import { Loaded } from "./states.js";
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

const FOLDER = /(?<![\w:/.~-])(?:(?:~|\/[^\s/"'`]+)(?:\/[^\s/"'`,;)]+)+\/?|[A-Za-z]:\\[^\s"'`]+)/g;

const anyOf = (texts) =>
  texts
    .toSorted((one, other) => other.length - one.length)
    .map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "[\\s_-]*"))
    .join("|") || "(?!)";

/** A function that hides the notebook's names and folders, and any other whole path, in a text. */
function hiding({ names, folders }) {
  const places = new RegExp(`(?:${anyOf(folders)})[^\\s"'\`,;)]*`, "gu");
  // Only a cased letter continues a word: scripts without case tend to have no spaces either.
  const named = new RegExp(`(?<!\\p{LC})(?:${anyOf(names)})(?!\\p{LC})`, "giu");
  return (text) =>
    printable(text.replace(places, "[folder]").replace(FOLDER, "[folder]").replace(named, initials));
}

/** In privacy mode, what is inside is drawn only once the names to hide are known. */
export function Discreet({ children }) {
  return usePrivacy() ? h(Hiding, null, children) : children;
}

function Hiding({ children }) {
  const reading = useDiscreetReading("/names");
  const shown = React.useMemo(() => reading.data && hiding(reading.data), [reading.data]);
  return h(Loaded, { reading, what: "the names to hide" }, () =>
    h(Showing.Provider, { value: shown }, children),
  );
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
