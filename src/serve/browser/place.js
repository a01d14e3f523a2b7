// Keeps the reader's place over a reload: the open collapsibles, the chosen tabs and what is in view.

import { hash, pair } from "./pairing.js";
import { recall, remember } from "./storage.js";

/** @typedef {import("./pairing.js").Traits} Traits */
/** @typedef {Traits & { element: Element, written: number }} Part `written` is its first choice. */
/** @typedef {Traits & { written: number, choice: number, label: string }} Chosen */
/** @typedef {Traits & { top?: number }} Seen `top` is from the top of the window, if it was shown. */
/** @typedef {{ address: string, x: number, y: number, switches: Chosen[], blocks: Seen[] }} Place */

const HEADINGS = "h1, h2, h3, h4, h5, h6";
const BLOCKS = `${HEADINGS}, p, li, dt, dd, pre, tr, summary, figure, .tabbed-labels`;
const SWITCHES = "details, .tabbed-set";
/** For how long pictures and diagrams may still move the text once the page has loaded, in ms. */
const SETTLING = 3000;

/** @type {(set: Element) => HTMLInputElement[]} */
const buttonsOf = (set) => [...set.children].filter((child) => child instanceof HTMLInputElement);

/** @type {(part: Element) => string[]} The summary of a collapsible, or the labels of tabs. */
const labelsOf = (part) =>
  [...part.querySelectorAll(":scope > summary, :scope > .tabbed-labels > label")].map(
    (label) => label.textContent ?? "",
  );

/** @type {(part: Element) => number} Whether a collapsible is open, or which tab is chosen. */
const choiceOf = (part) =>
  part instanceof HTMLDetailsElement
    ? Number(part.open)
    : buttonsOf(part).findIndex((button) => button.checked);

/**
 * @param {Element} root
 * @param {string} selector
 * @returns {Part[]}
 */
function partsOf(root, selector) {
  let section = 0;
  const parts = [...root.querySelectorAll(`${HEADINGS}, ${selector}`)].flatMap((element) => {
    const words = [...element.childNodes].filter(
      (child) => !(child instanceof Element && child.matches("summary, .tabbed-labels")),
    );
    const text = hash(words.map((child) => child.textContent).join(""));
    if (element.matches(HEADINGS)) section = text;
    if (!element.matches(selector)) return [];
    const title = hash(element.localName + labelsOf(element).join());
    return { element, title, text, section, written: choiceOf(element) };
  });
  return parts.map((part, at) => ({
    ...part,
    around: hash(`${parts[at - 1]?.text} ${parts[at + 1]?.text}`),
  }));
}

/**
 * Leaves a collapsible or tabs as the reader had them, unless the author has just changed how
 * they start.
 * @param {Part} part
 * @param {Chosen} old
 */
function chooseAgain({ element, written }, old) {
  if (element instanceof HTMLDetailsElement) {
    if (written === old.written) element.open = old.choice === 1;
    return;
  }
  if (written !== old.written && old.choice === old.written) return;
  const [labels, buttons] = [labelsOf(element), buttonsOf(element)];
  const isInPlace = labels[old.choice] === old.label || !labels.includes(old.label);
  const chosen = isInPlace ? old.choice : labels.indexOf(old.label);
  if (!buttons[chosen]) return;
  buttons[chosen].checked = true;
  // The theme marks the chosen tab too. An event would make it change other sets as well.
  for (const row of element.querySelectorAll(":scope > :has(> .cd-chosen)")) {
    [...row.children].forEach((child, at) => child.classList.toggle("cd-chosen", at === chosen));
  }
}

/**
 * Keeps the window where `offset` is zero while the page settles, or until the reader moves it.
 * @param {() => number} offset How far the window has to be scrolled down.
 */
function hold(offset) {
  const page = document.documentElement;
  let height = 0;
  const correct = () => {
    height = page.scrollHeight;
    scrollBy({ top: offset(), behavior: "instant" });
  };
  const [resizes, listeners] = [new ResizeObserver(correct), new AbortController()];
  const release = () => {
    resizes.disconnect();
    listeners.abort();
  };
  /** @type {(type: string, listener: () => void) => void} */
  const on = (type, listener) => addEventListener(type, listener, { signal: listeners.signal });
  for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) on(type, release);
  on("load", () => {
    correct();
    on("scroll", () => height === page.scrollHeight && Math.abs(offset()) > 2 && release());
    setTimeout(release, SETTLING);
  });
  resizes.observe(document.body);
  correct();
}

/**
 * The part that was nearest to the top of the window and is still shown, with where it was.
 * @param {Part[]} blocks
 * @param {(Seen | undefined)[]} olds
 * @returns {{ element: Element, top: number } | undefined}
 */
function landmark(blocks, olds) {
  const kept = blocks.flatMap(({ element, text }, at) => {
    const { top, text: earlier } = olds[at] ?? {};
    if (top === undefined || !isShown(element)) return [];
    // Best is one in view that says what it said: an edited one may have been taken for another.
    const isInView = top >= 0 && top < innerHeight;
    const distance = Math.abs(top) + (isInView ? 0 : innerHeight) + (text === earlier ? 0 : innerHeight);
    return { element, top, distance };
  });
  return kept.sort((a, b) => a.distance - b.distance)[0];
}

/** @type {(element: Element) => boolean} */
const isShown = (element) => element.checkVisibility?.() ?? element.getClientRects().length > 0;

/** A page as it was written. It has to be made before the theme's scripts add to the page. */
export class Outline {
  constructor() {
    const root = document.querySelector("main") ?? document.documentElement;
    this.switches = partsOf(root, SWITCHES);
    this.blocks = partsOf(root, BLOCKS);
    /** @type {Place | null} The place in an earlier page, of which this one shows nothing. */
    this.unused = null;
  }

  /** @param {string} address Where the page will be, without its fragment. */
  save(address) {
    const switches = this.switches.map(({ element, ...traits }) => {
      const choice = choiceOf(element);
      return { ...traits, choice, label: labelsOf(element)[choice] ?? "" };
    });
    const blocks = this.blocks.map(({ element, ...traits }) => ({
      ...traits,
      top: isShown(element) ? element.getBoundingClientRect().top : undefined,
    }));
    remember("place", { ...(this.unused ?? { x: scrollX, y: scrollY, switches, blocks }), address });
    history.scrollRestoration = "manual";
  }

  restore() {
    /** @type {Place | null} */
    const place = recall("place");
    if (!place) return;
    remember("place", null);
    addEventListener("load", () => setTimeout(() => (history.scrollRestoration = "auto")));
    if (place.address !== location.pathname) return;
    pair(place.switches, this.switches).forEach((old, at) => old && chooseAgain(this.switches[at], old));
    const olds = pair(place.blocks, this.blocks);
    // A broken template may leave a page blank. The place is then kept for when it is mended.
    const isSamePage = olds.some((old, at) => old?.text === this.blocks[at].text);
    if (!isSamePage && document.documentElement.scrollHeight <= innerHeight) this.unused = place;
    const mark = place.y > 0 && isSamePage ? landmark(this.blocks, olds) : undefined;
    scrollTo({ left: place.x, behavior: "instant" });
    hold(() =>
      mark && isShown(mark.element)
        ? mark.element.getBoundingClientRect().top - mark.top
        : place.y - scrollY,
    );
  }
}
