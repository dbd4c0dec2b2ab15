// Numbers, times and names as they are shown.

export const number = (value) => value.toLocaleString("en");

export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export function ago(time) {
  const seconds = (Date.now() - Date.parse(time)) / 1000;
  if (Number.isNaN(seconds)) return "at an unknown time";
  const unit = [
    ["d", 86400],
    ["h", 3600],
    ["min", 60],
  ].find(([, size]) => seconds >= size);
  return unit ? `${Math.floor(seconds / unit[1])} ${unit[0]} ago` : "just now";
}

export const localTime = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** The start of a long text with its line breaks: at most `limit` characters and `lines` lines. */
export function opening(text, limit, lines) {
  const head = [...text.split("\n", lines).join("\n")].slice(0, limit).join("");
  if (head.length === text.length) return text;
  const space = head.search(/\s\S*$/);
  return `${(space > limit / 2 ? head.slice(0, space) : head).trimEnd()}…`;
}

/** One line of at most `limit` characters, cut at a word. */
export function shorten(text, limit) {
  const letters = [...text.trim().replace(/\s+/g, " ")];
  if (letters.length <= limit) return letters.join("");
  const head = letters.slice(0, limit).join("");
  const space = head.lastIndexOf(" ");
  return `${space > limit / 2 ? head.slice(0, space) : letters.slice(0, limit - 1).join("")}…`;
}

export function initials(name) {
  const firsts = (name.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? ["?"]).map((word) => [...word][0]);
  return firsts.slice(0, 2).join("").toUpperCase();
}

/** Control characters and direction overrides can make one text look like another, so they are spelled out. */
export const printable = (text) =>
  text
    .replaceAll("\r\n", "\n")
    .replace(
      /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g,
      (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
