// What was done in the person's name, on every board and in every profile.

import { Choice, Pager, Tick } from "./controls.js";
import { useOffset, useReading } from "./data.js";
import { Catch, Flag } from "./findings.js";
import { useKept } from "./kept.js";
import { h } from "./kit.js";
import { Age, Faint, FaintText, Panel, Row, Stack, Tag } from "./layout.js";
import { Origin } from "./origin.js";
import { Empty, Loaded, Problems } from "./states.js";
import { Summary } from "./summary.js";
import { Veto } from "./veto.js";

const PERIODS = [
  ["24h", "Last 24 hours"],
  ["7d", "Last 7 days"],
  ["30d", "Last 30 days"],
  ["", "All time"],
];
const KINDS = [
  ["", "Everything"],
  ["veto", "Vetoes"],
  ["sent_back", "Sent back"],
  ["advisory", "Would-be vetoes"],
  ["catch", "Guard catches"],
  ["claim", "Flagged claims"],
];
const UNFILTERED = { since: "", kind: "", board: "", unreviewed: false };

export function Activity({ status }) {
  const [kept, setFilter] = useKept("activity", UNFILTERED);
  const boards = status.data?.boards ?? [];
  const filter = { ...kept, board: boards.includes(kept.board) ? kept.board : "" };
  const [offset, setOffset] = useOffset(JSON.stringify(filter));
  const field = (name) => ({ value: filter[name], set: (value) => setFilter({ ...filter, [name]: value }) });
  const boardOptions = [["", "Every board"], ...boards.map((name) => [name, `Board: ${name}`])];
  return h(
    Stack,
    null,
    h(Summary, { since: filter.since }),
    h(
      Row,
      null,
      h(Choice, { label: "Period", options: PERIODS, ...field("since") }),
      h(Choice, { label: "Kind", options: KINDS, ...field("kind") }),
      boards.length > 1 && h(Choice, { label: "Board", options: boardOptions, ...field("board") }),
      h(Tick, { label: "Only unreviewed vetoes", ...field("unreviewed") }),
    ),
    h(Loaded, { reading: useReading("/activity", { ...filter, offset }), what: "the activity" }, (list) =>
      h(
        Stack,
        null,
        h(Problems, { messages: list.problems }),
        !list.total &&
          (Object.values(filter).some(Boolean)
            ? h(Empty, { title: "Nothing matches" }, "Try a longer period, or clear a filter.")
            : h(
                Empty,
                { title: "Nothing yet" },
                "Each veto, guard catch and flagged claim appears here, for you to check.",
              )),
        list.rows.map((row, index) =>
          row.ruling_id
            ? h(Veto, { key: `${row.board} ${row.id}`, row })
            : h(Finding, { key: `${row.id} ${list.total - list.offset - index}`, row }),
        ),
        h(Pager, { page: list, set: setOffset, of: "activity" }),
      ),
    ),
  );
}

function Finding({ row }) {
  const isCatch = row.kind === "catch";
  const name = isCatch ? "guard catch" : "flagged claim";
  return h(
    Panel,
    { "aria-label": name, style: { gap: 6 } },
    h(Row, null, h(Tag, null, name), h(Faint, null, h(Age, { at: row.at }))),
    h(isCatch ? Catch : Flag, { ...row, at: null }),
    row.rule_text && h(FaintText, null, `${row.rule}: ${row.rule_text}`),
    h(Origin, row),
  );
}
