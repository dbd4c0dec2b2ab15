// Starter prompts. A button only drafts one: the person reads it, finishes it and sends it.

import { React, h, kit } from "./kit.js";
import { Faint, Row, Stack, Text } from "./layout.js";

const withArticle = (label) => `${/^[aeiou]/i.test(label) ? "an" : "a"} ${label.toLowerCase()}`;

// A record is named by its id, which is only letters, digits and hyphens, so no stored text enters a prompt.
export const libraryPrompts = ({ client }) => [
  {
    name: `Add ${withArticle(client)}`,
    text: `Use the skill upheld:onboard-client to add ${withArticle(client)} to my notebook. Here is what I know: `,
  },
  {
    name: `Find ${client.toLowerCase()}s in my past chats`,
    text: `Use the skill upheld:suggest-clients to find ${client.toLowerCase()}s in my past chats that my notebook lacks. Save nothing until I choose.`,
  },
];

export const recordPrompts = ({ id, kind }, { project }) => [
  {
    name: "Start a chat",
    text: `Bind this chat to the ${kind} "${id}" with engagements_bind, and follow the skill upheld:client-work. I want to `,
  },
  ...(kind === "client"
    ? [
        {
          name: `Add ${withArticle(project)}`,
          text: `Use the skill upheld:onboard-client to add ${withArticle(project)} for the client "${id}". Its name, purpose and folder are: `,
        },
      ]
    : []),
];

export function Prompts({ prompts }) {
  const [drafted, setDrafted] = React.useState(null);
  const offer = async (text) => setDrafted({ text, to: await kit.draft(text) });
  const said = {
    composer: "Drafted in a new chat. Nothing was sent.",
    clipboard: "Copied. Paste it into a chat, and finish it there.",
  };
  return h(
    Stack,
    { style: { gap: 4 } },
    h(
      Row,
      null,
      prompts.map(({ name, text }) =>
        h(kit.Button, { key: name, tone: "plain", onClick: () => offer(text) }, name),
      ),
    ),
    h(
      Faint,
      { role: "status" },
      drafted && (said[drafted.to] ?? "The clipboard is closed to this page. Copy this into a chat:"),
    ),
    drafted && !drafted.to && h(Text, { style: { userSelect: "all" } }, drafted.text),
  );
}
