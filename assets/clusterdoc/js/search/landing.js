// On the page that a result leads to: marks the words that matched, and brings the best of them
// into view. The marks are highlights, so the page's own nodes stay as they are.

import { reveal } from "../theme/tabs.js";

/** @typedef {{ range: Range, holder: Element, word: string, start: number, end: number }} Hit */

/** These three follow src/search/content.rs and passages.rs. */
const PANEL = ".tabbed-block, details";
const INLINE =
  "span, a, code, strong, em, b, i, abbr, kbd, mark, del, ins, s, u, small, var, samp, wbr";
const LEFT_OUT = "script, style, svg, button, select, textarea, nav, .linenos, [data-search-exclude]";
/** The theme hides it behind a marker. */
const ANNOTATION = ":is(.highlight, .annotate) + ol > li";
const HEADING = "h1, h2, h3, h4, h5, h6";
const LETTER = String.raw`[\p{sc=Latn}\p{sc=Cyrl}\p{sc=Grek}\p{N}]`;
/** Hits within this many characters are read together. */
const NEAR = 120;
const MOST_WORDS = 20;
const MOST_HITS = 1000;

/**
 * The text of the section or row that starts at `target`, and where each of its nodes starts.
 * @param {Element} article
 * @param {Element | null} target Null for the top of the page.
 */
function passageAt(article, target) {
  const first = article.querySelector(HEADING);
  const title = first?.matches("h1") ? first : null;
  /** @type {{ node: Text, start: number }[]} */
  const nodes = [];
  let text = "";
  /** @type {(parent: Element, isInside: boolean) => boolean} */
  const walk = (parent, isInside) => {
    for (const node of parent.childNodes) {
      if (node instanceof Text && isInside) {
        nodes.push({ node, start: text.length });
        text += node.data;
      }
      if (!(node instanceof Element) || node.matches(LEFT_OUT)) continue;
      if (node.id && node.matches(HEADING) && node !== title) isInside = node === target;
      const gap = node.matches(INLINE) ? "" : " ";
      text += gap;
      const after = walk(node, isInside);
      text += gap;
      if (!node.matches(PANEL)) isInside = after;
    }
    return isInside;
  };
  if (target && !target.matches(HEADING)) walk(target, true);
  else walk(article, !target || target === title);
  return { text, nodes };
}

/**
 * @param {ReturnType<typeof passageAt>} passage
 * @param {string[]} words
 * @returns {Hit[]}
 */
function find({ text, nodes }, words) {
  const patterns = words
    .toSorted((a, b) => b.length - a.length)
    .map((word) => word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&").replace(/\s+/g, "\\s+"));
  const edge = `(?!(?<=${LETTER})${LETTER})`;
  const matches = text.matchAll(new RegExp(`${edge}(?:${patterns.join("|")})${edge}`, "giu"));
  return [...matches].slice(0, MOST_HITS).flatMap(({ 0: found, index: start }) => {
    const end = start + found.length;
    const [from, to] = [start, end - 1].map((at) => nodes.findLast((one) => one.start <= at));
    const holder = from?.node.parentElement;
    if (!holder || !to) return [];
    const range = new Range();
    range.setStart(from.node, start - from.start);
    range.setEnd(to.node, end - to.start);
    return { range, holder, word: found.toLowerCase().replace(/s$/, ""), start, end };
  });
}

/**
 * The tab or collapsible that an element is in, or whose label it is in.
 * @param {Element} element
 */
function panelOf(element) {
  const label = element.closest(".tabbed-labels > label");
  const labels = label?.parentElement;
  if (!label || !labels) return element.closest(PANEL);
  return labels.nextElementSibling?.children[[...labels.children].indexOf(label)] ?? null;
}

/**
 * The hit with most of the words around it. Among equals, it is one that needs nothing opened.
 * @param {Hit[]} hits
 */
function best(hits) {
  const placed = hits.map((hit) => ({
    ...hit,
    panel: panelOf(hit.holder),
    isTitle: Boolean(hit.holder.closest(`${HEADING}, .tabbed-labels, summary`)),
  }));
  const titles = placed.filter(({ isTitle }) => isTitle);
  /** @param {Hit[]} some */
  const letters = (some) => [...new Set(some.map(({ word }) => word))].join("").length;
  const scored = placed.map((hit) => {
    const beside = placed.filter(({ panel }) => panel === hit.panel);
    const near = beside.filter(({ start }) => start >= hit.start && start < hit.start + NEAR);
    const above = titles.filter(({ panel }) => !panel || panel.contains(hit.panel));
    const run = near.findIndex(({ end }, n) => !(near[n + 1]?.start - end <= 3));
    const inWhole = [near, beside].map((some) => letters([...above, ...some]));
    const isHeading = Boolean(hit.holder.closest(HEADING));
    const isShown = (hit.panel && hit.isTitle ? hit.panel : hit.holder).checkVisibility();
    return { ...hit, scores: [...inWhole, isHeading, run, isShown].map(Number) };
  });
  return scored.sort((a, b) => a.scores.reduce((order, own, n) => order || b.scores[n] - own, 0))[0];
}

/**
 * Scrolls each box around a hit, and then the page, unless the hit is in view.
 * @param {Hit} hit
 */
function scrollToHit({ range, holder }) {
  if (!holder.checkVisibility()) return;
  for (let box = holder; box.parentElement && box !== document.body; box = box.parentElement) {
    const [outer, inner] = [box, range].map((one) => one.getBoundingClientRect());
    if (inner.right > outer.right) box.scrollLeft += inner.left - outer.left - outer.width / 3;
    if (inner.bottom > outer.bottom) box.scrollTop += inner.top - outer.top - outer.height / 3;
  }
  const { top, bottom } = range.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight * 0.85) scrollBy(0, top - innerHeight / 3);
}

/**
 * A table may get its widths later, which moves a hit in it. That is followed until the reader acts.
 * @param {Hit} hit
 */
function keepInView(hit) {
  scrollToHit(hit);
  const row = hit.holder.closest("tr");
  if (!row) return;
  const observer = new ResizeObserver(() => scrollToHit(hit));
  observer.observe(row);
  for (const act of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(act, () => observer.disconnect(), { once: true, passive: true });
  }
}

/**
 * @param {Element} article
 * @param {string[]} asked The words, as the page spells them.
 * @param {boolean} isFresh If not, the browser restores the reader's own position.
 */
export function land(article, asked, isFresh) {
  const words = asked.slice(0, MOST_WORDS).flatMap((word) => word.trim().slice(0, 200) || []);
  // The words leave the address, which readers pass on, but stay with this step of the history.
  const address = new URL(location.href);
  if (address.searchParams.has("h")) address.searchParams.delete("h");
  history.replaceState({ ...history.state, words }, "", address);

  const passage = passageAt(article, article.querySelector(":target"));
  const hits = words.length ? find(passage, words) : [];
  if (!hits.length) return;
  const hit = best(hits);
  reveal(hit.panel ?? hit.holder);
  const annotation = hit.holder.closest(ANNOTATION);
  if (annotation instanceof HTMLElement) annotation.style.display = "list-item";
  if (isFresh) keepInView(hit);

  if (!CSS.highlights) return;
  const style = document.createElement("style");
  style.textContent = "::highlight(search) { background: #ffe98a; color: #000 }";
  document.head.append(style);
  CSS.highlights.set("search", new Highlight(...hits.map(({ range }) => range)));
  addEventListener("keydown", ({ key }) => key === "Escape" && CSS.highlights.delete("search"));
}
