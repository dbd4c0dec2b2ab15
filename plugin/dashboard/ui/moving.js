// Carrying rulings and rules to another home, and bringing them in.

import { Confirmation } from "./controls.js";
import { useSender } from "./data.js";
import { React, h, kit } from "./kit.js";
import { Disclosure, Faint, Panel, Row, Text } from "./layout.js";
import { Problem } from "./states.js";

const MAX_MEBIBYTES = 64;

export const Moving = () => h(Disclosure, { summary: "Export and import" }, h(Choices));

function Choices() {
  const sender = useSender();
  const picker = React.useRef(null);
  const [trial, setTrial] = React.useState(null);
  const [problem, setProblem] = React.useState(null);
  async function download() {
    const reply = await sender.change("/export");
    if (reply) kit.download(reply.name, reply.text);
  }
  async function tryOut({ target }) {
    const [file] = target.files;
    target.value = ""; // Or choosing the same file again would do nothing.
    setTrial(null);
    setProblem(null);
    if (!file) return;
    if (file.size > MAX_MEBIBYTES * 2 ** 20)
      return setProblem(`${file.name} is larger than ${MAX_MEBIBYTES} MiB.`);
    const body = { name: file.name, text: await file.text() };
    const reply = await sender.send("/import", { ...body, dry_run: true });
    setTrial(reply && { body, message: reply.message });
  }
  const confirm = async () => (await sender.change("/import", trial.body)) && setTrial(null);
  const button = (name, onClick) => h(kit.Button, { tone: "plain", disabled: sender.busy, onClick }, name);
  return h(
    React.Fragment,
    null,
    h(
      Faint,
      null,
      "One file holds every board's rulings and every profile's rules. An import merges, and shows you what it would do first.",
    ),
    h(
      Row,
      null,
      kit.download && button("Export", download),
      button("Import a file", () => picker.current.click()),
      !kit.download && h(Faint, null, "To export, type /upheld export FILE in a chat."),
      h("input", {
        ref: picker,
        type: "file",
        hidden: true,
        "aria-label": "File to import",
        onChange: tryOut,
      }),
    ),
    !trial && h(Problem, null, problem ?? sender.error),
    trial &&
      h(
        Panel,
        null,
        h(
          Confirmation,
          {
            question: `Import ${trial.body.name}?`,
            action: "Import",
            sender,
            confirm,
            cancel: () => setTrial(null),
            autoFocus: true,
          },
          h(Text, { whole: true }, trial.message),
        ),
      ),
  );
}
