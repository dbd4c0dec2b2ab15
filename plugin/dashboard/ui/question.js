// One open question, with the cards that wait on it.

import { AnswerForm } from "./answer-form.js";
import { Tick } from "./controls.js";
import { onBoard, useSender } from "./data.js";
import { h } from "./kit.js";
import {
  Age,
  Column,
  Columns,
  Disclosure,
  Facts,
  Faint,
  FaintText,
  Panel,
  Quote,
  Row,
  Stack,
  Tag,
  Text,
  Words,
  useShown,
} from "./layout.js";
import { CardLine } from "./origin.js";
import { ClientBadge } from "./privacy.js";
import { Related } from "./related.js";
import { Problem } from "./states.js";
import { count, shorten } from "./words.js";

const UNFOLDED_CARDS = 5;

function outcome({ reach, released, notes }) {
  const cards = Object.entries(released).map(([id, status]) => `${id} is ${status}`);
  return [reach, `${cards.join(", ")}.`, ...notes].join("\n");
}

export function Question({ entry, draft, update, done }) {
  const shown = useShown();
  const sender = useSender((error) => update({ error }));
  const [first, ...others] = entry.cards.filter((card) => !draft.skipped.includes(card.task_id));
  async function answer(fields) {
    const cards = [...new Set(others.map((card) => card.task_id))];
    const body = { task_id: first.task_id, rev: first.rev, release_all: cards.length > 0, cards, ...fields };
    const reply = await sender.send(onBoard(entry.board, "answers"), body);
    if (reply) done(outcome(reply));
  }
  const blocked = sender.busy || !first;
  return h(
    Panel,
    { "aria-label": shorten(shown(entry.ask), 100), tabIndex: -1 },
    h(
      Columns,
      null,
      h(
        Column,
        { share: 5 },
        h(
          Row,
          null,
          h(Tag, null, entry.board),
          h(ClientBadge, { client: entry.client }),
          entry.card_count > 1 && h(Tag, { tone: "warn" }, count(entry.card_count, "card")),
          h(Faint, null, "asked ", h(Age, { at: entry.asked_at })),
        ),
        h(Asked, { entry }),
        h(Cards, { entry, draft, update }),
        h(AnswerForm, { entry, draft, update, card: first, answer, blocked }),
        h(Problem, null, draft.error),
      ),
      h(Related, { entry, blocked, use: (id) => answer({ use: id }), take: (text) => update({ text }) }),
    ),
  );
}

/** The ask is never folded, since the buttons below answer it. */
const Asked = ({ entry: { ask, options, question } }) =>
  h(
    Stack,
    { style: { gap: 6 } },
    h(Text, { whole: true, style: { fontSize: "1.1em", fontWeight: 600 } }, ask),
    options.length > 0 &&
      h(
        "ul",
        { "aria-label": "Options on offer", style: { margin: 0, paddingLeft: 12, listStyle: "none" } },
        options.map((option, key) => h("li", { key }, h(Words, null, option))),
      ),
    ask.trim() !== question.trim() && h(Quote, null, h(Faint, null, "In full"), h(FaintText, null, question)),
  );

function Cards({ entry, draft, update }) {
  const { board, cards, card_count } = entry;
  const tick = (card) => ({
    label: `Release ${card.task_id}`,
    value: !draft.skipped.includes(card.task_id),
    set: (ticked) =>
      update({
        skipped: ticked
          ? draft.skipped.filter((id) => id !== card.task_id)
          : [...draft.skipped, card.task_id],
      }),
  });
  const line = (card) =>
    h(Card, {
      key: `${card.task_id} ${card.rev}`,
      board,
      card,
      tick: (cards.length > 1 || draft.skipped.length > 0) && tick(card),
    });
  // A card with anything of its own to say is never folded away.
  const folded = cards.slice(UNFOLDED_CARDS).filter((card) => !card.wording && !card.happened);
  const ids = cards.map((card) => card.task_id);
  return h(
    Stack,
    { style: { gap: 4 } },
    cards.length > 1 &&
      h(Tick, {
        label: `Release all ${cards.length} cards`,
        value: !ids.some((id) => draft.skipped.includes(id)),
        set: (ticked) => update({ skipped: ticked ? [] : ids.slice(1) }),
      }),
    cards.filter((card) => !folded.includes(card)).map(line),
    folded.length > 0 &&
      h(
        Disclosure,
        { summary: `${count(folded.length, "more card")} with the very same words` },
        folded.map(line),
      ),
    card_count > cards.length &&
      h(
        Faint,
        null,
        `${count(card_count - cards.length, "more card")} will be listed once these are released.`,
      ),
  );
}

const Card = ({ board, card, tick }) =>
  h(
    Row,
    { style: { flexWrap: "nowrap", alignItems: "flex-start" } },
    tick && h(Tick, { ...tick, unlabelled: true }),
    h(
      Stack,
      { style: { gap: 2, flex: 1 } },
      h(CardLine, {
        board,
        task_id: card.task_id,
        facts: [card.title, card.status, card.times_asked > 1 && `asked ${card.times_asked} times`],
      }),
      card.happened && h(Problem, { role: "note" }, card.happened),
      card.wording &&
        h(Quote, null, h(Facts, null, "In its own words"), h(Text, { whole: true }, card.wording)),
    ),
  );
