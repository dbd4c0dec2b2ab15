// One board's rulings, with what each has done.

import { Choice, Pager, Search, useOpenForm } from "./controls.js";
import { useOffset, useReading, useSettled } from "./data.js";
import { React, h, kit } from "./kit.js";
import {
  Age,
  Code,
  Column,
  Columns,
  Facts,
  Faint,
  Heading,
  Panel,
  Row,
  Spacer,
  Stack,
  Text,
  hairline,
} from "./layout.js";
import { ClientBadge } from "./privacy.js";
import { RetireForm, RulingForm } from "./ruling-forms.js";
import { Empty, Loaded } from "./states.js";
import { count, localTime, number, printable } from "./words.js";

export function Rulings({ summary }) {
  const [chosen, setChosen] = React.useState(null);
  const board = summary.boards.includes(chosen) ? chosen : summary.board;
  const options = summary.boards.map((name) => [name, `Board: ${name}`]);
  return h(BoardRulings, {
    board,
    chooser: h(Choice, { label: "Board", value: board, set: setChosen, options }),
  });
}

function BoardRulings({ board, chooser }) {
  const [typed, setTyped] = React.useState("");
  const [status, setStatus] = React.useState("active");
  const q = useSettled(typed.trim());
  const [offset, setOffset] = useOffset(`${board} ${status} ${q}`);
  const reading = useReading(`/boards/${board}/rulings`, { q, status, offset });
  const form = useOpenForm();
  const counted = (name) => (reading.data ? ` (${number(reading.data[name])})` : "");
  const options = [
    ["active", `Active${counted("active")}`],
    ["retired", `Retired${counted("retired")}`],
    ["all", "Active and retired"],
  ];
  // Forms are keyed by board, so that one begun on a board can never be confirmed on another.
  return h(
    Stack,
    null,
    h(
      Row,
      null,
      chooser,
      h(Search, { label: "Search rulings", value: typed, set: setTyped }),
      h(Choice, { label: "Show", value: status, set: setStatus, options }),
      h(kit.Button, { tone: "main", onClick: form.open(board) }, "Add a ruling"),
    ),
    form.name === board && h(Panel, { key: board }, h(RulingForm, { board, close: form.close })),
    h(Loaded, { reading, what: `the rulings of board ${board}` }, (list) =>
      h(
        Stack,
        null,
        list.counting && h(Faint, null, "Still counting this board's history; the counts below will rise."),
        list.only_related &&
          list.total > 0 &&
          h(Faint, null, "No ruling holds all those words. These are related:"),
        !list.total && h(NoRulings, { list }),
        list.rows.map((ruling) => h(Ruling, { key: `${board} ${ruling.id}`, board, ruling })),
        h(Pager, { page: list, set: setOffset, of: "rulings" }),
      ),
    ),
  );
}

const NoRulings = ({ list }) =>
  list.active + list.retired
    ? h(Empty, { title: "No ruling matches" }, "Try fewer words, or show both active and retired rulings.")
    : h(
        Empty,
        { title: `No rulings on board ${list.board} yet` },
        "Answer a question in the inbox, or add a ruling here.",
      );

function Ruling({ board, ruling }) {
  const [showHistory, setShowHistory] = React.useState(false);
  const form = useOpenForm();
  const { id, retirement } = ruling;
  const button = (name, props) =>
    h(kit.Button, { tone: "quiet", "aria-label": `${name} ${id}`, ...props }, name);
  const below = (part) => h("div", { style: { paddingTop: 10, borderTop: hairline() } }, part);
  return h(
    Panel,
    { "aria-label": id, style: { gap: 4 } },
    h(
      Row,
      null,
      h(Code, { style: { fontWeight: 600 } }, id),
      h(kit.Badge, { tone: retirement ? "plain" : "good" }, retirement ? "retired" : "active"),
      h(ClientBadge, { client: ruling.client }),
      ruling.cap_reached &&
        h(
          kit.Badge,
          { tone: "warn", title: "A card used up its vetoes, so its next question went to a person." },
          "veto cap reached",
        ),
      h(Spacer),
      button("History", { "aria-expanded": showHistory, onClick: () => setShowHistory(!showHistory) }),
      !retirement && button("Replace", { onClick: form.open("replace") }),
      !retirement && button("Retire", { onClick: form.open("retire") }),
    ),
    h(Text, { style: { color: kit.colours.faint } }, ruling.question),
    h(Text, { style: { fontWeight: 600 } }, ruling.ruling),
    h(
      Facts,
      null,
      `${count(ruling.cited_count, "completed job")} relied on it`,
      count(ruling.veto_count, "veto", "vetoes"),
      ruling.last_veto && h("span", null, "last veto ", h(Age, { at: ruling.last_veto })),
      ruling.keys.length > 0 && `keys: ${ruling.keys.join(", ")}`,
      !retirement && ruling.expires_at && `expires ${localTime(ruling.expires_at)}`,
    ),
    retirement &&
      h(
        Facts,
        null,
        h("span", null, "Retired ", h(Age, { at: retirement.created_at })),
        retirement.reason,
        retirement.replaced_by && `see ${retirement.replaced_by}`,
      ),
    showHistory && below(h(History, { board, ruling })),
    form.name === "replace" && below(h(RulingForm, { board, old: ruling, close: form.close })),
    form.name === "retire" && below(h(RetireForm, { board, ruling, close: form.close })),
  );
}

function History({ board, ruling }) {
  const [offset, setOffset] = useOffset();
  const reading = useReading(`/boards/${board}/rulings/${ruling.id}`, { offset });
  const column = (title, ...parts) => h(Column, { style: { gap: 4 } }, h(Heading, null, title), ...parts);
  return h(Loaded, { reading, what: `the history of ${ruling.id}` }, ({ jobs, vetoes, veto_count, also }) =>
    h(
      Columns,
      null,
      column(
        "Relied on by",
        !jobs.total && h(Faint, null, "No completed card has cited it."),
        h(
          Row,
          null,
          jobs.rows.map((id) => h(Code, { key: id }, printable(id))),
        ),
        h(Pager, { page: jobs, set: setOffset, of: "cards" }),
      ),
      column(
        veto_count > vetoes.length ? `Latest ${vetoes.length} of ${number(veto_count)} vetoes` : "Vetoes",
        !veto_count && h(Faint, null, "It has vetoed no question."),
        vetoes.map((veto, key) =>
          h(Facts, { key }, h(Code, null, printable(veto.task_id)), localTime(veto.at)),
        ),
      ),
      column(
        "Origin",
        h(Facts, null, `Saved by ${ruling.author}`, localTime(ruling.created_at), ruling.source_task),
        also.map((wording, key) => h(Faint, { key }, h(Text, null, `Also asked as: ${wording}`))),
      ),
    ),
  );
}
