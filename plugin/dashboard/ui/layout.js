// Boxes and text. Styles are inline, because Desktop has no way to load a style sheet.

import { React, Showing, h, kit } from "./kit.js";
import { ago, localTime, opening } from "./words.js";

const FOLD_AT = 500;
const FOLD_LINES = 12;

/** Every stored text goes through this function on its way to the screen. */
export const useShown = () => React.useContext(Showing);

/** A component that is one element with a style. The style is a function, since the kit comes later. */
const styled = (tag, base) => (props) => h(tag, { ...props, style: { ...base(), ...props.style } });

export const hairline = () => `1px solid ${kit.colours.line}`;

export const Stack = styled("div", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 10,
  minWidth: 0,
}));
export const Row = styled("div", () => ({ display: "flex", flexWrap: "wrap", alignItems: "center", gap: 8 }));
export const Spacer = styled("span", () => ({ flex: 1 }));
export const Faint = styled("span", () => ({ color: kit.colours.faint, fontSize: "0.87em" }));
export const Quote = styled("div", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 4,
  minWidth: 0,
  paddingLeft: 10,
  borderLeft: `2px solid ${kit.colours.line}`,
}));
export const Heading = styled("h3", () => ({
  margin: 0,
  color: kit.colours.faint,
  fontSize: "0.8em",
  fontWeight: 600,
  letterSpacing: "0.1em",
  textTransform: "uppercase",
}));
export const Panel = styled("article", () => ({
  display: "flex",
  flexDirection: "column",
  gap: 8,
  minWidth: 0,
  padding: 14,
  border: hairline(),
  borderRadius: kit.colours.radius,
  background: kit.colours.surface,
}));

/** Columns side by side, which stack on a narrow page. Each child is a `Column`. */
export const Columns = styled("div", () => ({ display: "flex", flexWrap: "wrap", gap: 20 }));
export const Column = ({ share = 1, ...props }) =>
  h(Stack, { ...props, style: { flex: `${share} 1 260px`, ...props.style } });

export const MONOSPACE = { fontFamily: "ui-monospace, monospace", fontSize: "0.9em" };

/** A short stored text, within a line. */
export const Words = ({ children: text, style }) => h("bdi", { style }, useShown()(text));

export const Code = ({ children, style }) => h(Words, { style: { ...MONOSPACE, ...style } }, children);

export const Tag = ({ tone = "plain", title, children }) =>
  h(kit.Badge, { tone, title }, useShown()(children));

/** Stored text, only ever as text. A long one is folded, unless it has to be read `whole`. */
export function Text({ children, style, whole = false }) {
  const [open, setOpen] = React.useState(false);
  const text = useShown()(children);
  const folded = whole ? text : opening(text, FOLD_AT, FOLD_LINES);
  return h(
    "div",
    { style: { whiteSpace: "pre-wrap", minWidth: 0, ...style } },
    h("bdi", null, open ? text : folded),
    folded !== text &&
      h(
        Row,
        null,
        h(
          kit.Button,
          { tone: "quiet", "aria-expanded": open, onClick: () => setOpen(!open) },
          open ? "Show less" : "Show all",
        ),
      ),
  );
}

export const FaintText = ({ children }) => h(Text, { style: { color: kit.colours.faint } }, children);

export const Age = ({ at }) => h("time", { dateTime: at, title: localTime(at) }, ago(at));

/** Small facts in a row, parted by dots. Those that are false are left out. */
export function Facts({ children }) {
  const shown = useShown();
  const facts = [children].flat().filter(Boolean);
  const parts = facts.map((fact) => (typeof fact === "string" ? shown(fact) : fact));
  return h(Faint, null, ...parts.flatMap((fact, index) => (index ? [" · ", fact] : [fact])));
}

/** A line that opens. What is inside is mounted only while it is open, so it may read from the backend. */
export function Disclosure({ summary, children }) {
  const [open, setOpen] = React.useState(false);
  return h(
    "details",
    { onToggle: (event) => setOpen(event.currentTarget.open) },
    h("summary", { style: { cursor: "pointer" } }, h(Faint, null, summary)),
    open && h(Stack, { style: { gap: 6, paddingTop: 4 } }, children),
  );
}

/** The lower part of a panel. */
export const Below = styled("div", () => ({ marginTop: 6, paddingTop: 10, borderTop: hairline() }));

export const Section = ({ title, children }) =>
  h(Stack, { role: "region", "aria-label": title }, h(Heading, null, title), children);
