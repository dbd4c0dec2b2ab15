// One ruling: what it says, what it has done, and the ways to change it.

import { Pager, useOpenForm } from "./controls.js";
import { onBoard, useOffset, useReading, useSender } from "./data.js";
import { React, h, kit } from "./kit.js";
import {
  Age,
  Below,
  Code,
  Column,
  Columns,
  Disclosure,
  Facts,
  Faint,
  FaintText,
  Heading,
  Panel,
  Quote,
  Row,
  Stack,
  Tag,
  Text,
} from "./layout.js";
import { CardLine } from "./origin.js";
import { ClientBadge } from "./privacy.js";
import { EraseForm, RetireForm, RulingForm, ShareForm } from "./ruling-forms.js";
import { Loaded, Problem } from "./states.js";
import { count, localTime, number } from "./words.js";

export function Ruling({ board, ruling }) {
  const [shown, setShown] = React.useState(null);
  const form = useOpenForm();
  const sender = useSender();
  const { id, retirement, erased } = ruling;
  const change = (action, body) => sender.change(onBoard(board, "rulings", id, action), body);
  const button = (name, props) =>
    h(kit.Button, { tone: "quiet", "aria-label": `${name} ${id}`, ...props }, name);
  const toggle = (name) =>
    button(name, { "aria-expanded": shown === name, onClick: () => setShown(shown === name ? null : name) });
  const forms = {
    replace: h(RulingForm, { board, old: ruling, close: form.close }),
    retire: h(RetireForm, { board, ruling, close: form.close }),
    share: h(ShareForm, { board, ruling, close: form.close }),
    erase: h(EraseForm, { board, ruling, close: form.close }),
  };
  return h(
    Panel,
    { "aria-label": id, style: { gap: 4 } },
    h(
      Row,
      null,
      h(Code, { style: { fontWeight: 600 } }, id),
      h(Badges, { ruling }),
      h(
        Row,
        { style: { marginLeft: "auto", gap: 0 } },
        toggle("History"),
        !retirement && button("Replace", { onClick: form.open("replace") }),
        !retirement && button("Retire", { onClick: form.open("retire") }),
        retirement && !erased && button("Restore", { onClick: () => change("restore") }),
        !erased && toggle("More"),
      ),
    ),
    !erased && h(FaintText, null, ruling.question),
    !erased && h(Text, { style: { fontWeight: 600 } }, ruling.ruling),
    h(Record, { ruling }),
    ruling.wording_count > 0 &&
      h(
        Disclosure,
        { summary: count(ruling.wording_count, "learned wording") },
        h(Wordings, { board, id, change }),
      ),
    h(Problem, null, sender.error),
    shown === "History" && h(Below, null, h(History, { board, ruling })),
    shown === "More" && !erased && h(Below, null, h(More, { ruling, change, open: form.open })),
    form.name && h(Below, { key: form.name }, forms[form.name]),
  );
}

const Badges = ({ ruling }) =>
  h(
    React.Fragment,
    null,
    ruling.retirement
      ? h(Tag, null, ruling.erased ? "erased" : "retired")
      : h(Tag, { tone: "good" }, "active"),
    !ruling.retirement && ruling.advice_only && h(Tag, null, "advice only"),
    ruling.all_boards && h(Tag, null, "all boards"),
    h(ClientBadge, { client: ruling.client }),
    ruling.cap_reached &&
      h(
        Tag,
        { tone: "warn", title: "A card used up its vetoes, so its next question went to a person." },
        "veto cap reached",
      ),
  );

const Record = ({ ruling, ruling: { retirement } }) =>
  h(
    Stack,
    { style: { gap: 2 } },
    h(
      Facts,
      null,
      `${count(ruling.cited_count, "completed job")} relied on it`,
      count(ruling.veto_count, "veto", "vetoes"),
      ruling.last_veto && h("span", null, "last veto ", h(Age, { at: ruling.last_veto })),
      ruling.keys.length > 0 && `keys: ${ruling.keys.join(", ")}`,
      !retirement && ruling.expires_at && `expires ${localTime(ruling.expires_at)}`,
      ruling.replaces.length > 0 && `replaces ${ruling.replaces.join(", ")}`,
    ),
    ruling.notes.map((note) => h(Facts, { key: note }, note)),
    retirement &&
      h(
        Facts,
        null,
        h("span", null, "Retired ", h(Age, { at: retirement.created_at })),
        retirement.reason,
        retirement.replaced_by && `see ${retirement.replaced_by}`,
      ),
  );

function More({ ruling, change, open }) {
  const line = (name, onClick, effect) =>
    h(Row, null, h(kit.Button, { tone: "plain", onClick }, name), h(Faint, null, effect));
  const advise = () => change("advice", { advice_only: !ruling.advice_only });
  return h(
    Stack,
    null,
    !ruling.retirement &&
      (ruling.advice_only
        ? line("Let it veto", advise, "It may stop a repeated question again.")
        : line("Make it advice only", advise, "Workers still see it, and it stops no question.")),
    !ruling.retirement &&
      !ruling.all_boards &&
      line("Hold on all boards", open("share"), "Later boards get it too."),
    line("Erase its text", open("erase"), "For a secret that was saved by mistake."),
  );
}

const Wordings = ({ board, id, change }) =>
  h(Loaded, { reading: useReading(onBoard(board, "rulings", id)), what: "the wordings" }, ({ wordings }) =>
    wordings.map(({ number, text, never }) =>
      h(
        Quote,
        { key: text, style: { gap: 0 } },
        h(
          Row,
          null,
          h(Faint, null, never ? "Never stops" : "Also asked as"),
          h(
            kit.Button,
            {
              tone: "quiet",
              "aria-label": `Remove wording ${number}`,
              onClick: () => change("forget", { wording: text }),
            },
            "Remove",
          ),
        ),
        h(Text, null, text),
      ),
    ),
  );

function History({ board, ruling }) {
  const [offset, setOffset] = useOffset();
  const reading = useReading(onBoard(board, "rulings", ruling.id), { offset });
  const column = (title, ...parts) => h(Column, { style: { gap: 4 } }, h(Heading, null, title), ...parts);
  const card = (key, task_id, ...facts) => h(CardLine, { key, board, task_id, facts });
  return h(Loaded, { reading, what: `the history of ${ruling.id}` }, ({ jobs, vetoes, veto_count }) =>
    h(
      Columns,
      null,
      column(
        "Relied on by",
        !jobs.total && h(Faint, null, "No completed card has cited it."),
        jobs.rows.map((id) => card(id, id)),
        h(Pager, { page: jobs, set: setOffset, of: "cards" }),
      ),
      column(
        veto_count > vetoes.length ? `Latest ${vetoes.length} of ${number(veto_count)} vetoes` : "Vetoes",
        !veto_count && h(Faint, null, "It has vetoed no question."),
        vetoes.map((veto, index) => card(veto_count - index, veto.task_id, localTime(veto.at))),
      ),
      column(
        "Origin",
        h(Facts, null, `Saved by ${ruling.author}`, localTime(ruling.created_at)),
        ruling.source_task && card("source", ruling.source_task),
      ),
    ),
  );
}
