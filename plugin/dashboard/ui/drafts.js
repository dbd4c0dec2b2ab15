// Answers that have been begun and not sent. Each belongs to its cards, so it outlives a change in their group.

import { useKept } from "./kept.js";

const BLANK = {
  text: "",
  question: "",
  expires: "",
  replace: false,
  general: false,
  standing: false,
  all_boards: false,
  showOptions: false,
  skipped: [], // The cards whose tick was cleared.
  error: null,
};

// With the question's `rev`, so that a draft never follows a card to its next question.
const cardKeys = (entry) => entry.cards.map((card) => `${entry.board} ${card.task_id} ${card.rev}`);

/** Pairs each entry with its draft. A `stranded` draft has lost its entry. */
export function useDrafts(entries) {
  const [drafts, setDrafts] = useKept("drafts", []);
  const unclaimed = new Set(drafts);
  const discard = (id) => setDrafts((all) => all.filter((each) => each.id !== id));
  const pairs = entries.map((entry) => {
    const cards = cardKeys(entry);
    const found = [...unclaimed].find((each) => each.cards.some((key) => cards.includes(key)));
    unclaimed.delete(found);
    const draft = { ...BLANK, id: cards[0], ...found, cards, asked: entry.ask };
    const update = (fields) =>
      setDrafts((all) => {
        const latest = all.find((each) => each.id === draft.id);
        return [...all.filter((each) => each !== latest), { ...draft, ...latest, cards, ...fields }];
      });
    return { entry, draft, update };
  });
  return { pairs, stranded: [...unclaimed].filter((draft) => draft.text.trim() || draft.error), discard };
}
