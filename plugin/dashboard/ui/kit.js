// What the views need from whichever app shows them. web.js and desktop.js each install their own.

export let React;

/**
 * Button, Badge    components; a button's `tone` is main, plain, quiet or danger; a badge's is good, warn or plain
 * colours          CSS values for text, faint, line, surface, accent, danger, and the corner `radius`
 * later(fn, ms)    a timer
 * pollMs           the pause between readings; `isHidden()` skips one
 * recall, remember a flag that outlives the page
 * draft(text)      offers a prompt without sending it, and resolves to "composer", "clipboard" or null
 * onChange(fn)     optional: calls `fn` when the backend announces a change; returns a way to stop
 */
export let kit;

/** Holds `request`, `refresh`, `version`, `announce` and the `unsent` answers, for one profile. */
export let Session;

export function install(react, given) {
  React = react;
  kit = given;
  Session = React.createContext(null);
}

export const h = (...parts) => React.createElement(...parts);
