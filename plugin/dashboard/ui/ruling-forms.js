// Adding, replacing and retiring a ruling. Each is confirmed, on the board that it was begun on.

import { Confirmation, Field, Form, Tick } from "./controls.js";
import { useSender, useSession } from "./data.js";
import { React, h, kit } from "./kit.js";
import { Faint, Row, Text } from "./layout.js";
import { usePrivacy } from "./privacy.js";
import { Problem } from "./states.js";
import { count, printable, shorten } from "./words.js";

/** A new ruling, or with `old` its replacement. */
export function RulingForm({ board, old, close }) {
  const { announce } = useSession();
  const sender = useSender();
  const isPrivate = usePrivacy();
  const [typed, setTyped] = React.useState({
    question: old?.question ?? "",
    ruling: old?.ruling ?? "",
    keys: old?.keys.join(", ") ?? "",
    expires: old?.expires_at ?? "",
    client: old?.client ?? "",
  });
  const [twins, setTwins] = React.useState(null); // A list once the draft is up for confirmation.
  const [retireTwins, setRetireTwins] = React.useState(true);
  const field = (name) => ({ value: typed[name], set: (value) => setTyped({ ...typed, [name]: value }) });
  const draft = {
    ...typed,
    expires: typed.expires.trim() || null,
    client: typed.client.trim() || null,
    replaces: old ? [old.id] : [],
  };
  const ready = typed.question.trim() && typed.ruling.trim() && !sender.busy;

  async function review() {
    const reply = ready && (await sender.send(`/boards/${board}/drafts`, draft));
    if (reply) setTwins(reply.twins);
  }
  async function save() {
    const replaces = [...draft.replaces, ...(retireTwins ? twins.map((twin) => twin.id) : [])];
    const reply = await sender.send(`/boards/${board}/rulings`, { ...draft, replaces });
    if (!reply) return;
    close();
    announce(reply.message);
  }

  if (twins) {
    return h(
      Confirmation,
      {
        question: old ? `Replace ${old.id} on board ${board}?` : `Save this ruling on board ${board}?`,
        action: old ? `Replace ${old.id}` : "Save ruling",
        sender,
        confirm: save,
        cancel: () => setTwins(null),
        autoFocus: true,
      },
      h(Text, { style: { color: kit.colours.faint } }, typed.question),
      h(Text, null, typed.ruling),
      twins.map(({ id, ruling }) =>
        h(Faint, { key: id }, `${id} already answers this question: ${printable(shorten(ruling, 200))}`),
      ),
      twins.length > 0 &&
        h(Tick, {
          label: `Retire ${twins.map((twin) => twin.id).join(", ")}. While two answers differ, neither vetoes.`,
          value: retireTwins,
          set: setRetireTwins,
        }),
    );
  }
  return h(
    Form,
    { label: old ? `Replace ${old.id}` : "New ruling", submit: review, cancel: close },
    h(Field, { label: "Question", rows: 2, autoFocus: !old, ...field("question") }),
    h(Field, { label: "Ruling", rows: 2, autoFocus: Boolean(old), ...field("ruling") }),
    h(
      Row,
      null,
      h(Field, { label: "Keys", placeholder: "Optional; parted by commas", ...field("keys") }),
      h(Field, { label: "Expires", placeholder: "Never; or 30d, or 2027-01-31", ...field("expires") }),
      !isPrivate && h(Field, { label: "Client", placeholder: "Every client; or a name", ...field("client") }),
    ),
    h(Problem, null, sender.error),
    h(
      Row,
      null,
      h(kit.Button, { tone: "main", disabled: !ready, onClick: review }, "Review"),
      h(kit.Button, { tone: "quiet", onClick: close }, "Cancel"),
    ),
  );
}

export function RetireForm({ board, ruling: { id, cited_count }, close }) {
  const { announce } = useSession();
  const sender = useSender();
  const [reason, setReason] = React.useState("");
  const [replacement, setReplacement] = React.useState("");
  async function confirm() {
    const body = { reason, replaced_by: replacement.trim() || null };
    const reply = await sender.send(`/boards/${board}/rulings/${id}/retire`, body);
    if (!reply) return;
    close();
    announce(reply.message);
  }
  return h(
    Confirmation,
    {
      question: `Retire ${id} on board ${board}?`,
      action: "Confirm retire",
      tone: "danger",
      sender,
      confirm,
      cancel: close,
    },
    h(
      Faint,
      null,
      `This cannot be undone. ${count(cited_count, "completed job")} relied on it; no job is reopened.`,
    ),
    h(
      Row,
      null,
      h(Field, { label: "Reason", value: reason, set: setReason, autoFocus: true }),
      h(Field, {
        label: "Replaced by",
        placeholder: "Optional, such as P-7",
        value: replacement,
        set: setReplacement,
      }),
    ),
  );
}
