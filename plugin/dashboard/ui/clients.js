// The client notebook, read only. In privacy mode, only initials and states are drawn.

import { ClientRecord } from "./client-record.js";
import { Pager, Search } from "./controls.js";
import { useOffset, useReading, useSettled } from "./data.js";
import { React, h, kit } from "./kit.js";
import { Code, Column, Columns, Facts, Faint, Panel, Row, Stack, hairline } from "./layout.js";
import { useDiscreetReading, useNaming, usePrivacy } from "./privacy.js";
import { Prompts, libraryPrompts } from "./prompts.js";
import { Empty, Loaded, Problem } from "./states.js";
import { count } from "./words.js";

export function Clients() {
  const isPrivate = usePrivacy();
  const [typed, setTyped] = React.useState("");
  const settled = useSettled(typed.trim());
  const q = isPrivate ? "" : settled;
  const [offset, setOffset] = useOffset(q);
  const reading = useDiscreetReading("/overview", { q, offset });
  return h(
    Stack,
    null,
    !isPrivate && h(Row, null, h(Search, { label: "Search by name or alias", value: typed, set: setTyped })),
    h(Loaded, { reading, what: "the notebook" }, (library) =>
      // The key drops the record that was opened, which a new list may not hold.
      h(Library, { key: library.query, library, setOffset }),
    ),
  );
}

function Library({ library, setOffset }) {
  const isPrivate = usePrivacy();
  const [chosen, setChosen] = React.useState(null);
  const record = React.useRef(null);
  const { state, labels, query, offset, rows = [], broken = [] } = library;
  React.useEffect(() => setChosen(null), [offset]);
  // On a narrow page the record is below the list.
  React.useEffect(() => void (chosen && record.current?.scrollIntoView({ block: "nearest" })), [chosen]);
  if (state === "unreadable") {
    return h(
      Problem,
      null,
      isPrivate ? "The notebook cannot be read. Leave privacy mode to see why." : library.message,
    );
  }
  const noun = labels.client.toLowerCase();
  const id = chosen ?? rows[0]?.id;
  return h(
    Stack,
    null,
    h(Prompts, { prompts: libraryPrompts(labels) }),
    broken.map(({ path, name, reason }) =>
      h(Problem, { key: path }, `${name} is in the notebook, but ${path} cannot be read: ${reason}`),
    ),
    rows.length
      ? h(
          Columns,
          null,
          h(
            Column,
            { share: 1 },
            h(
              Stack,
              {
                role: "group",
                "aria-label": "Records",
                style: { gap: 4, maxHeight: "55vh", overflowY: "auto" },
              },
              rows.map((row) =>
                h(Listed, { key: row.id, row, labels, current: row.id === id, choose: setChosen }),
              ),
            ),
            h(Pager, { page: library, set: setOffset, of: "records" }),
          ),
          h(
            Column,
            { share: 12 },
            h(
              "div",
              { ref: record, style: { minHeight: "min(30vh, 200px)" } },
              h(ClientRecord, { key: id, id, labels, choose: setChosen }),
            ),
          ),
        )
      : query
        ? !broken.length &&
          h(Empty, { title: "Nothing goes by that name" }, "Try a shorter part of a name, an alias or an id.")
        : h(
            Empty,
            { title: `No ${noun}s yet` },
            "Each button above drafts a prompt, and the agent makes the record with you.",
          ),
    state === "ready" && !isPrivate && h(Diagnostics, { library }),
  );
}

function Listed({ row, labels, current, choose }) {
  const named = useNaming();
  const style = {
    display: "flex",
    flexDirection: "column",
    padding: "6px 12px",
    border: hairline(),
    borderLeft: `3px solid ${current ? kit.colours.accent : kit.colours.line}`,
    borderRadius: kit.colours.radius,
    background: current ? kit.colours.surface : "none",
    color: "inherit",
    cursor: "pointer",
    font: "inherit",
    textAlign: "left",
  };
  const project = labels.project.toLowerCase();
  return h(
    "button",
    { type: "button", "aria-current": current, onClick: () => choose(row.id), style },
    h("strong", null, named(row.name)),
    h(Facts, null, row.status, row.kind === "client" ? count(row.project_count, project) : project),
  );
}

const Fault = ({ path, line, children }) =>
  h(Facts, null, h(Code, null, line ? `${path}:${line}` : path), children);

function Diagnostics({ library: { root, unlisted, unlisted_count } }) {
  const [checking, setChecking] = React.useState(false);
  return h(
    Stack,
    { style: { gap: 4 } },
    h(
      Row,
      null,
      h(Faint, null, "Library: ", h(Code, null, root)),
      h(
        kit.Button,
        { tone: "quiet", "aria-expanded": checking, onClick: () => setChecking(!checking) },
        "Check the library",
      ),
    ),
    // The check names every unlisted file too, and each is to be named once.
    checking
      ? h(Doctor)
      : unlisted_count > 0 &&
          h(
            Panel,
            { "aria-label": "Not listed", style: { gap: 2 } },
            h(
              "strong",
              null,
              `${count(unlisted_count, "file")} not listed. Mend each in an editor, then refresh.`,
            ),
            unlisted.map(({ path, line, reason }) => h(Fault, { key: path, path, line }, reason)),
            unlisted_count > unlisted.length && h(Faint, null, "Check the library to see the rest."),
          ),
  );
}

function Doctor() {
  const [offset, setOffset] = useOffset();
  const reading = useReading("/doctor", { offset }, { poll: false });
  return h(Loaded, { reading, what: "every record" }, (report) =>
    h(
      Panel,
      { "aria-label": "Library check", style: { gap: 2 } },
      h(
        "strong",
        null,
        `${count(report.records, "record")} checked: ${count(report.errors, "error")}, ${count(report.total - report.errors, "notice")}.`,
      ),
      report.rows.map(({ severity, path, line, message }, key) =>
        h(Fault, { key, path, line }, `${severity}: ${message}`),
      ),
      h(Pager, { page: report, set: setOffset, of: "issues" }),
    ),
  );
}
