// Shows the results for what is in a form. What a reader types only ever becomes text nodes.

import { openEngine } from "./engine.js";

/** @import { Result } from "./engine.js" */

const PAGES_AT_ONCE = 10;
const TYPING_PAUSE = 70;
const PATIENCE = 200;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {string} name
 * @param {string[]} pieces Every second one is a match.
 */
const span = (name, pieces) =>
  element(
    "span",
    { class: `search-${name}` },
    ...pieces.map((text, n) => (n % 2 ? element("mark", {}, text) : text)),
  );

/** @param {Result} result */
function links({ path, cluster, sections }) {
  return sections.map(({ href, heading, excerpt }, n) => {
    const above = [...new Set(path)].filter(
      (step) => step && step !== cluster && step !== heading.join(""),
    );
    const place = span("place", [above.join(" › ")]);
    if (cluster) place.prepend(span("cluster", [cluster]), " ");
    const parts = [span("heading", heading), " ", span("excerpt", excerpt)];
    return element(
      "a",
      { class: `search-result${n ? " search-also" : ""}`, href },
      ...(n ? parts : [place, " ", ...parts]),
    );
  });
}

/** @param {string[]} words */
const quoted = (words) => `“${words.join("”, “")}”`;

/**
 * Keeps a search with this step of the history, for Back to return to.
 * @param {object} [search]
 */
export function remember(search) {
  if (search || history.state?.search) history.replaceState({ ...history.state, search }, "");
}

export class Results {
  status = element("span", { role: "status" });
  filter = element("select", { "aria-label": "Cluster", hidden: "" });
  bar = element("div", { class: "search-bar" }, this.status, this.filter);
  notice = element("div", { class: "search-notice", role: "status" });
  more = element("button", { type: "button", class: "search-more", hidden: "" });
  /** @type {ReturnType<typeof openEngine> | undefined} */
  engine;
  cluster = "";
  count = PAGES_AT_ONCE;
  /** Counts queries, so that a slow answer cannot replace a later one. */
  turn = 0;
  timer = 0;

  /**
   * @param {HTMLFormElement} form
   * @param {HTMLElement} list
   * @param {(address: URL) => void} shown Is given the address of the results.
   */
  constructor(form, list, shown) {
    this.input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
    this.folder = new URL(form.action);
    this.list = list;
    this.shown = shown;
    list.before(this.bar, this.notice);
    list.after(this.more);
    this.input.oninput = () => {
      remember();
      this.begin();
      this.timer = window.setTimeout(() => this.update(), TYPING_PAUSE);
    };
    this.filter.onchange = () => {
      remember();
      this.cluster = this.filter.value;
      this.update();
    };
    this.more.onclick = async () => {
      const { length } = list.children;
      await this.update(length ? this.count + PAGES_AT_ONCE : this.count);
      list.querySelectorAll("a")[length]?.focus();
    };
    this.input.onkeydown = list.onkeydown = (event) => this.move(event);
    list.onclick = (event) => this.leave(event);
  }

  /** @param {Event} event The click on a link. */
  leave(event) {
    const chosen = [...this.list.children].findIndex((a) => event.composedPath().includes(a));
    remember({ q: this.input.value, cluster: this.cluster, count: this.count, chosen });
  }

  /** Shows the search that the reader left from here, or else what is in the box. */
  async resume() {
    const left = history.state?.search;
    if (left) [this.input.value, this.cluster] = [left.q, left.cluster];
    await this.update(left?.count);
    if (left && history.state?.search) this.list.querySelectorAll("a")[left.chosen]?.focus();
  }

  begin() {
    clearTimeout(this.timer);
    this.list.setAttribute("aria-busy", "true");
    return ++this.turn;
  }

  async update(count = PAGES_AT_ONCE) {
    const [turn, q] = [this.begin(), this.input.value];
    this.count = count;
    this.timer = window.setTimeout(() => this.say("Searching…"), PATIENCE);
    const answer = q.trim() ? await this.answer(q, count) : { message: "" };
    if (turn !== this.turn) return;
    clearTimeout(this.timer);
    this.notice.textContent = answer.notice ?? "";
    if (!answer.more && this.more === document.activeElement) this.input.focus();
    this.more.hidden = !answer.more;
    this.more.textContent = answer.more ?? "";
    this.list.replaceChildren(...(answer.results ?? []).flatMap(links));
    this.list.setAttribute("aria-busy", "false");
    this.say(answer.message);
  }

  /** @param {string} message */
  say(message) {
    this.status.textContent = message;
    const [q, cluster] = [this.input.value, this.cluster];
    const query = new URLSearchParams(cluster ? { q, cluster } : { q });
    this.shown(new URL(q ? `?${query}` : "./", this.folder));
  }

  /**
   * @param {string} query
   * @param {number} count
   * @returns {Promise<{ message: string, notice?: string, results?: Result[], more?: string }>}
   */
  async answer(query, count) {
    try {
      const { clusters, search } = await (this.engine ??= openEngine(this.folder));
      if (!clusters.some(([id]) => id === this.cluster)) this.cluster = "";
      const choices = this.filter.length ? [] : [["", "All clusters"], ...clusters];
      this.filter.append(...choices.map(([value, name]) => element("option", { value }, name)));
      this.filter.value = this.cluster;
      this.filter.hidden = clusters.length < 2 && !this.cluster;
      const found = await search(query, this.cluster, count);
      const { total, corrections, lacking, results } = found;
      if (!found.hasWords) return { message: "Search ignores signs, and words such as “the”" };
      const guess = corrections.length ? `, with ${quoted(corrections)}` : "";
      return {
        results,
        more: found.hasMore ? "More results" : "",
        message: total ? `${total} page${total > 1 ? "s" : ""}${guess}` : "No results",
        notice: lacking.length ? `These match only in part. The first lacks ${quoted(lacking)}.` : "",
      };
    } catch {
      // The site may have been rebuilt, so the next try starts afresh.
      this.engine = undefined;
      return { message: "The search index could not be loaded.", more: "Try again" };
    }
  }

  /**
   * Arrows move the focus between the input and the results; typing returns it.
   * @param {KeyboardEvent} event
   */
  move(event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    } else if (event.key.length === 1 || event.key === "Backspace") {
      this.input.focus();
    }
  }
}
