// Fields, forms and paging. All are native elements, so the keyboard works as it does anywhere.

import { React, h, kit } from "./kit.js";
import { Faint, Row, Stack, hairline, useShown } from "./layout.js";
import { Problem } from "./states.js";
import { number } from "./words.js";

const box = () => ({
  boxSizing: "border-box",
  padding: "6px 10px",
  border: hairline(),
  borderRadius: kit.colours.radius,
  background: "transparent",
  color: "inherit",
  font: "inherit",
});

const changing = (value, set) => ({ value, onChange: (event) => set(event.target.value) });

/** With `rows`, a text of several lines. */
export function Field({ label, value, set, rows, ...more }) {
  const id = React.useId();
  return h(
    Stack,
    { style: { gap: 3, flex: rows ? "none" : "1 1 auto" } },
    h("label", { htmlFor: id }, h(Faint, null, label)),
    h(rows ? "textarea" : "input", {
      id,
      rows,
      ...changing(value, set),
      ...more,
      style: { ...box(), width: "100%" },
    }),
  );
}

export const Search = ({ label, value, set }) =>
  h("input", {
    type: "search",
    "aria-label": label,
    placeholder: label,
    maxLength: 500,
    ...changing(value, set),
    style: { ...box(), flex: "1 1 200px", minWidth: 0 },
  });

/** `options` are pairs of a value and its name. */
export function Choice({ label, value, set, options }) {
  const shown = useShown();
  return h(
    "select",
    { "aria-label": label, ...changing(value, set), style: { ...box(), maxWidth: "100%" } },
    // The open list is drawn by the system, whose background the page's colour may not suit.
    options.map(([key, name]) =>
      h("option", { key, value: key, style: { color: "CanvasText", background: "Canvas" } }, shown(name)),
    ),
  );
}

/** An `unlabelled` one stands beside what it is about, and only a screen reader needs its label. */
export const Tick = ({ label, value, set, unlabelled }) =>
  h(
    "label",
    { style: { display: "flex", alignItems: "center", gap: 6, minWidth: 20 } },
    h("input", {
      type: "checkbox",
      "aria-label": unlabelled && label,
      checked: value,
      onChange: (event) => set(event.target.checked),
      style: { accentColor: kit.colours.accent, flex: "none" },
    }),
    unlabelled ? h("span", null, "\u00a0") : h(Faint, null, label),
  );

/** Enter in a line, or Ctrl+Enter in a longer text, submits. Escape cancels. */
export function Form({ label, submit, cancel, children }) {
  function onKeyDown(event) {
    if (event.nativeEvent.isComposing) return;
    if (event.key === "Escape" && cancel) cancel();
    else if (event.key === "Enter" && (event.ctrlKey || event.metaKey || event.target.type === "text"))
      submit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
  return h(Stack, { role: "form", "aria-label": label, onKeyDown }, children);
}

/** The last step before a change: what will happen, and a way back. */
export function Confirmation({
  question,
  action,
  tone = "main",
  sender,
  confirm,
  cancel,
  autoFocus,
  children,
}) {
  const element = React.useRef(null);
  // The box, not its button: a held Enter key must not confirm what has not been read.
  React.useEffect(() => void (autoFocus && element.current.focus()), [autoFocus]);
  const asked = useShown()(question);
  return h(
    Form,
    { label: asked, submit: confirm, cancel },
    h("div", { ref: element, tabIndex: -1, style: { fontWeight: 600, outline: "none" } }, asked),
    children,
    h(Problem, null, sender.error),
    h(
      Row,
      null,
      h(kit.Button, { tone, disabled: sender.busy, onClick: confirm }, action),
      h(kit.Button, { tone: "quiet", onClick: cancel }, "Cancel"),
    ),
  );
}

/** Which form is open, if any. Closing it gives the keyboard back to whatever opened it. */
export function useOpenForm() {
  const [name, setName] = React.useState(null);
  const opener = React.useRef(null);
  const open = (next) => (event) => {
    opener.current = event.currentTarget;
    setName(next);
  };
  const close = () => {
    setName(null);
    opener.current?.focus();
  };
  return { name, open, close };
}

export function Pager({ page: { total, offset, limit, rows }, set, of }) {
  if (total <= limit) return null;
  // `aria-disabled`, since a disabled button would drop the keyboard's place on the last page.
  const step = (name, to, possible) =>
    h(
      kit.Button,
      { tone: possible ? "plain" : "quiet", "aria-disabled": !possible, onClick: () => possible && set(to) },
      name,
    );
  return h(
    Row,
    { role: "navigation", "aria-label": `Pages of ${of}` },
    step("Previous", Math.max(offset - limit, 0), offset > 0),
    h(Faint, null, `${number(offset + 1)} to ${number(offset + rows.length)} of ${number(total)}`),
    step("Next", offset + limit, offset + limit < total),
  );
}

export function Tabs({ id, tabs, current, set }) {
  function onKeyDown(event) {
    const at = tabs.findIndex((tab) => tab.key === current);
    const to = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    const index = (to + tabs.length) % tabs.length;
    set(tabs[index].key);
    event.currentTarget.children[index].focus();
  }
  const tab = ({ key, name }) =>
    h(
      "button",
      {
        key,
        id: `${id}-${key}`,
        type: "button",
        role: "tab",
        "aria-selected": key === current,
        "aria-controls": id,
        tabIndex: key === current ? 0 : -1,
        onClick: () => set(key),
        style: {
          padding: "8px 12px",
          border: "none",
          borderBottom: `2px solid ${key === current ? kit.colours.accent : "transparent"}`,
          background: "none",
          color: key === current ? "inherit" : kit.colours.faint,
          cursor: "pointer",
          font: "inherit",
          ...kit.tabStyle,
        },
      },
      name,
    );
  return h(Row, { role: "tablist", "aria-label": "Upheld", onKeyDown, style: { gap: 0 } }, tabs.map(tab));
}
