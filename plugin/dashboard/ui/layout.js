// Boxes and text. Styles are inline, because Desktop has no way to load a style sheet.

import { React, h, kit } from "./kit.js";
import { ago, localTime, printable, shorten } from "./words.js";

const FOLD_AT = 500;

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
export const Code = styled("span", () => ({ fontFamily: "ui-monospace, monospace", fontSize: "0.9em" }));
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

/** Stored text, only ever as text. A long one is folded. */
export function Text({ children: text, style }) {
  const [open, setOpen] = React.useState(false);
  const long = text.length > FOLD_AT;
  return h(
    "div",
    { style: { whiteSpace: "pre-wrap", ...style } },
    h("bdi", null, printable(long && !open ? shorten(text, FOLD_AT) : text)),
    long &&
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

export const Age = ({ at }) => h("time", { dateTime: at, title: localTime(at) }, ago(at));

/** Small facts in a row, parted by dots. Those that are false are left out. */
export function Facts({ children }) {
  const facts = [children].flat().filter(Boolean);
  const shown = facts.map((fact) => (typeof fact === "string" ? printable(fact) : fact));
  return h(Faint, null, ...shown.flatMap((fact, index) => (index ? [" · ", fact] : [fact])));
}

export const Section = ({ title, children }) =>
  h(Stack, { role: "region", "aria-label": title }, h(Heading, null, title), children);
