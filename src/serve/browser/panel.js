// The findings over the page. `state.rs` has the same types.

import { recall, remember } from "./storage.js";

/** @typedef {{ errors: number, warnings: number }} Count */

/**
 * @typedef {object} Finding
 * @property {string} id It stays the same when lines move.
 * @property {"here" | "new" | "old"} group
 * @property {boolean} new Whether it came after the preview started.
 * @property {"error" | "warning"} severity
 * @property {string} text As in the terminal: a line that says it, and an excerpt.
 * @property {string | null} help
 * @property {{ safe: boolean, message: string } | null} fix
 * @property {string | null} address That of its page from the top of the site, if it is another.
 */

/**
 * @typedef {object} State
 * @property {number} version Changes whenever a page might.
 * @property {number} revision Changes whenever anything here might.
 * @property {boolean} settled Whether every check has run.
 * @property {string} base The path of the top of the site.
 * @property {string} page This page's path in the content folder. It is empty if this is no page.
 * @property {string | null} address This page's address from the top of the site.
 * @property {string | null} notice Why the page is not what the files say now.
 * @property {Count} here
 * @property {Count} new
 * @property {Count} old
 * @property {Finding[]} findings The first ones of each group, in order.
 */

/**
 * The findings that the reader has folded away, by id, each with the page that showed it, or with
 * `null` if every page does.
 * @typedef {Record<string, string | null>} Folded
 */

/** With so many old findings, a baseline is worth a word. */
const MANY = 10;

const TROUBLES = {
  stopped: "The preview has stopped. This page reloads when `clusterdoc serve` runs again.",
  refused: "The preview has been restarted with a new key. Open the address that it printed.",
};

export class Panel {
  /**
   * @param {URL} top The top of the site.
   * @param {string} css
   */
  constructor(top, css) {
    this.top = top;
    this.box = element("div");
    this.box.id = "clusterdoc-preview";
    this.box.lang = "en";
    this.trouble = element("div", "trouble");
    this.trouble.setAttribute("role", "alert");
    this.box.append(this.trouble);
    this.shown = "";
    // Unlike a style element, this is not subject to a page's content security policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
    // Outside the body, no style of the body's hides it or moves it.
    document.documentElement.append(this.box);
  }

  /** @param {import("./connection.js").Trouble | null} trouble */
  warn(trouble) {
    if ((trouble ?? "") === (this.trouble.dataset.kind ?? "")) return;
    this.trouble.dataset.kind = trouble ?? "";
    this.trouble.replaceChildren(...withCode(trouble ? TROUBLES[trouble] : ""));
  }

  /** @param {State} state */
  show(state) {
    const calling = state.findings.filter(({ group }) => group !== "old");
    if (state.settled && !state.notice) forgetGone(state.page, calling);
    const shown = JSON.stringify([state.notice, state.here, state.new, state.old, state.findings]);
    if (shown === this.shown) return;
    this.shown = shown;
    this.box.querySelector("details")?.remove();
    if (state.findings.length === 0) return;

    const panel = element("details", "", summary(state), element("div", "list", ...this.list(state)));
    panel.id = "clusterdoc-findings";
    /** @type {Folded} */
    const folded = recall("folded") ?? {};
    panel.open = calling.some(({ id }) => !(id in folded)) || recall("opened") === state.page;
    panel.firstElementChild?.addEventListener("click", () => {
      remember("opened", panel.open ? null : state.page);
      const seen = calling.map(({ id, group }) => [id, group === "new" ? null : state.page]);
      if (panel.open) remember("folded", { ...recall("folded"), ...Object.fromEntries(seen) });
    });
    panel.addEventListener("toggle", () => showMarks(panel), { capture: true });
    this.box.append(panel);
  }

  /**
   * @param {State} state
   * @returns {HTMLElement[]}
   */
  list(state) {
    const cards = (/** @type {Finding["group"]} */ group) => {
      const shown = state.findings.filter((finding) => finding.group === group);
      const more = total(state[group]) - shown.length;
      const rest = more > 0 ? [element("p", "", `${more} more are in the terminal.`)] : [];
      return [...shown.map((finding) => card(finding, this.top)), ...rest];
    };
    /** @type {HTMLElement[]} */
    const parts = state.notice ? [element("p", "notice", state.notice)] : [];
    parts.push(...cards("here"));
    if (total(state.new) > 0) parts.push(element("p", "group", "New in other files"), ...cards("new"));
    if (total(state.old) > 0) {
      const title = element("summary", "group", `Older, in other files: ${amounts(state.old)}`);
      const older = element("details", "", title, ...cards("old"));
      older.open = total(state.here) + total(state.new) === 0;
      if (total(state.old) >= MANY) {
        const advice = "To see only new findings, record the older ones in a baseline with";
        parts.push(element("p", "advice", ...withCode(`${advice} \`clusterdoc check --write-baseline\`.`)));
      }
      parts.push(older);
    }
    return parts;
  }
}

/**
 * A finding that was mended and comes back has to open the panel again.
 * @param {string} page
 * @param {Finding[]} calling
 */
function forgetGone(page, calling) {
  const standing = new Set(calling.map(({ id }) => id));
  const folded = Object.entries(/** @type {Folded} */ (recall("folded") ?? {}));
  const kept = folded.filter(([id, its]) => standing.has(id) || (its !== null && its !== page));
  remember("folded", Object.fromEntries(kept));
}

/**
 * @param {State} state
 * @returns {HTMLElement}
 */
function summary({ here, new: fresh, old }) {
  const elsewhere = { errors: fresh.errors + old.errors, warnings: fresh.warnings + old.warnings };
  const news = total(fresh) > 0 ? ` (${total(fresh)} new)` : "";
  const level = here.errors + fresh.errors > 0 ? "error" : total(here) + total(fresh) > 0 ? "warning" : "";
  const parts = [element("b", "", `This page: ${total(here) > 0 ? amounts(here) : "no findings"}.`)];
  if (total(elsewhere) > 0) parts.push(element("span", "", ` Elsewhere: ${amounts(elsewhere)}${news}.`));
  return element("summary", `title ${level}`, ...parts);
}

/**
 * @param {Finding} finding
 * @param {URL} top
 * @returns {HTMLElement}
 */
function card({ text, severity, help, fix, address, new: isNew }, top) {
  const [title, ...lines] = text.split("\n");
  const [, rule = "", message = title] = /^(\S+:) (.*)/.exec(title) ?? [];
  const heading = element("p", "", element("b", "", rule), " ", ...withCode(message));
  if (isNew) heading.prepend(element("span", "new", "new"), " ");
  const place = lines[0]?.includes("-->") ? (lines.shift() ?? "").replace("-->", "").trim() : "";
  const link = element(address === null ? "span" : "a", "", place);
  if (link instanceof HTMLAnchorElement) link.href = top.href + address;
  const made = element("div", `finding ${severity}`, heading, element("p", "place", link));
  if (lines[0]?.trim() === "|") lines.shift();
  if (lines.length > 0) made.append(Object.assign(element("pre", "", lines.join("\n")), { tabIndex: 0 }));
  if (help) made.append(element("p", "", element("b", "", "help: "), ...withCode(help)));
  if (fix) {
    const command = `clusterdoc check --fix${fix.safe ? "" : " --unsafe-fixes"}`;
    const name = element("b", "", fix.safe ? "fix: " : "unsafe fix: ");
    made.append(element("p", "fix", name, ...withCode(`${fix.message}, with \`${command}\``)));
  }
  return made;
}

/**
 * Scrolls each excerpt that is too wide to the place that it marks.
 * @param {Element} panel
 */
function showMarks(panel) {
  for (const excerpt of panel.querySelectorAll("pre")) {
    const lines = (excerpt.textContent ?? "").split("\n");
    const column = lines.map((line) => /^ *\| *\^/.exec(line)?.[0].length).find(Boolean) ?? 0;
    const left = (excerpt.scrollWidth * column) / Math.max(...lines.map((line) => line.length));
    if (left > excerpt.clientWidth * 0.75) excerpt.scrollLeft = left - excerpt.clientWidth / 3;
  }
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} [kinds] The style sheet goes by these, since a site's own may have any class.
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, kinds = "", ...children) {
  const made = document.createElement(name);
  if (kinds) made.dataset.is = kinds;
  made.append(...children);
  return made;
}

/** @type {(text: string) => (Node | string)[]} What stands between backticks is code. */
const withCode = (text) =>
  text.split(/`([^`]+)`/).flatMap((part, at) => (at % 2 ? element("code", "", part) : part || []));

/** @type {(count: Count) => number} */
const total = ({ errors, warnings }) => errors + warnings;

/** @type {(count: Count) => string} */
const amounts = ({ errors, warnings }) =>
  Object.entries({ error: errors, warning: warnings })
    .flatMap(([noun, count]) => (count > 0 ? `${count} ${noun}${count === 1 ? "" : "s"}` : []))
    .join(", ");
