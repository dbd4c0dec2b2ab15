// What rules have lately caught, and which claims the tool calls did not back.

import { useReading } from "./data.js";
import { h } from "./kit.js";
import { Age, Code, Facts, Faint, Quote, Row, Stack, Tag, Words } from "./layout.js";
import { Origin } from "./origin.js";
import { Loaded } from "./states.js";
import { number } from "./words.js";

const CATCHES = {
  block: "blocked",
  observe: "would have blocked",
  review: "asked about",
  review_unattended: "held",
  check_failed: "found fault with",
};
const LABELS = {
  failed: "the run failed",
  refused: "the call was refused",
  "wrong-count": "the count was wrong",
  "not-run": "nothing ran",
  unfinished: "the run had not finished",
  "no-tests": "the run held no tests",
  stale: "files changed after the run",
  subset: "only a part ran",
  unrelated: "what ran was unrelated",
};

export const Catch = ({ action, rule, tool, evidence, at }) =>
  h(
    Stack,
    { style: { gap: 2 } },
    h(Code, null, evidence),
    h(Facts, null, `${rule} ${CATCHES[action] ?? action} a ${tool} call`, at && h(Age, { at })),
  );

export const Flag = ({ claim, severity, label, surface, at }) =>
  h(
    Stack,
    { style: { gap: 2 } },
    h(
      Row,
      null,
      severity === "high" ? h(Tag, { tone: "warn" }, "contradicted") : h(Tag, null, "unbacked"),
      h(Words, null, `${claim}: ${LABELS[label] ?? label}`),
    ),
    h(Facts, null, `in a ${surface}`, at && h(Age, { at })),
  );

export const Catches = () =>
  h(Loaded, { reading: useReading("/catches"), what: "the catches" }, ({ rows }) =>
    rows.length
      ? rows.map((row, index) =>
          h(
            Quote,
            { key: `${row.ts} ${rows.length - index}` },
            h(Catch, { ...row, action: row.type, at: row.ts }),
            h(Origin, row),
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
      rows.map((row, index) =>
        h(
          Quote,
          { key: `${row.at} ${rows.length - index}` },
          h(Flag, { ...row, claim: row.kind }),
          h(Origin, row),
        ),
      ),
      h(
        Faint,
        null,
        rows.length
          ? "Across all profiles. The log keeps no text: the session or the card has the claim itself."
          : "Nothing to do. A claim that the agent's own tool calls do not back will appear here.",
      ),
    ),
  );
