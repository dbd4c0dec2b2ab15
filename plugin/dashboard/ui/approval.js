// A worker's calls that a review rule holds until the person decides.

import { Confirmation, Field, useOpenForm } from "./controls.js";
import { onBoard, useSender } from "./data.js";
import { useKept } from "./kept.js";
import { h, kit } from "./kit.js";
import {
  Age,
  Below,
  Facts,
  Faint,
  MONOSPACE,
  Panel,
  Quote,
  Row,
  Stack,
  Tag,
  Text,
  hairline,
  useShown,
} from "./layout.js";
import { CardLine } from "./origin.js";
import { Problem } from "./states.js";
import { printable } from "./words.js";

export function Approval({ row, done }) {
  const sender = useSender();
  const form = useOpenForm();
  const { board, task_id, calls } = row;
  const [reason, setReason] = useKept(`refusal ${board} ${task_id}`, "");
  // The ids are those of the calls that were drawn, so a call that came since is never approved unseen.
  async function decide(verb, chosen, more) {
    const reply = await sender.send(onBoard(board, "cards", task_id, verb), {
      calls: chosen.map((call) => call.id),
      ...more,
    });
    if (!reply) return;
    setReason("");
    done(reply.message);
  }
  const shown = useShown();
  const partlyHidden = calls.some((call) => shown(call.text) !== printable(call.text));
  const approve = (name, tone, chosen) =>
    h(
      kit.Button,
      { tone, disabled: sender.busy || partlyHidden, onClick: () => decide("approve", chosen) },
      name,
    );
  const several = calls.length > 1;
  return h(
    Panel,
    { "aria-label": `Approval for ${task_id}`, tabIndex: -1 },
    h(
      Row,
      null,
      h(Tag, null, board),
      h(Tag, { tone: "warn" }, "approval"),
      h(Faint, null, "asked ", h(Age, { at: row.asked_at })),
    ),
    h(
      "strong",
      { style: { fontSize: "1.1em" } },
      `May the worker make ${several ? `these ${calls.length} calls` : "this call"}?`,
    ),
    calls.map((call) =>
      h(Call, { key: call.id, call }, several && approve("Approve only this", "quiet", [call])),
    ),
    row.question && h(Quote, null, h(Faint, null, "The worker says"), h(Text, null, row.question)),
    h(CardLine, { board, task_id, facts: [row.title, row.status] }),
    h(
      Row,
      null,
      approve(several ? `Approve all ${calls.length}, once` : "Approve once", "main", calls),
      h(kit.Button, { tone: "plain", onClick: form.open("refuse") }, "Refuse"),
      h(
        Faint,
        null,
        partlyHidden
          ? "Leave privacy mode to read the whole call and approve it."
          : "An approval holds for this card only, and the rule stays.",
      ),
    ),
    !form.name && h(Problem, null, sender.error),
    form.name &&
      h(
        Below,
        null,
        h(
          Confirmation,
          {
            question: `Refuse, and release ${task_id}?`,
            action: "Send the refusal",
            sender,
            confirm: () => decide("refuse", calls, { reason }),
            cancel: form.close,
          },
          h(Field, { label: "Why, or what to do instead", value: reason, set: setReason, autoFocus: true }),
        ),
      ),
  );
}

/** Never folded, since what is hidden could be the part that matters. */
const Call = ({ call, children }) =>
  h(
    Stack,
    { style: { gap: 2 } },
    h(Text, { whole: true, style: { ...MONOSPACE, padding: "8px 10px", border: hairline() } }, call.text),
    h(
      Row,
      null,
      h(
        Facts,
        null,
        call.tool,
        call.folder && `in ${call.folder}`,
        ...call.rules.map(({ id, text }) => `${id}: ${text}`),
        call.text.includes("<key>") && "<key> hides what looked like a secret",
        call.state !== "asked" && `already ${call.state}, but the card was not released`,
      ),
      children,
    ),
  );
