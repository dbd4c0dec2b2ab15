// What the person has typed or chosen. It lives outside React, because leaving a view unmounts it.

import { useSession } from "./data.js";
import { React, kit } from "./kit.js";

const values = new Map();
const listeners = new Set();

function subscribe(listener) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Like `useState`, but the value stays, for this profile, when the view or the page is left. */
export function useKept(name, initial) {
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
