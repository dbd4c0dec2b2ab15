// Answers that may fit a question already: related rulings, any other by search, and an earlier card's.

import { Search } from "./controls.js";
import { onBoard, useReading, useSettled } from "./data.js";
import { React, h, kit } from "./kit.js";
import { Column, Disclosure, Facts, Faint, Heading, Quote, Row, Text } from "./layout.js";
import { ClientBadge } from "./privacy.js";
import { Loaded } from "./states.js";

const FOUND = 5;

export function Related({ entry, blocked, use, take }) {
  const offer = (ruling) => h(Offer, { key: ruling.id, ruling, blocked, use });
  return h(
    Column,
    { share: 1, role: "complementary", "aria-label": "Related rulings" },
    h(Heading, null, "Related rulings"),
    entry.related.length ? entry.related.map(offer) : h(Faint, null, "None found."),
    entry.earlier_answer && h(Earlier, { ...entry.earlier_answer, take }),
    h(Disclosure, { summary: "Use another ruling" }, h(Found, { board: entry.board, offer })),
  );
}

const Offer = ({ ruling, blocked, use }) =>
  h(
    Quote,
    null,
    h(Faint, null, h(Text, null, ruling.question)),
    h(Text, null, ruling.ruling),
    h(
      Row,
      null,
      h(
        kit.Button,
        {
          tone: "plain",
          disabled: blocked,
          onClick: () => use(ruling.id),
          title: `Answer with ${ruling.id}, which learns this wording. You can remove that under Rulings.`,
        },
        `Use ${ruling.id}`,
      ),
      h(ClientBadge, { client: ruling.client }),
    ),
  );

// Nothing proves that a person wrote a comment, so it is only put in the field, to be read and sent.
const Earlier = ({ task_id, question, text, authors, take }) =>
  h(
    Quote,
    null,
    h(Facts, null, `Answered on ${task_id} by ${authors.join(", ")}, and not saved`),
    h(Faint, null, h(Text, null, question)),
    h(Text, null, text),
    h(Row, null, h(kit.Button, { tone: "plain", onClick: () => take(text) }, "Copy to my answer")),
  );

function Found({ board, offer }) {
  const [typed, setTyped] = React.useState("");
  const reading = useReading(
    onBoard(board, "rulings"),
    { q: useSettled(typed.trim()), limit: FOUND },
    { poll: false },
  );
  return h(
    React.Fragment,
    null,
    h(Row, null, h(Search, { label: "Search rulings", value: typed, set: setTyped })),
    h(Loaded, { reading, what: "the rulings" }, ({ rows, total }) => {
      const active = rows.filter((ruling) => !ruling.retirement);
      if (!active.length) return h(Faint, null, "No active ruling matches.");
      return [...active.map(offer), total > FOUND && h(Faint, { key: "more" }, "More match. Add a word.")];
    }),
  );
}
