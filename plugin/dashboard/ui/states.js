// Empty, loading and failed: each says what to do next.

import { useSession } from "./data.js";
import { h, kit } from "./kit.js";
import { Faint, Panel, Row, Stack, Words } from "./layout.js";

/** With the role `note`, a lasting state, which a screen reader need not interrupt for. */
export function Problem({ children: message, role = "alert" }) {
  if (!message) return null;
  const style = {
    padding: "4px 10px",
    borderLeft: `3px solid ${kit.colours.danger}`,
    whiteSpace: "pre-wrap",
  };
  return h("div", { role, style }, h(Words, null, message));
}

export const Problems = ({ messages }) => messages.map((message) => h(Problem, { key: message }, message));

export const Empty = ({ title, children }) =>
  h(
    Panel,
    { style: { padding: 28, alignItems: "center", textAlign: "center", borderStyle: "dashed" } },
    h("strong", null, title),
    h(Faint, { style: { maxWidth: 560 } }, children),
  );

/** Draws a reading with `children(data)`. Data stays through a failed poll, so that no typing is lost. */
export function Loaded({ reading: { data, error, slow }, what, children }) {
  const { refresh } = useSession();
  const outdated = data ? " What is shown may be out of date." : "";
  return h(
    Stack,
    { "aria-busy": !data && !error },
    error &&
      h(
        Row,
        null,
        h(Problem, null, `Could not read ${what}: ${error}${outdated && `\n${outdated.trim()}`}`),
        h(kit.Button, { tone: "plain", onClick: refresh }, "Try again"),
      ),
    slow && h(Problem, null, `Hermes is slow to answer. Check that it is running, or wait.${outdated}`),
    data ? children(data) : !error && h(Faint, { role: "status" }, h(Words, null, `Reading ${what}…`)),
  );
}
