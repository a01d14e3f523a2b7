// Draws the page's Mermaid diagrams, and draws them again when the colour scheme changes.
// Until then, and wherever it fails, the reader has the diagram's text.

import { keepLabelsLegible, ownScheme, schemeOf, themeFor } from "./mermaid/colours.js";
import { element } from "./widgets.js";

/**
 * @typedef {object} Mermaid
 * @property {(settings: object) => void} initialize
 * @property {(id: string, text: string, within: Element) => Promise<{ svg: string }>} render
 */
/** @typedef {{ source: Element, text: string, box: HTMLElement }} Diagram */

const LIBRARY = new URL("../mermaid/mermaid.esm.min.js", import.meta.url).href;
const STYLES = new URL("../css/mermaid.css", import.meta.url).href;
/** A wide diagram shrinks to this share of its size, which keeps letters 11 pixels high, and then scrolls. */
const SMALLEST = 0.7;
/** A Gantt chart takes the width that it is given, so it is given at least this many pixels. */
const LEAST_ROOM = 700;

let drawings = 0;

/** @param {Element} article */
export async function draw(article) {
  document.head.append(element("link", { rel: "stylesheet", href: STYLES }));
  await afterSiteScripts();
  // A site that loads a Mermaid of its own has started it by now.
  if (document.querySelector(".mermaid[data-processed]")) {
    article.querySelectorAll(".mermaid").forEach(layOnPaper);
    return;
  }
  const theirs = siteMermaid();
  const diagrams = [...article.querySelectorAll(".mermaid")]
    .map((source) => ({ source, text: textOf(source), box: element("div", { class: "cd-mermaid" }) }))
    .filter(({ source, text }) => text && !source.querySelector("svg"));
  if (!diagrams.length) return;
  /** @type {Mermaid} */
  const mermaid = theirs ?? (await import(LIBRARY)).default;
  let shown = "";
  const drawAll = async () => {
    const scheme = document.body.dataset.mdColorScheme === "slate" ? "dark" : "light";
    if (scheme === shown) return;
    shown = scheme;
    for (const diagram of diagrams) {
      const own = ownScheme(diagram.text);
      // The site's own Mermaid keeps the site's settings.
      if (!theirs) mermaid.initialize(settings(article, own ? {} : themeFor(scheme)));
      const svg = await drawOne(mermaid, diagram, article);
      if (!svg) continue;
      diagram.box.dataset.paper = own ?? (theirs ? schemeOf(svg) : scheme);
      keepLabelsLegible(diagram.box);
    }
  };
  let queue = drawAll();
  const again = () => (queue = queue.then(drawAll));
  new MutationObserver(again).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
}

/** Mermaid starts itself when the page has loaded. A page with no script of the site's need not wait. */
async function afterSiteScripts() {
  const ours = new URL(".", import.meta.url).href;
  /** @param {HTMLScriptElement} script */
  const mayLoadIt = ({ src, text }) => (src ? !src.startsWith(ours) : text.includes("mermaid"));
  if (![...document.scripts].some(mayLoadIt)) return;
  if (document.readyState !== "complete") {
    await new Promise((resolve) => addEventListener("load", resolve, { once: true }));
  }
  await new Promise((resolve) => setTimeout(resolve));
}

/**
 * The site's own Mermaid knows nothing of the reader's scheme, so what it draws gets the paper
 * that suits its text.
 * @param {Element} source
 */
function layOnPaper(source) {
  const follow = () => {
    const svg = source.querySelector(":scope > svg");
    if (!svg) return;
    source.classList.add("cd-mermaid");
    source.setAttribute("data-paper", schemeOf(svg));
  };
  follow();
  new MutationObserver(follow).observe(source, { childList: true });
}

/**
 * A Mermaid that the site has set up and left for the theme to start, as Material allows.
 * @returns {Mermaid | undefined}
 */
function siteMermaid() {
  const found = Reflect.get(window, "mermaid");
  return typeof found?.run === "function" ? found : undefined;
}

/**
 * What a diagram says. In raw HTML, the tags in its labels have become elements.
 * @param {Element} source
 */
function textOf(source) {
  const decoder = element("textarea");
  decoder.innerHTML = (source.querySelector(":scope > code") ?? source).innerHTML;
  const lines = decoder.value.split("\n");
  const indents = lines.filter((line) => line.trim()).map((line) => line.search(/\S/));
  const indent = indents.reduce((a, b) => Math.min(a, b), Infinity);
  return lines.map((line) => line.slice(indent)).join("\n").trim();
}

/**
 * @param {Element} article
 * @param {{ theme?: string, themeVariables?: object }} colours
 */
function settings(article, colours) {
  return {
    startOnLoad: false,
    // No diagram can loosen this: scripts in labels are taken out, and `click` calls nothing.
    securityLevel: "strict",
    suppressErrorRendering: true,
    fontFamily: getComputedStyle(article).fontFamily,
    ...colours,
  };
}

/**
 * @param {Mermaid} mermaid
 * @param {Diagram} diagram
 * @param {Element} article
 */
async function drawOne(mermaid, { source, text, box }, article) {
  // Text has no size in a closed tab, so it is measured elsewhere, under the same styles.
  const width = Math.max(article.clientWidth, LEAST_ROOM);
  const style = `position: fixed; top: 0; left: 0; width: ${width}px; visibility: hidden`;
  const bench = element("div", { class: "cd-mermaid-bench", style });
  article.append(bench);
  try {
    box.innerHTML = (await mermaid.render(`cd-mermaid-${++drawings}`, text, bench)).svg;
  } catch (fault) {
    if (!box.isConnected && !source.previousElementSibling?.matches(".cd-mermaid-fault")) {
      const reason = fault instanceof Error ? fault.message : String(fault);
      const summary = element("summary", {}, "This diagram cannot be drawn");
      source.before(element("details", { class: "cd-mermaid-fault warning" }, summary, element("p", {}, reason)));
    }
    return null;
  } finally {
    bench.remove();
  }
  const svg = box.querySelector("svg");
  const natural = svg?.viewBox.baseVal?.width;
  if (natural) box.style.setProperty("--cd-least", `${Math.round(natural * SMALLEST)}px`);
  if (!box.isConnected) {
    if (source.id) box.id = source.id;
    source.replaceWith(box);
    letKeyboardScroll(box);
  }
  return svg;
}

/** @param {HTMLElement} box */
function letKeyboardScroll(box) {
  new ResizeObserver(() => {
    if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }).observe(box);
}
