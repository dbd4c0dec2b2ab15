// One question that a ruling stopped, or would have, and the person's verdict on that.

import { Confirmation, Field, Tick, useOpenForm } from "./controls.js";
import { onBoard, useSender } from "./data.js";
import { useKept } from "./kept.js";
import { React, h, kit } from "./kit.js";
import {
  Age,
  Below,
  Column,
  Columns,
  Facts,
  Faint,
  FaintText,
  Heading,
  Panel,
  Row,
  Tag,
  Text,
} from "./layout.js";
import { CardLine } from "./origin.js";
import { Problem } from "./states.js";

const KINDS = { veto: "veto", sent_back: "sent back", advisory: "would-be veto" };
const VERDICTS = { confirmed: "good", overturned: "warn" };

function decidedBy({ stage, judge_failure }) {
  if (stage === "judge") return "decided by the judge";
  return `decided by its words${judge_failure ? `, since the judge failed (${judge_failure})` : ""}`;
}

const verdictRoute = (row, verdict) => onBoard(row.board, "cards", row.task_id, verdict);

export function Veto({ row }) {
  const sender = useSender();
  const form = useOpenForm();
  const { board, task_id, verdict } = row;
  const button = (name, tone, onClick) => h(kit.Button, { tone, disabled: sender.busy, onClick }, name);
  const give = (route, more) => sender.change(verdictRoute(row, route), { veto: row.id, ...more });
  const side = (title, ...parts) => h(Column, { style: { gap: 2 } }, h(Heading, null, title), ...parts);
  return h(
    Panel,
    { "aria-label": `${KINDS[row.kind]} on ${task_id}`, style: { gap: 6 } },
    h(
      Row,
      null,
      h(Tag, null, KINDS[row.kind]),
      verdict && h(Tag, { tone: VERDICTS[verdict] }, verdict),
      h(Facts, null, h(Age, { at: row.at }), `board ${board}`, decidedBy(row)),
    ),
    h(
      Columns,
      { style: { rowGap: 8 } },
      side("The worker asked", h(Text, null, row.question)),
      side(
        `Ruling ${row.ruling_id}`,
        h(FaintText, null, row.ruling_question),
        h(Text, { style: { fontWeight: 600 } }, row.ruling),
      ),
    ),
    h(FaintText, null, row.then_line),
    row.answer && h(Text, null, `Your answer: ${row.answer}`),
    h(CardLine, { board, task_id, facts: [row.title, row.status] }),
    row.follow_up && h(CardLine, { board, task_id: row.follow_up, facts: ["the follow-up card"] }),
    h(
      Row,
      null,
      verdict !== "confirmed" &&
        button(verdict ? "Confirm after all" : "Confirm", verdict ? "quiet" : "plain", () => give("confirm")),
      button(
        verdict === "overturned" ? "Send an answer" : "Overturn",
        verdict ? "quiet" : "plain",
        form.open("overturn"),
      ),
      verdict === "overturned" &&
        row.offers_follow_up &&
        button("Create a follow-up card", "plain", () => give("overturn", { follow_up: true })),
    ),
    h(Problem, null, sender.error),
    form.name && h(Below, null, h(OverturnForm, { row, close: form.close })),
  );
}

function OverturnForm({ row, close }) {
  const sender = useSender();
  const [text, setText] = useKept(`overturn ${row.board} ${row.id}`, "");
  const [followUp, setFollowUp] = React.useState(false);
  async function confirm() {
    const body = { veto: row.id, text: text.trim() || null, follow_up: followUp };
    if (!(await sender.change(verdictRoute(row, "overturn"), body))) return;
    setText("");
    close();
  }
  return h(
    Confirmation,
    {
      question: `Overturn ${row.ruling_id} on ${row.task_id}?`,
      action: `Overturn ${row.ruling_id}`,
      sender,
      confirm,
      cancel: close,
    },
    h(
      Faint,
      null,
      `${row.ruling_id} will never stop this wording again. Your answer goes to this card alone, and is not saved as a ruling.`,
    ),
    h(Field, {
      label: "The right answer, if you have it",
      rows: 2,
      autoFocus: true,
      value: text,
      set: setText,
    }),
    row.offers_follow_up &&
      h(Tick, {
        label: "The card has finished: create a linked follow-up card to put it right",
        value: followUp,
        set: setFollowUp,
      }),
  );
}
