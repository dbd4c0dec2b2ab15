// One board's rulings, searched and paged.

import { Choice, Pager, Search, useOpenForm } from "./controls.js";
import { onBoard, useOffset, useReading, useSettled } from "./data.js";
import { useKept } from "./kept.js";
import { React, h, kit } from "./kit.js";
import { Faint, Panel, Row, Stack, Words } from "./layout.js";
import { Moving } from "./moving.js";
import { Ruling } from "./ruling.js";
import { RulingForm } from "./ruling-forms.js";
import { Empty, Loaded } from "./states.js";
import { number } from "./words.js";

export function Rulings({ summary }) {
  const [chosen, setChosen] = useKept("board", null);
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
  const reading = useReading(onBoard(board, "rulings"), { q, status, offset });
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
    h(Moving),
  );
}

const NoRulings = ({ list }) =>
  list.active + list.retired
    ? h(Empty, { title: "No ruling matches" }, "Try fewer words, or show both active and retired rulings.")
    : h(
        Empty,
        { title: h(Words, null, `No rulings on board ${list.board} yet`) },
        "Answer a question in the inbox, or add a ruling here.",
      );
