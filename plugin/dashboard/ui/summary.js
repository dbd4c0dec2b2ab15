// What all four jobs did, and how often the veto was right by the person's own verdicts.

import { useReading } from "./data.js";
import { h } from "./kit.js";
import { Facts, Faint, Panel, Stack } from "./layout.js";
import { Loaded } from "./states.js";
import { count, number } from "./words.js";

const percent = (share) => `${Math.round(share * 100)}%`;
const some = (value, words) => value > 0 && `${number(value)} ${words}`;

const Figure = ({ name, value, width = 130, children }) =>
  h(
    Stack,
    { role: "group", "aria-label": name, style: { gap: 0, flex: `1 1 ${width}px` } },
    h(Faint, null, name),
    h("strong", { style: { fontSize: "1.5em" } }, value),
    h(Facts, null, children),
  );

const Precision = ({ name, of: { rate, low, high, confirmed, reviewed, unreviewed } }) =>
  h(
    Figure,
    { name, width: 280, value: reviewed ? percent(rate) : "–" },
    reviewed ? `${number(confirmed)} of ${number(reviewed)} right` : "none reviewed",
    reviewed > 0 && `95% interval ${percent(low)} to ${percent(high)}`,
    some(unreviewed, "unreviewed"),
  );

export const Summary = ({ since }) =>
  h(
    Loaded,
    { reading: useReading("/summary", { since }), what: "the summary" },
    ({ precision, advisory_precision, rulings, corrections, claims, clients }) =>
      h(
        Panel,
        { role: "region", "aria-label": "Summary", style: { flexFlow: "row wrap", gap: "12px 20px" } },
        h(Precision, { name: "Veto precision", of: precision }),
        rulings.advisory > 0 && h(Precision, { name: "Advisory precision", of: advisory_precision }),
        h(
          Figure,
          { name: "Vetoes", value: number(rulings.vetoes) },
          some(rulings.sent_back, "sent back"),
          some(rulings.advisory, "would-be"),
          rulings.judge_failures > 0 && `the judge failed ${count(rulings.judge_failures, "time")}`,
        ),
        h(
          Figure,
          { name: "Calls blocked", value: number(corrections.blocked) },
          some(corrections.held, "held for approval"),
          some(corrections.observed, "only observed"),
          corrections.failed_checks > 0 && count(corrections.failed_checks, "failed check"),
        ),
        h(
          Figure,
          { name: "Claims contradicted", value: number(claims.contradicted) },
          some(claims.unbacked, "unbacked"),
        ),
        clients.clients > 0 &&
          h(
            Figure,
            { name: "Clients", value: number(clients.clients) },
            clients.changed > 0 && `${count(clients.changed, "record")} changed`,
          ),
      ),
  );
