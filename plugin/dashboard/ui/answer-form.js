// Typing an answer, and seeing what it would be saved as before it is sent.

import { Field, Form, Tick } from "./controls.js";
import { onBoard, usePreview } from "./data.js";
import { h, kit } from "./kit.js";
import { Facts, Faint, FaintText, Quote, Row, Stack, Text } from "./layout.js";
import { Problem } from "./states.js";
import { localTime } from "./words.js";

export function AnswerForm({ entry, draft, update, card, answer, blocked }) {
  const field = (name) => ({ value: draft[name], set: (value) => update({ [name]: value, error: null }) });
  const fields = {
    text: draft.text,
    question: draft.question.trim() || null,
    expires: draft.expires.trim() || null,
    general: draft.general,
    standing: draft.standing,
    all_boards: draft.all_boards,
  };
  const typed = Boolean(card && draft.text.trim());
  const preview = usePreview(
    onBoard(entry.board, "previews"),
    typed && { task_id: card.task_id, rev: card.rev, ...fields },
  );
  const { drafts = [], twins = [] } = preview.data ?? {};
  const savesNothing = drafts.length > 0 && !drafts.some((each) => each.saved);
  const ready = typed && !blocked;
  // Pressed before the preview has caught up, the main button still does what its label says.
  const cardOnly = () => ready && answer({ text: draft.text, once: true });
  const save = () => ready && answer({ ...fields, replace: draft.replace && twins.length > 0 });
  const submit = savesNothing && !preview.fresh ? cardOnly : save;
  return h(
    Form,
    { label: "Answer", submit },
    h(Field, { label: "Your answer", rows: 2, ...field("text") }),
    h(Preview, { data: preview.data, error: !draft.error && preview.error, entry }),
    (draft.standing || drafts.some((each) => each.could_stand)) &&
      h(Tick, { label: "Standing: it holds for other cases of this kind too", ...field("standing") }),
    twins.length > 0 &&
      h(Tick, { label: `Retire ${twins.join(", ")}, which answers the same question`, ...field("replace") }),
    h(
      Row,
      null,
      h(
        kit.Button,
        { tone: "main", disabled: !ready, onClick: submit, title: "Ctrl+Enter" },
        savesNothing ? "Answer, save nothing" : "Answer and save",
      ),
      !savesNothing &&
        h(kit.Button, { tone: "plain", disabled: !ready, onClick: cardOnly }, "Answer, save nothing"),
      h(
        kit.Button,
        {
          tone: "quiet",
          "aria-expanded": draft.showOptions,
          onClick: () => update({ showOptions: !draft.showOptions }),
        },
        "Options",
      ),
      !card && h(Faint, null, "Tick at least one card."),
    ),
    draft.showOptions &&
      h(
        Stack,
        null,
        h(Field, {
          label: "Save the question as",
          placeholder: "The worker's own words",
          ...field("question"),
        }),
        h(Field, { label: "Expires", placeholder: "Never; or 30d, or 2027-01-31", ...field("expires") }),
        h(Tick, { label: "Hold on all boards", ...field("all_boards") }),
        entry.client && h(Tick, { label: "Hold for every client, not only this one", ...field("general") }),
      ),
  );
}

const Preview = ({ data, error, entry }) =>
  h(
    Stack,
    {
      role: "status",
      "aria-label": "What will be saved",
      style: { gap: 6, display: data || error ? "flex" : "contents" },
    },
    h(Problem, { role: "note" }, error),
    data?.drafts.map((draft, key) =>
      h(
        Quote,
        { key, style: { gap: 0, borderColor: draft.saved ? kit.colours.accent : kit.colours.line } },
        h(Facts, null, ...reach(draft, data, entry.board)),
        draft.question.trim() !== entry.question.trim() &&
          (draft.saved || data.drafts.length > 1) &&
          h(FaintText, null, draft.question),
        draft.saved && h(Text, { style: { fontWeight: 600 } }, draft.answer),
      ),
    ),
  );

function reach({ saved, limit, needs_wording }, { client, all_boards, expires_at }, board) {
  if (!saved) {
    const remedy = needs_wording ? " To save it, write the question in full under Options." : "";
    return [`Will not be saved, because ${limit}. It holds only for what is released now.${remedy}`];
  }
  return [
    `Will be saved for ${client ? `client ${client}'s cards` : "every card"} on ${all_boards ? "all boards" : `board ${board}`}`,
    expires_at && `until ${localTime(expires_at)}`,
    limit && `workers will see it, but it stops no question by itself: ${limit}`,
  ];
}
