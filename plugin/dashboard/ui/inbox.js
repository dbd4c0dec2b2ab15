// The open questions of every board, and the three ways to answer one.

import { Field, Form, Pager, Tick } from "./controls.js";
import { useOffset, useReading, useSender, useSession } from "./data.js";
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
} from "./layout.js";
import { ClientBadge } from "./privacy.js";
import { Empty, Loaded, Problem, Problems } from "./states.js";
import { count, shorten } from "./words.js";

const unsent = new Map();
const keyOf = (entry) => `${entry.board} ${entry.cards[0].task_id} ${entry.rev}`;

export function Inbox() {
  const [offset, setOffset] = useOffset();
  return h(Loaded, { reading: useReading("/inbox", { offset }), what: "the inbox" }, (inbox) =>
    h(
      Stack,
      null,
      h(Problems, { messages: inbox.problems }),
      !inbox.total &&
        h(
          Empty,
          { title: "No open questions" },
          "When a Kanban worker blocks its card with a question, it appears here. Answer it once, and later workers get the answer without asking.",
        ),
      inbox.rows.map((entry) => h(Question, { key: keyOf(entry), entry })),
      h(Pager, { page: inbox, set: setOffset, of: "questions" }),
      inbox.other_blocks > 0 &&
        h(
          Faint,
          null,
          `Not listed: ${count(inbox.other_blocks, "card")} blocked for a review or another cause. See Kanban.`,
        ),
    ),
  );
}

function outcome({ ruling, board, released, notes }) {
  const cards = Object.entries(released).map(([id, status]) => `${id} is ${status}`);
  const kept = ruling
    ? `Answered with ${ruling}, which holds on board ${board}`
    : "Answered once, with no ruling saved";
  return [`${kept}: ${cards.join(", ")}.`, ...notes].join("\n");
}

function Question({ entry }) {
  const { announce } = useSession();
  const sender = useSender();
  const [releaseAll, setReleaseAll] = React.useState(true);
  const [first] = entry.cards;
  async function answer(fields) {
    const card = { task_id: first.task_id, rev: entry.rev };
    const all = releaseAll && entry.card_count > 1;
    const reply = await sender.send(`/boards/${entry.board}/answers`, {
      ...card,
      release_all: all,
      ...fields,
    });
    if (!reply) return;
    unsent.delete(keyOf(entry));
    announce(outcome(reply));
  }
  return h(
    Panel,
    { "aria-label": shorten(entry.question, 100) },
    h(
      Columns,
      null,
      h(
        Column,
        { share: 5 },
        h(
          Row,
          null,
          h(kit.Badge, { tone: "plain" }, entry.board),
          h(ClientBadge, { client: entry.client }),
          entry.card_count > 1 && h(kit.Badge, { tone: "warn" }, count(entry.card_count, "card")),
          h(Faint, null, "asked ", h(Age, { at: entry.asked_at })),
        ),
        h(Text, { style: { fontSize: "1.1em", fontWeight: 600 } }, entry.question),
        h(Cards, { entry }),
        h(
          AnswerForm,
          { entry, answer, busy: sender.busy },
          entry.card_count > 1 &&
            h(Tick, {
              label: `Release all ${entry.card_count} cards`,
              value: releaseAll,
              set: setReleaseAll,
            }),
        ),
        h(Problem, null, sender.error),
      ),
      h(Related, { rulings: entry.related, busy: sender.busy, use: (id) => answer({ use: id }) }),
    ),
  );
}

const Cards = ({ entry: { cards, card_count } }) =>
  h(
    Stack,
    { style: { gap: 0 } },
    cards.map((card) =>
      h(
        Facts,
        { key: `${card.task_id} ${card.asked_at}` },
        h(Code, null, card.task_id),
        card.title,
        card.status,
        card.wording && `asks: ${card.wording}`,
        card.times_asked > 1 && `asked ${card.times_asked} times`,
        card.vetoed_by && `its worker stopped after a veto under ${card.vetoed_by}`,
      ),
    ),
    card_count > cards.length && h(Faint, null, `and ${count(card_count - cards.length, "more card")}`),
  );

function AnswerForm({ entry, answer, busy, children }) {
  // People look something up in another view halfway through an answer.
  const [text, showText] = React.useState(unsent.get(keyOf(entry)) ?? "");
  function setText(typed) {
    unsent.set(keyOf(entry), typed);
    showText(typed);
  }
  const [showOptions, setShowOptions] = React.useState(false);
  const [options, setOptions] = React.useState({ question: "", expires: "", replace: true, general: false });
  const option = (name) => ({
    value: options[name],
    set: (value) => setOptions({ ...options, [name]: value }),
  });
  const ready = text.trim() && !busy;
  const canReplace = entry.twins.length > 0 && !options.general;
  const save = () =>
    ready &&
    answer({
      text,
      question: options.question.trim() || null,
      expires: options.expires.trim() || null,
      replace: canReplace && options.replace,
      general: options.general,
    });
  return h(
    Form,
    { label: "Answer", submit: save },
    h(Field, { label: "Your answer", value: text, set: setText, rows: 2 }),
    canReplace &&
      text.trim() &&
      h(Tick, {
        label: `Retire ${entry.twins.join(", ")}, which answers the same question`,
        ...option("replace"),
      }),
    h(
      Row,
      null,
      h(
        kit.Button,
        { tone: "main", disabled: !ready, onClick: save, title: "Save as a ruling (Ctrl+Enter)" },
        "Answer",
      ),
      h(
        kit.Button,
        {
          tone: "plain",
          disabled: !ready,
          onClick: () => answer({ text, once: true }),
          title: "Save no ruling",
        },
        "Answer once",
      ),
      h(
        kit.Button,
        { tone: "quiet", "aria-expanded": showOptions, onClick: () => setShowOptions(!showOptions) },
        "Options",
      ),
      h(Spacer),
      children,
    ),
    showOptions &&
      h(
        Stack,
        null,
        h(Field, {
          label: "Save the question as",
          placeholder: "The worker's own words",
          ...option("question"),
        }),
        h(Field, { label: "Expires", placeholder: "Never; or 30d, or 2027-01-31", ...option("expires") }),
        entry.client && h(Tick, { label: "Hold for every client, not only this one", ...option("general") }),
      ),
  );
}

const Related = ({ rulings, busy, use }) =>
  h(
    Column,
    { share: 1, role: "complementary", "aria-label": "Related rulings" },
    h(Heading, null, "Related rulings"),
    !rulings.length && h(Faint, null, "None. Your answer will be the first on this."),
    rulings.map((ruling) =>
      h(
        Stack,
        { key: ruling.id, style: { gap: 4, paddingLeft: 10, borderLeft: `2px solid ${kit.colours.line}` } },
        h(Faint, null, h(Text, null, ruling.question)),
        h(Text, null, ruling.ruling),
        h(
          Row,
          null,
          h(
            kit.Button,
            {
              tone: "plain",
              disabled: busy,
              onClick: () => use(ruling.id),
              title: `Answer with ${ruling.id}, which from now on settles this question too`,
            },
            `Use ${ruling.id}`,
          ),
          h(ClientBadge, { client: ruling.client }),
        ),
      ),
    ),
  );
