// Reading from and writing to the backend.

import { React, Session, kit } from "./kit.js";

const SLOW_MS = 5000;
const GIVE_UP_MS = 30000;
const COUNTING_MS = 50;

export const useSession = () => React.useContext(Session);

/** A route under a board. Each part is escaped, since an id may come from a stored file. */
export const onBoard = (...parts) => `/boards/${parts.map(encodeURIComponent).join("/")}`;

export function withQuery(route, values) {
  const given = Object.entries(values).filter(([, value]) => value);
  return given.length ? `${route}${route.includes("?") ? "&" : "?"}${new URLSearchParams(given)}` : route;
}

/** Words for the person. Hosts report a refusal as an object, or as text that ends in the reply's JSON. */
export function explain(error) {
  const text = String(error?.message ?? error);
  let detail = error?.detail;
  try {
    detail ??= JSON.parse(text.slice(text.indexOf("{"))).detail;
  } catch {
    // Not the backend's own reply.
  }
  if (Array.isArray(detail)) return detail.map((fault) => `${fault.loc?.at(-1)}: ${fault.msg}`).join("; ");
  if (typeof detail === "string" && !/^(plugin )?not found$|^no such api/i.test(detail)) return detail;
  if (error?.status === 404 || /\b404\b|not found/i.test(text)) {
    return "Upheld's backend is not running. Run `hermes plugins enable upheld`, then restart Hermes.";
  }
  return `Hermes did not answer (${text}). Check that it is running.`;
}

function inTime(promise) {
  const late = new Promise((_, reject) => kit.later(() => reject(new Error("no reply in 30 s")), GIVE_UP_MS));
  return Promise.race([promise, late]);
}

/**
 * The backend's reply for a route, read again after every change and every `kit.pollMs`, one request at a time.
 * A reply to an earlier route or query is dropped, and another route's data is never shown.
 */
export function useReading(route, query = {}, { poll = true } = {}) {
  const { request, version } = useSession();
  const [state, setState] = React.useState({});
  const path = withQuery(route, query);
  React.useEffect(() => {
    let wanted = true;
    const update = (fields) =>
      wanted && setState((old) => ({ ...(old.route === route && old), route, ...fields }));
    async function read() {
      let pending = true;
      let pause = poll ? kit.pollMs : null;
      kit.later(() => pending && update({ slow: true }), SLOW_MS);
      try {
        const data = await inTime(request(path));
        update({ data, error: null, slow: false });
        if (data.counting) pause = COUNTING_MS;
      } catch (error) {
        update({ error: explain(error), slow: false });
      }
      pending = false;
      if (pause !== null) readAfter(pause);
    }
    function readAfter(pause) {
      kit.later(() => wanted && (kit.isHidden() ? readAfter(kit.pollMs) : read()), pause);
    }
    read();
    return () => {
      wanted = false;
    };
  }, [request, route, path, poll, version]);
  return state.route === route ? state : {};
}

/**
 * `send` resolves to the reply, or to null after setting `error`, which stays until the next attempt.
 * `change` sends too, and announces the reply's message. `onRefusal` hears of each error.
 */
export function useSender(onRefusal) {
  const { request, announce } = useSession();
  const [state, setState] = React.useState({});
  const inFlight = React.useRef(false); // A double click comes before React has drawn `busy`.
  async function send(route, body) {
    if (inFlight.current) return null;
    inFlight.current = true;
    setState({ busy: true });
    try {
      const reply = await inTime(request(route, body));
      setState({});
      return reply;
    } catch (error) {
      setState({ error: explain(error) });
      onRefusal?.(explain(error));
      return null;
    } finally {
      inFlight.current = false;
    }
  }
  async function change(route, body = {}) {
    const reply = await send(route, body);
    if (reply) announce(reply.message);
    return reply;
  }
  return { ...state, send, change };
}

/**
 * The reply to a body that changes nothing, asked for when typing pauses. Without a body there is none.
 * Until it is `fresh`, it is the reply to what was typed just before.
 */
export function usePreview(route, body) {
  const { request, version } = useSession();
  const [state, setState] = React.useState({});
  const sent = body ? JSON.stringify(body) : null;
  const settled = useSettled(sent);
  React.useEffect(() => {
    let wanted = true;
    const update = (fields) => wanted && setState({ to: settled, ...fields });
    if (!settled) update({});
    else
      inTime(request(route, JSON.parse(settled))).then(
        (data) => update({ data }),
        (error) => update({ error: explain(error) }),
      );
    return () => {
      wanted = false;
    };
  }, [request, route, settled, version]);
  return sent ? { data: state.data, error: state.error, fresh: state.to === sent } : {};
}

/** A value, once it has stopped changing. */
export function useSettled(value, ms = 200) {
  const [settled, setSettled] = React.useState(value);
  React.useEffect(() => {
    let latest = true;
    kit.later(() => latest && setSettled(value), ms);
    return () => {
      latest = false;
    };
  }, [value, ms]);
  return settled;
}

/** The offset into a list, which goes back to the start whenever `filter` changes. */
export function useOffset(filter = "") {
  const [state, setState] = React.useState({ filter, offset: 0 });
  if (state.filter !== filter) setState({ filter, offset: 0 });
  return [state.filter === filter ? state.offset : 0, (offset) => setState({ filter, offset })];
}
