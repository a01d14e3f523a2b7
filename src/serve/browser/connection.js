// Asks the server for news.
//
// A browser has six connections for a host, and a request that waits for a change takes one. So the
// server lets only a few wait, and tells the others at once that there is nothing new. Those ask
// again shortly, or as soon as another tab says that it has had news. A hidden tab does not ask.

/** @typedef {import("./panel.js").State} State */
/** @typedef {"stopped" | "refused"} Trouble */

/** The time between two questions that were answered at once, in ms. */
const INTERVAL = 500;
/** The server answers within 20 s. A tunnel that has died may never. */
const PATIENCE = 30_000;

/**
 * @param {URL} events
 * @param {State} first
 * @param {(state: State) => boolean} onState Says whether to go on.
 * @param {(trouble: Trouble | null) => void} onTrouble
 */
export async function listen(events, first, onState, onTrouble) {
  const otherTabs = new BroadcastChannel("clusterdoc-preview");
  let { revision } = first;
  let failures = 0;
  let request = new AbortController();
  let wake = () => {};
  let hasHeard = false;
  otherTabs.onmessage = () => {
    hasHeard = true;
    wake();
  };
  document.addEventListener("visibilitychange", () => (document.hidden ? request.abort() : wake()));
  /** @type {(time?: number) => Promise<void>} Without a time, it waits to be woken. */
  const pause = (time) =>
    new Promise((resolve) => {
      wake = resolve;
      if (time !== undefined) setTimeout(resolve, time);
    });

  for (;;) {
    while (document.hidden) await pause();
    request = new AbortController();
    hasHeard = false;
    const [started, timer] = [Date.now(), setTimeout(() => request.abort(), PATIENCE)];
    // After a failure it asks for an answer at once, to know soon that the server is back.
    events.search = `${failures > 0 ? 0 : revision}/${encodeURIComponent(first.page)}`;
    const answer = await ask(events, request.signal);
    clearTimeout(timer);
    if (typeof answer !== "string") {
      failures = 0;
      onTrouble(null);
    } else if (!document.hidden && ++failures > 1) {
      // One failure is no sign: leaving the page breaks off a request too.
      onTrouble(answer);
    }
    if (answer && typeof answer !== "string") {
      otherTabs.postMessage(null);
      if (!onState(answer)) return;
      ({ revision } = answer);
    } else if (!hasHeard) {
      await pause(started + INTERVAL - Date.now());
    }
  }
}

/**
 * @param {URL} events
 * @param {AbortSignal} signal
 * @returns {Promise<State | Trouble | null>} `null` if there is nothing new.
 */
async function ask(events, signal) {
  try {
    const response = await fetch(events, { cache: "no-store", signal });
    if (response.status === 204) return null;
    if (response.status === 403) return "refused";
    /** @type {State} */
    const state = await response.json();
    // Another program may have taken the port.
    return typeof state.revision === "number" ? state : "stopped";
  } catch {
    return "stopped";
  }
}
