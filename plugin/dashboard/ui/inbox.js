// What waits for the person on every board: calls to approve, and questions to answer.

import { Approval } from "./approval.js";
import { Pager } from "./controls.js";
import { useOffset, useReading, useSession } from "./data.js";
import { useDrafts } from "./drafts.js";
import { React, h, kit } from "./kit.js";
import { Faint, FaintText, Panel, Row, Stack, Text } from "./layout.js";
import { Question } from "./question.js";
import { Empty, Loaded, Problem, Problems } from "./states.js";
import { count } from "./words.js";

export function Inbox() {
  const [offset, setOffset] = useOffset();
  return h(Loaded, { reading: useReading("/inbox", { offset }), what: "the inbox" }, (inbox) =>
    h(Entries, { inbox, setOffset }),
  );
}

function Entries({ inbox, setOffset }) {
  const { announce } = useSession();
  const { pairs, stranded, discard } = useDrafts(inbox.rows);
  const list = React.useRef(null);
  const answeredAt = React.useRef(null);
  // The next reading lacks the answered entry, so the one after it has taken its place.
  React.useEffect(() => {
    const entries = [...list.current.children];
    if (answeredAt.current !== null) (entries[answeredAt.current] ?? entries.at(-1))?.focus();
    answeredAt.current = null;
  }, [inbox]);
  const { approvals, approval_count } = inbox;
  const done = (index, draft) => (message) => {
    answeredAt.current = index;
    if (draft) discard(draft.id);
    announce(message, { focus: inbox.total + approval_count === 1 });
  };
  return h(
    Stack,
    null,
    h(Problems, { messages: inbox.problems }),
    stranded.map((draft) =>
      h(Stranded, {
        key: draft.id,
        draft,
        paged: inbox.total > inbox.limit,
        discard: () => discard(draft.id),
      }),
    ),
    !inbox.total &&
      !approval_count &&
      h(
        Empty,
        { title: "No open questions" },
        "When a Kanban worker blocks its card with a question, it appears here. Save your answer as a ruling, and later workers get it without asking.",
      ),
    h(
      Stack,
      { ref: list },
      approvals.map((row, index) =>
        h(Approval, { key: `${row.board} ${row.task_id}`, row, done: done(index) }),
      ),
      pairs.map((pair, index) =>
        h(Question, { key: pair.draft.id, ...pair, done: done(approvals.length + index, pair.draft) }),
      ),
    ),
    approval_count > approvals.length &&
      h(
        Faint,
        null,
        `${count(approval_count, "approval")} in all. The oldest are at the top of the first page.`,
      ),
    h(Pager, { page: inbox, set: setOffset, of: "questions" }),
    inbox.proposals > 0 &&
      h(
        Faint,
        null,
        `${count(inbox.proposals, "earlier answer")} could be saved for later workers. To choose, run: hermes precedent harvest`,
      ),
    inbox.other_blocks > 0 &&
      h(
        Faint,
        null,
        `Not listed: ${count(inbox.other_blocks, "card")} blocked for a review or another cause. See Kanban.`,
      ),
  );
}

const Stranded = ({ draft, paged, discard }) =>
  h(
    Panel,
    { "aria-label": "Unsent answer", style: { borderStyle: "dashed" } },
    h("strong", null, `Unsent: this question is ${paged ? "on another page, or is " : ""}no longer waiting`),
    h(FaintText, null, draft.asked),
    h(Text, { whole: true }, draft.text),
    h(Problem, null, draft.error),
    h(Row, null, h(kit.Button, { tone: "plain", onClick: discard }, "Discard")),
  );
