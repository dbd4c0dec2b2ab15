// One client or project.

import { h, kit } from "./kit.js";
import { Code, Facts, Faint, Heading, Panel, Row, Stack, Text } from "./layout.js";
import { useDiscreetReading, useNaming, usePrivacy } from "./privacy.js";
import { Prompts, recordPrompts } from "./prompts.js";
import { Loaded } from "./states.js";
import { printable } from "./words.js";

const FOLDER_TONES = { found: "good", missing: "warn", reference: "plain" };

export function ClientRecord({ id, labels, choose }) {
  const isPrivate = usePrivacy();
  const named = useNaming();
  const reading = useDiscreetReading(`/record/${encodeURIComponent(id)}`);
  const link = (to, name) => h(kit.Button, { tone: "quiet", onClick: () => choose(to) }, name);
  return h(Loaded, { reading, what: "the record" }, (record) =>
    h(
      Panel,
      { "aria-label": "Record", style: { gap: 12 } },
      h(
        Row,
        null,
        h("strong", { style: { fontSize: "1.25em" } }, named(record.name)),
        h(kit.Badge, { tone: record.status === "active" ? "good" : "plain" }, record.status),
        record.client && link(record.client, `Open its ${labels.client.toLowerCase()}`),
      ),
      !isPrivate && h(Properties, { record }),
      !isPrivate && h(Prompts, { prompts: recordPrompts(record, labels) }),
      h(Folders, { locations: record.locations }),
      record.projects.length > 0 &&
        part(
          `${labels.project}s`,
          ...record.projects.map((project) =>
            h(
              Row,
              null,
              link(project.id, named(project.name)),
              project.status !== "active" && h(Faint, null, project.status),
              h(Stack, { style: { gap: 4 } }, h(Folders, { locations: project.locations })),
            ),
          ),
        ),
      ...(isPrivate
        ? [h(Faint, null, "Privacy mode hides this record's text.")]
        : record.sections
            .filter(({ text }) => text)
            .map(({ title, text }) => part(title, h(Text, null, text)))),
    ),
  );
}

const part = (title, ...content) =>
  h(Stack, { style: { gap: 2 } }, title && h(Heading, null, printable(title)), ...content);

const Properties = ({ record: { id, aliases, updated, path } }) =>
  h(
    Facts,
    null,
    h(Code, null, id),
    aliases.length > 0 && `also called ${aliases.join(", ")}`,
    updated && `updated ${updated}`,
    path,
  );

function Folders({ locations }) {
  const isPrivate = usePrivacy();
  return locations.map(({ location, state }, key) =>
    h(
      Row,
      { key },
      !isPrivate && h(Code, null, location),
      h(kit.Badge, { tone: FOLDER_TONES[state] }, state === "reference" ? state : `folder ${state}`),
    ),
  );
}
