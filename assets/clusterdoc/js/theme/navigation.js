// A page holds only the sections of the navigation that lead to it. Any other is unfolded by taking
// it from the page that its link leads to, which holds it.

import { centre } from "./tabs.js";

/** The room below the current entry in which the next ones show, in pixels. */
const NEIGHBOURS = 80;

/**
 * @param {HTMLElement} section
 * @param {HTMLAnchorElement} link
 */
async function fetchSection(section, link) {
  const response = await fetch(link.href);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const list = page.querySelector(`#cd-nav [data-section="${section.dataset.section}"] > ul`);
  if (!response.ok || !list) throw new Error(`${link.href} does not hold this section`);
  for (const entry of list.querySelectorAll("a")) {
    entry.href = new URL(entry.getAttribute("href") ?? "", response.url).href;
    entry.removeAttribute("aria-current");
  }
  for (const inner of list.querySelectorAll("ul")) inner.hidden = true;
  return list;
}

/**
 * @param {Element} parent
 * @param {boolean} isColumn Some sections start folded only in the menu of a narrow screen.
 */
function addToggles(parent, isColumn) {
  for (const section of parent.querySelectorAll("[data-section]")) {
    const title = section.firstElementChild;
    if (!(section instanceof HTMLElement && title)) continue;
    let list = section.querySelector("ul");
    const folded = list?.dataset.folded;
    if (list && (folded === "" || (folded === "menu" && !isColumn))) list.hidden = true;
    let open = list !== null && !list.hidden;
    /** @type {Promise<Element> | undefined} */
    let fetched;
    const button = document.createElement("button");
    button.type = "button";
    button.setAttribute("aria-label", `Pages in ${title.textContent}`);
    button.setAttribute("aria-expanded", String(open));
    title.after(button);

    const toggle = async () => {
      open = !open;
      button.setAttribute("aria-expanded", String(open));
      if (!list && title instanceof HTMLAnchorElement) {
        if (fetched) return;
        try {
          fetched = fetchSection(section, title);
          section.append(await fetched);
        } catch {
          return location.assign(title.href);
        }
        list = section.querySelector("ul");
        if (list) addToggles(list, isColumn);
      }
      if (list) list.hidden = !open;
    };
    button.addEventListener("click", toggle);
    // The title of a section without a page leads to its first page only for want of a script.
    if (!section.hasAttribute("data-pageless")) continue;
    title.addEventListener("click", (event) => {
      if (event instanceof MouseEvent && (event.ctrlKey || event.metaKey || event.shiftKey)) return;
      // A section that is shown as a heading cannot be folded.
      if (!button.checkVisibility()) return;
      event.preventDefault();
      toggle();
    });
  }
}

/**
 * Scrolls a column, and not the page, until an entry is in view.
 * @param {Element} column
 * @param {Element | null} entry
 */
function keepInView(column, entry) {
  if (!entry) return;
  const [outer, inner] = [column.getBoundingClientRect(), entry.getBoundingClientRect()];
  if (inner.top >= outer.top && inner.bottom <= Math.min(outer.bottom, innerHeight) - NEIGHBOURS) return;
  column.scrollTop += inner.top - outer.top - outer.height / 2;
}

export function unfoldNavigation() {
  // A page that Back wakes from the browser's cache is as it was left, so no menu may be left open.
  addEventListener("pagehide", () => {
    for (const menu of document.querySelectorAll(":popover-open")) {
      if (menu instanceof HTMLElement) menu.hidePopover();
    }
  });
  const nav = document.getElementById("cd-nav");
  if (!nav) return;
  addToggles(nav, nav.checkVisibility() && !nav.matches(":popover-open"));
  const tab = document.querySelector(".md-tabs[data-sticky] [aria-current]");
  if (tab) centre(tab, tab.closest("ul"));
  const showCurrent = () => keepInView(nav, nav.querySelector("[aria-current]"));
  showCurrent();
  nav.addEventListener("toggle", showCurrent);
}

/**
 * Keeps the address at the heading that is being read, once what it led to is out of view.
 * @param {() => string} fragment
 */
function track(fragment) {
  let timer = 0;
  const update = () => {
    const target = document.querySelector(":target")?.getBoundingClientRect();
    if (target && target.bottom > 0 && target.top < innerHeight) return;
    history.replaceState(history.state, "", location.pathname + location.search + fragment());
  };
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = window.setTimeout(update, 250);
  });
}

/** Marks the entry of the contents list that is being read. */
export function followContents() {
  const contents = document.getElementById("cd-contents");
  if (!contents) return;
  const entries = [...contents.querySelectorAll("a")].flatMap((link) => {
    const heading = document.getElementById(decodeURIComponent(link.hash.slice(1)));
    return heading ? { link, heading } : [];
  });
  /** @type {Element | undefined} */
  let current;
  const update = () => {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 1;
    const shown = entries.filter(({ heading }) => heading.getClientRects().length);
    const topOf = (/** @type {Element} */ heading) => heading.getBoundingClientRect().top;
    // The last headings cannot reach the top, so there the one that was asked for counts.
    const asked = shown.find(({ heading }) => heading.matches(":target") && topOf(heading) > 0);
    const line = atEnd ? innerHeight : 120;
    const entry = (atEnd && asked) || shown.findLast(({ heading }) => topOf(heading) < line);
    if (entry?.link === current) return;
    current?.removeAttribute("aria-current");
    current = entry?.link;
    current?.setAttribute("aria-current", "location");
    keepInView(contents, current ?? null);
  };
  update();
  addEventListener("scroll", update, { passive: true });
  if (contents.hasAttribute("data-tracking")) track(() => current?.getAttribute("href") ?? "");
  addEventListener("hashchange", update);
  contents.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLAnchorElement && contents.matches(":popover-open")) {
      contents.hidePopover();
    }
  });
}
