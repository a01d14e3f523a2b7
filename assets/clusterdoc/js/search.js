// The search box and the search page. What a reader types only ever becomes text nodes.

import { openEngine } from "./search/engine.js";

/** @typedef {import("./search/engine.js").Result} Result */

/** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {string} name @param {string[]} pieces Every second one is a match. */
const span = (name, pieces) =>
  element("span", { class: `search-${name}` }, ...pieces.map((text, n) => (n % 2 ? element("mark", {}, text) : text)));

/** @param {Result} result */
function links({ title, trail, cluster, sections }) {
  return sections.map(({ href, heading, excerpt }, n) => {
    const path = [trail, heading.join("") === title ? "" : title].filter(Boolean).join(" › ");
    const place = span("place", [path]);
    if (cluster) place.prepend(span("cluster", [cluster]), " ");
    const parts = [span("heading", heading), " ", span("excerpt", excerpt)];
    return element("a", { class: `search-result${n ? " search-also" : ""}`, href }, ...(n ? parts : [place, " ", ...parts]));
  });
}

const styled = new Promise((resolve) => {
  const link = element("link", { rel: "stylesheet", href: new URL("../css/search.css", import.meta.url).href });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

/**
 * Shows the results for a form in a list.
 * @param {HTMLFormElement} form
 * @param {HTMLElement} list
 * @param {(address: URL) => void} changed Is given the query's address.
 */
function connect(form, list, changed) {
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const folder = new URL(form.action);
  const status = element("span", { role: "status" });
  const filter = /** @type {HTMLSelectElement} */ (element("select", { "aria-label": "Cluster", hidden: "" }));
  const more = element("button", { type: "button", class: "search-more", hidden: "" }, "More results");
  list.before(element("div", { class: "search-bar" }, status, filter));
  list.after(more);
  /** @type {ReturnType<typeof openEngine> | undefined} */
  let engine;
  let [turn, shown, cluster] = [0, 10, form.id === "search-page" ? (new URLSearchParams(location.search).get("cluster") ?? "") : ""];

  async function update(pages = 10) {
    const [mine, query] = [++turn, input.value];
    list.ariaBusy = "true";
    let [message, found, hasMore] = ["", /** @type {HTMLElement[]} */ ([]), false];
    try {
      if (query.trim()) {
        const { clusters, search } = await (engine ??= openEngine(folder));
        if (!clusters.some(([id]) => id === cluster)) cluster = "";
        if (!filter.length) filter.append(...[["", "All clusters"], ...clusters].map(([id, name]) => new Option(name, id, false, id === cluster)));
        filter.hidden = clusters.length < 2 && !cluster;
        const [answer] = await Promise.all([search(query, { cluster, pages }), styled]);
        const { total } = answer;
        [found, hasMore] = [answer.results.flatMap(links), answer.hasMore];
        message = total ? `${total} ${total > 1 ? "pages" : "page"}` : "No results";
        if (total && answer.corrections.length) message += `, with “${answer.corrections.join("”, “")}”`;
      }
    } catch {
      // The site may have been rebuilt, so the next try starts afresh.
      [engine, message] = [undefined, "The search index could not be loaded. Try again."];
    }
    if (mine !== turn) return;
    const kept = pages > 10 ? list.children.length : -1;
    [shown, more.hidden, status.textContent] = [pages, !hasMore, message];
    list.replaceChildren(...found);
    found[kept]?.focus();
    list.ariaBusy = "false";
    changed(new URL(query ? `?${new URLSearchParams({ q: query, ...(cluster && { cluster }) })}` : "./", folder));
  }

  let [timer, done] = [0, update()];
  input.addEventListener("input", () => {
    [list.ariaBusy, turn] = ["true", turn + 1];
    clearTimeout(timer);
    timer = window.setTimeout(() => (done = update()), 70);
  });
  filter.onchange = () => ((cluster = filter.value), update());
  more.onclick = () => update(shown + 10);
  form.onsubmit = async (event) => {
    event.preventDefault();
    clearTimeout(timer);
    await (list.ariaBusy === "true" ? update() : done);
    list.querySelector("a")?.click();
  };
  for (const part of new Set([form, form.contains(list) ? form : list])) {
    part.addEventListener("keydown", (event) => {
      const stops = [input, ...list.querySelectorAll("a")];
      const at = stops.findIndex((stop) => stop === event.target);
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (at < 0 || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
      if (step) {
        event.preventDefault();
        stops[at + step]?.focus();
      } else if (/^(.|Backspace)$/.test(event.key)) input.focus();
    });
  }
}

/** Gives the header's form a panel of results. @param {HTMLFormElement} form */
export function attach(form) {
  const input = /** @type {HTMLInputElement} */ (form.querySelector("input"));
  const list = element("div", { id: "search-results" });
  const share = element("a", { class: "search-share" }, "Open as a page");
  const panel = element("div", { class: "search-panel", tabindex: "-1", hidden: "" }, list, share);
  form.append(panel);
  const show = () => (panel.hidden = !input.value.trim() || !form.contains(document.activeElement));
  connect(form, list, (address) => {
    share.setAttribute("href", address.href);
    panel.scrollTop *= Number(list.contains(document.activeElement));
    show();
  });
  form.addEventListener("focusin", show);
  form.addEventListener("focusout", ({ relatedTarget }) => {
    if (!form.contains(/** @type {Node | null} */ (relatedTarget))) panel.hidden = true;
  });
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || panel.hidden) return;
    event.preventDefault();
    input.focus();
    panel.hidden = true;
  });
  // A result may be on this very page.
  list.onclick = ({ ctrlKey, metaKey }) => void (panel.hidden = !ctrlKey && !metaKey);
}

const page = document.querySelector("form#search-page");
const results = document.getElementById("search-results");
if (page instanceof HTMLFormElement && results) {
  const input = /** @type {HTMLInputElement} */ (page.querySelector("input"));
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  input.focus();
  connect(page, results, (address) => history.replaceState(null, "", address));
}
