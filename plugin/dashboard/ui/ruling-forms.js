// Adding, replacing and retiring a ruling. Each is confirmed, on the board that it was begun on.

import { Confirmation, Field, Form, Tick } from "./controls.js";
import { onBoard, useSender } from "./data.js";
import { React, h, kit } from "./kit.js";
import { Facts, Faint, FaintText, Row, Text } from "./layout.js";
import { usePrivacy } from "./privacy.js";
import { Problem } from "./states.js";
import { count, localTime, shorten } from "./words.js";

const where = (board, ruling) => (ruling.all_boards ? "on all boards" : `on board ${board}`);

/** A new ruling, or with `old` its replacement. */
export function RulingForm({ board, old, close }) {
  const sender = useSender();
  const isPrivate = usePrivacy();
  const oldExpiry = old?.expires_at ? localTime(old.expires_at) : "";
  const [typed, setTyped] = React.useState({
    question: old?.question ?? "",
    ruling: old?.ruling ?? "",
    keys: old?.keys.join(", ") ?? "",
    expires: oldExpiry,
    client: old?.client ?? "",
    all_boards: old?.all_boards ?? false,
  });
  const [reviewed, setReviewed] = React.useState(null);
  const field = (name) => ({ value: typed[name], set: (value) => setTyped({ ...typed, [name]: value }) });
  const draft = {
    ...typed,
    expires: (typed.expires === oldExpiry ? old?.expires_at : typed.expires.trim()) || null,
    client: typed.client.trim() || null,
    replaces: old ? [old.id] : [],
  };
  const ready = typed.question.trim() && typed.ruling.trim() && !sender.busy;

  const review = async () => ready && setReviewed(await sender.send(onBoard(board, "drafts"), draft));
  if (reviewed) return h(ConfirmRuling, { board, draft, reviewed, close, back: () => setReviewed(null) });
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
    !old?.all_boards && h(Tick, { label: "Hold on all boards", ...field("all_boards") }),
    h(Problem, null, sender.error),
    h(
      Row,
      null,
      h(kit.Button, { tone: "main", disabled: !ready, onClick: review }, "Review"),
      h(kit.Button, { tone: "quiet", onClick: close }, "Cancel"),
    ),
  );
}

function ConfirmRuling({ board, draft, reviewed, close, back }) {
  const sender = useSender();
  const [retireTwins, setRetireTwins] = React.useState(false);
  const { twins, expires_at, client, notes } = reviewed;
  const [old] = draft.replaces;
  const twinIds = twins.map((twin) => twin.id);
  async function confirm() {
    const replaces = [...draft.replaces, ...(retireTwins ? twinIds : [])];
    if (await sender.change(onBoard(board, "rulings"), { ...draft, replaces })) close();
  }
  return h(
    Confirmation,
    {
      question: old ? `Replace ${old} ${where(board, draft)}?` : `Save this ruling ${where(board, draft)}?`,
      action: old ? `Replace ${old}` : "Save ruling",
      sender,
      confirm,
      cancel: back,
      autoFocus: true,
    },
    h(FaintText, null, draft.question),
    h(Text, null, draft.ruling),
    h(
      Facts,
      null,
      expires_at ? `Expires ${localTime(expires_at)}` : "Never expires",
      draft.keys.trim() ? `keys: ${draft.keys}` : "no keys",
      client && `only for client ${client}`,
    ),
    notes.map((note) => h(Problem, { key: note, role: "note" }, note)),
    twins.map(({ id, ruling }) =>
      h(Facts, { key: id }, `${id} already answers this question: ${shorten(ruling, 200)}`),
    ),
    twins.length > 0 &&
      h(Tick, { label: `Retire ${twinIds.join(", ")}`, value: retireTwins, set: setRetireTwins }),
  );
}

export function RetireForm({ board, ruling, ruling: { id, cited_count }, close }) {
  const sender = useSender();
  const [reason, setReason] = React.useState("");
  const [replacement, setReplacement] = React.useState("");
  async function confirm() {
    const body = { reason, replaced_by: replacement.trim() || null };
    if (await sender.change(onBoard(board, "rulings", id, "retire"), body)) close();
  }
  return h(
    Confirmation,
    {
      question: `Retire ${id} ${where(board, ruling)}?`,
      action: "Confirm retire",
      tone: "danger",
      sender,
      confirm,
      cancel: close,
    },
    h(
      Faint,
      null,
      `${count(cited_count, "completed job")} relied on it; no job is reopened. You can restore it later.`,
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

export function EraseForm({ board, ruling, ruling: { id }, close }) {
  const sender = useSender();
  const confirm = async () => (await sender.change(onBoard(board, "rulings", id, "erase"))) && close();
  return h(
    Confirmation,
    {
      question: `Erase the text of ${id} ${where(board, ruling)}?`,
      action: "Erase for good",
      tone: "danger",
      sender,
      confirm,
      cancel: close,
      autoFocus: true,
    },
    h(
      Faint,
      null,
      "This cannot be undone. Its question, answer and wordings go from Upheld's files, and it is retired.",
    ),
  );
}

export function ShareForm({ board, ruling: { id, client }, close }) {
  const sender = useSender();
  const confirm = async () => (await sender.change(onBoard(board, "rulings", id, "share"))) && close();
  return h(
    Confirmation,
    {
      question: `Make ${id} hold on all boards${client ? `, for client ${client}` : ""}?`,
      action: `Share ${id}`,
      sender,
      confirm,
      cancel: close,
      autoFocus: true,
    },
    h(Faint, null, "It gets a new id. A board's own ruling on the same question outranks it."),
  );
}
