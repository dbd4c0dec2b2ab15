// What rules have lately caught, and which claims the tool calls did not back.

import { useReading } from "./data.js";
import { h, kit } from "./kit.js";
import { Age, Code, Facts, Faint, Row, Stack } from "./layout.js";
import { Loaded } from "./states.js";
import { number, printable } from "./words.js";

const CATCHES = {
  block: "blocked",
  observe: "would have blocked",
  review: "asked about",
  review_unattended: "refused a worker's",
  check_failed: "failed",
};
const LABELS = {
  failed: "the run failed",
  "wrong-count": "the count was wrong",
  "not-run": "nothing ran",
  unfinished: "the run had not finished",
  "no-tests": "the run held no tests",
  stale: "files changed after the run",
  subset: "only a part ran",
  unrelated: "what ran was unrelated",
};

const item = (key, ...parts) =>
  h(
    Stack,
    { key, style: { gap: 2, paddingLeft: 10, borderLeft: `2px solid ${kit.colours.line}` } },
    ...parts,
  );

export const Catches = () =>
  h(Loaded, { reading: useReading("/catches"), what: "the catches" }, ({ rows }) =>
    rows.length
      ? rows.map(({ ts, type, rule, tool, evidence }, key) =>
          item(
            key,
            h(Code, null, printable(evidence)),
            h(Facts, null, `${rule} ${CATCHES[type] ?? type} ${tool}`, h(Age, { at: ts })),
          ),
        )
      : h(Faint, null, "None yet. To see what a rule would catch, type /trust test in a chat."),
  );

export const Flags = () =>
  h(Loaded, { reading: useReading("/flags"), what: "the claims" }, ({ rows, totals, mode }) =>
    h(
      Stack,
      null,
      h(
        Facts,
        null,
        `${number(totals.high)} contradicted`,
        `${number(totals.medium)} unbacked`,
        `mode: ${mode}`,
      ),
      rows.map(({ at, kind, severity, label, surface }, key) =>
        item(
          key,
          h(
            Row,
            null,
            h(
              kit.Badge,
              { tone: severity === "high" ? "warn" : "plain" },
              severity === "high" ? "contradicted" : "unbacked",
            ),
            printable(`${kind}: ${LABELS[label] ?? label}`),
          ),
          h(Facts, null, `in a ${surface}`, h(Age, { at })),
        ),
      ),
      h(
        Faint,
        null,
        rows.length
          ? "Across all profiles. The log keeps no text: the reply or the card has the claim itself."
          : "Nothing to do. A claim that the agent's own tool calls do not back will appear here.",
      ),
    ),
  );
