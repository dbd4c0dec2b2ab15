// Rules by rung and verified tasks, beside what has lately been caught.

import { Field, Form, Pager, Tick } from "./controls.js";
import { useOffset, useReading, useSender, useSession } from "./data.js";
import { Catches, Flags } from "./findings.js";
import { React, h, kit } from "./kit.js";
import {
  Age,
  Code,
  Column,
  Columns,
  Disclosure,
  Facts,
  Faint,
  Panel,
  Row,
  Section,
  Stack,
  Tag,
  Text,
} from "./layout.js";
import { ClientBadge, usePrivacy } from "./privacy.js";
import { Empty, Loaded, Problem, Problems } from "./states.js";
import { count, number } from "./words.js";

const RUNGS = {
  guard: ["1 Guards", "block the call"],
  check: ["2 Checks", "report a failure after the call"],
  reminder: ["3 Reminders", "are repeated to the model, and not enforced"],
  review: ["4 Reviews", "ask you first"],
};
const SOURCES = { teach: "taught by you", chat: "noticed in chat", model: "added by the model" };
const TASK_TONES = { passed: "good", failed: "warn", open: "plain" };

export function Corrections() {
  const column = (share, ...parts) => h(Column, { share, style: { gap: 24 } }, ...parts);
  return h(
    Columns,
    null,
    column(
      4,
      h(Section, { title: "Rules" }, h(Teach), h(Rules)),
      h(Section, { title: "Verified tasks" }, h(Tasks)),
    ),
    column(
      1,
      h(Section, { title: "Recent catches" }, h(Catches)),
      h(Section, { title: "Recent claims" }, h(Flags)),
    ),
  );
}

function Teach() {
  const sender = useSender();
  const [text, setText] = React.useState("");
  const [everywhere, setEverywhere] = React.useState(false);
  const ready = text.trim() && !sender.busy;
  async function teach() {
    if (ready && (await sender.change("/rules", { text, all_profiles: everywhere }))) setText("");
  }
  return h(
    Form,
    { label: "Teach a rule", submit: teach },
    h(
      Row,
      { style: { alignItems: "flex-end" } },
      h(Field, {
        label: "Teach a rule",
        placeholder: "never push straight to main",
        value: text,
        set: setText,
      }),
      h(
        Row,
        { style: { minHeight: 35 } },
        h(Tick, { label: "In all profiles", value: everywhere, set: setEverywhere }),
        h(kit.Button, { tone: "main", disabled: !ready, onClick: teach }, "Teach"),
      ),
    ),
    h(Problem, null, sender.error),
  );
}

function Rules() {
  const [offset, setOffset] = useOffset();
  return h(Loaded, { reading: useReading("/rules", { offset }), what: "the rules" }, (book) =>
    h(
      Stack,
      null,
      h(Problems, { messages: book.problems }),
      book.mode === "observe" &&
        h(
          Problem,
          null,
          "Observe mode is on: catches are logged, and nothing is stopped. Type /trust enforce in a chat to end it.",
        ),
      !book.total && h(Empty, { title: "No rules yet" }, "Teach one above, or with /teach in a chat."),
      Object.entries(RUNGS).map(([rung, [name, effect]]) => {
        const rules = book.rows.filter((rule) => rule.rung === rung);
        return (
          rules.length > 0 &&
          h(
            Stack,
            { key: rung, role: "group", "aria-label": name, style: { gap: 6 } },
            h(
              "div",
              null,
              h("strong", null, `Rung ${name} (${number(book.rungs[rung])})`),
              " ",
              h(Faint, null, effect),
            ),
            rules.map((rule) => h(Rule, { key: rule.id, rule })),
          )
        );
      }),
      h(Pager, { page: book, set: setOffset, of: "rules" }),
    ),
  );
}

function Rule({ rule }) {
  const { refresh } = useSession();
  const sender = useSender();
  const isPrivate = usePrivacy();
  const verb = rule.enabled ? "Disable" : "Enable";
  async function toggle() {
    if (await sender.send(`/rules/${encodeURIComponent(rule.id)}`, { enabled: !rule.enabled })) refresh();
  }
  return h(
    Panel,
    { "aria-label": rule.id, style: { gap: 2, padding: "8px 14px" } },
    h(
      Row,
      null,
      h(Code, null, rule.id),
      h(
        Text,
        { style: { flex: "1 1 160px", color: rule.enabled ? "inherit" : kit.colours.faint } },
        rule.text,
      ),
      rule.all_profiles && h(Tag, null, "all profiles"),
      h(ClientBadge, { client: rule.client }),
      !rule.enabled && h(kit.Badge, { tone: "warn" }, "disabled"),
      h(kit.Button, { tone: "quiet", "aria-label": `${verb} ${rule.id}`, onClick: toggle }, verb),
    ),
    h(
      Facts,
      null,
      rule.rung !== "reminder" && count(rule.catches, "catch", "catches"),
      rule.covers && `covers ${rule.covers}`,
      rule.fix && `instead: ${rule.fix}`,
      rule.project && `only in ${isPrivate ? "one project" : rule.project}`,
      SOURCES[rule.source] ?? rule.source,
    ),
    h(Problem, null, sender.error),
  );
}

function Tasks() {
  const [offset, setOffset] = useOffset();
  return h(Loaded, { reading: useReading("/tasks", { offset }), what: "the tasks" }, (tasks) =>
    h(
      Stack,
      { style: { gap: 6 } },
      !tasks.total &&
        h(
          Empty,
          { title: "No verified tasks" },
          "A task counts as done only once its command passes. In a chat, try: /verify tests -- make test",
        ),
      tasks.rows.map((task) => h(Task, { key: task.id, task })),
      h(Pager, { page: tasks, set: setOffset, of: "tasks" }),
    ),
  );
}

function Task({ task }) {
  const isPrivate = usePrivacy();
  return h(
    Panel,
    { "aria-label": task.id, style: { gap: 2, padding: "8px 14px" } },
    h(
      Row,
      null,
      h(Code, null, task.id),
      h(Text, { style: { flex: "1 1 160px" } }, task.name),
      h(Tag, { tone: TASK_TONES[task.status] }, task.status),
    ),
    h(
      Facts,
      null,
      h(Code, null, task.verifier),
      task.folder && !isPrivate && `in ${task.folder}`,
      count(task.attempts, "run"),
      task.last_run && h("span", null, "last ", h(Age, { at: task.last_run })),
      task.last_exit !== null && `exit ${task.last_exit}`,
    ),
    task.last_output &&
      !isPrivate &&
      h(
        Disclosure,
        { summary: "Last output" },
        h(Code, { style: { whiteSpace: "pre-wrap" } }, task.last_output),
      ),
  );
}
