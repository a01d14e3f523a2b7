// The search box and the search page. What a reader types only ever becomes text nodes.

import { openEngine } from "./search/engine.js";

/** @import { Result } from "./search/engine.js" */

const PAGES_AT_ONCE = 10;
const TYPING_PAUSE = 70;

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(tag, attributes, ...children) {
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

const styled = new Promise((resolve) => {
  const link = element("link", {
    rel: "stylesheet",
    href: new URL("../css/search.css", import.meta.url).href,
  });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

/** Shows the results for what is in a form, as it is typed. */
class Search {
  status = element("span", { role: "status" });
  filter = element("select", { "aria-label": "Cluster", hidden: "" });
  more = element("button", { type: "button", class: "search-more", hidden: "" }, "More results");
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
    list.before(element("div", { class: "search-bar" }, this.status, this.filter));
    list.after(this.more);
    this.input.oninput = () => {
      this.begin();
      this.timer = window.setTimeout(() => this.update(), TYPING_PAUSE);
    };
    this.filter.onchange = () => {
      this.cluster = this.filter.value;
      this.update();
    };
    this.more.onclick = async () => {
      const { length } = list.children;
      await this.update(this.count + PAGES_AT_ONCE);
      list.querySelectorAll("a")[length]?.focus();
    };
    this.input.onkeydown = list.onkeydown = (event) => this.move(event);
  }

  begin() {
    clearTimeout(this.timer);
    this.list.setAttribute("aria-busy", "true");
    return ++this.turn;
  }

  async update(count = PAGES_AT_ONCE) {
    const [turn, q] = [this.begin(), this.input.value];
    const answer = q.trim() ? await this.answer(q, count) : { message: "" };
    if (turn !== this.turn) return;
    this.count = count;
    this.status.textContent = answer.message;
    if (!answer.hasMore && this.more === document.activeElement) this.input.focus();
    this.more.hidden = !answer.hasMore;
    this.list.replaceChildren(...(answer.results ?? []).flatMap(links));
    this.list.setAttribute("aria-busy", "false");
    const { cluster } = this;
    const query = new URLSearchParams(cluster ? { q, cluster } : { q });
    this.shown(new URL(q ? `?${query}` : "./", this.folder));
  }

  /**
   * @param {string} query
   * @param {number} count
   * @returns {Promise<{ message: string, results?: Result[], hasMore?: boolean }>}
   */
  async answer(query, count) {
    try {
      const { clusters, search } = await (this.engine ??= openEngine(this.folder));
      if (!clusters.some(([id]) => id === this.cluster)) this.cluster = "";
      const choices = this.filter.length ? [] : [["", "All clusters"], ...clusters];
      this.filter.append(...choices.map(([value, name]) => element("option", { value }, name)));
      this.filter.value = this.cluster;
      this.filter.hidden = clusters.length < 2 && !this.cluster;
      const [{ total, corrections, ...found }] = await Promise.all([
        search(query, this.cluster, count),
        styled,
      ]);
      const guess = corrections.length ? `, with “${corrections.join("”, “")}”` : "";
      return {
        ...found,
        message: total ? `${total} page${total > 1 ? "s" : ""}${guess}` : "No results",
      };
    } catch {
      // The site may have been rebuilt, so the next try starts afresh.
      this.engine = undefined;
      return { message: "The search index could not be loaded. Try again." };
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

/**
 * Gives the header's form a panel of results.
 * @param {HTMLFormElement} form
 */
export function attach(form) {
  const list = element("div", { id: "search-results" });
  const share = element("a", { class: "search-share" }, "Open as a page");
  const panel = element("div", { class: "search-panel", tabindex: "-1", hidden: "" }, list, share);
  form.append(panel);
  /** @param {EventTarget | null} focus */
  const toggle = (focus) => {
    panel.hidden = !search.input.value.trim() || !(focus instanceof Node && form.contains(focus));
  };
  const search = new Search(form, list, (address) => {
    share.href = address.href;
    if (search.count === PAGES_AT_ONCE) panel.scrollTop = 0;
    toggle(document.activeElement);
  });
  search.update();
  form.addEventListener("focusin", ({ target }) => toggle(target));
  form.addEventListener("focusout", ({ relatedTarget }) => toggle(relatedTarget));
  form.onsubmit = async (event) => {
    event.preventDefault();
    await search.update();
    list.querySelector("a")?.click();
  };
  form.onkeydown = (event) => {
    if (event.key !== "Escape" || panel.hidden) return;
    event.preventDefault();
    search.input.focus();
    toggle(null);
  };
  // A result may be on this very page.
  list.onclick = ({ ctrlKey, metaKey }) => {
    if (!ctrlKey && !metaKey) toggle(null);
  };
}

const form = document.querySelector("form#search-page");
const list = document.getElementById("search-results");
if (form instanceof HTMLFormElement && list) {
  const asked = new URLSearchParams(location.search);
  const search = new Search(form, list, (address) => history.replaceState(null, "", address));
  search.cluster = asked.get("cluster") ?? "";
  search.input.value ||= asked.get("q") ?? "";
  search.input.focus();
  search.update();
  form.onsubmit = (event) => {
    event.preventDefault();
    search.update();
  };
}
