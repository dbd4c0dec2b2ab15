// What the views need from whichever app shows them. web.js and desktop.js each install their own.

import { printable } from "./words.js";

export let React;

/**
 * Button, Badge    components; a button's `tone` is main, plain, quiet or danger; a badge's is good, warn or plain
 * colours          CSS values for text, faint, line, surface, accent, danger, and the corner `radius`
 * later(fn, ms)    a timer
 * pollMs           the pause between readings; `isHidden()` skips one
 * recall, remember a flag that outlives the page
 * stash            optional: `get` and `set` a JSON value that outlives a reload, and ends with the tab
 * draft(text)      offers a prompt without sending it, and resolves to "composer", "clipboard" or null
 * download         optional: saves a file, given its name and its text
 * sessionAddress   optional: the address of a session, given its id and its profile
 * onChange(fn)     optional: calls `fn` when the backend announces a change; returns a way to stop
 */
export let kit;

/** Holds the `profile`, and its `request`, `refresh`, `version`, `notice` and `announce`. */
export let Session;

/** Holds the function that makes stored text fit to show. Privacy mode has its own. */
export let Showing;

export function install(react, given) {
  React = react;
  kit = given;
  Session = React.createContext(null);
  Showing = React.createContext(printable);
}

export const h = (...parts) => React.createElement(...parts);
