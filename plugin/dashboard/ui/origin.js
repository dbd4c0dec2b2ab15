// The way from something that happened to its card or its session.

import { onBoard, useReading } from "./data.js";
import { h, kit } from "./kit.js";
import { Age, Code, Disclosure, Facts, Faint, Quote, Stack, Text, Words } from "./layout.js";
import { Loaded } from "./states.js";
import { count } from "./words.js";

/** Older lines of a log name neither, and then nothing is drawn. */
export function Origin({ board, task_id, title, profile, session_id }) {
  if (board && task_id) return h(CardLine, { board, task_id, facts: [title, `board ${board}`] });
  if (!session_id) return profile ? h(Facts, null, `profile ${profile}`) : null;
  const name = h(Code, null, session_id);
  const link = {
    target: "_blank",
    rel: "noreferrer",
    style: { display: "inline-flex", alignItems: "center", textDecoration: "underline" },
  };
  return h(
    Facts,
    null,
    kit.sessionAddress
      ? h(
          "a",
          { ...link, href: kit.sessionAddress(session_id, profile) },
          h("span", null, "Open session ", name),
        )
      : h("span", null, "session ", name),
    profile && `profile ${profile}`,
  );
}

/** Hermes's Kanban page has no address for a card, so the card opens here. */
export const CardLine = ({ board, task_id, facts }) =>
  h(
    Disclosure,
    {
      summary: [
        h(Code, { key: "id" }, task_id),
        h(Words, { key: "facts" }, ["", ...facts.filter(Boolean)].join(" · ")),
      ],
    },
    h(Card, { board, task_id }),
  );

const Card = ({ board, task_id }) =>
  h(Loaded, { reading: useReading(onBoard(board, "cards", task_id)), what: "the card" }, (card) =>
    h(
      Quote,
      { role: "group", "aria-label": `Card ${task_id}`, style: { gap: 8 } },
      h(Text, { style: { fontWeight: 600 } }, card.title),
      h(
        Facts,
        null,
        card.status,
        card.assignee && `assigned to ${card.assignee}`,
        count(card.comment_count, "comment"),
      ),
      card.body ? h(Text, null, card.body) : h(Faint, null, "The card has no body."),
      card.comments.map(({ id, author, text, at }) =>
        h(
          Stack,
          { key: id, style: { gap: 0 } },
          h(Facts, null, author, at && h(Age, { at })),
          h(Text, null, text),
        ),
      ),
    ),
  );
