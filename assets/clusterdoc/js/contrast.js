// A site's own styles may colour the header, the footer or the banner, and count on a colour of text
// that this theme does not have. Text that cannot be read there is made black or white.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour Each from 0 to 1. */

/** What WCAG asks of text. */
const ENOUGH = 4.5;
/** The header has a centre's own colours, which stay if they can be read at all. */
const ENOUGH_IN_HEADER = 3;
const probe = Object.assign(document.createElement("i"), { hidden: true });

/** @param {string} css */
function parse(css) {
  probe.style.color = `color(from ${css} srgb r g b / alpha)`;
  const numbers = getComputedStyle(probe).color.match(/-?[\d.]+(e-?\d+)?/g) ?? [];
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbers.map(Number);
  return /** @type {Colour} */ ([red, green, blue, alpha]);
}

/**
 * @param {Colour} top
 * @param {Colour} below
 */
function over(top, below) {
  const mix = (/** @type {0 | 1 | 2} */ at) => top[at] * top[3] + below[at] * (1 - top[3]);
  return /** @type {Colour} */ ([mix(0), mix(1), mix(2), 1]);
}

/**
 * WCAG's relative luminance, with the constant that its ratio adds.
 * @param {Colour} colour
 */
function lightness([red, green, blue]) {
  const linear = (/** @type {number} */ it) => (it <= 0.04045 ? it / 12.92 : ((it + 0.055) / 1.055) ** 2.4);
  return 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
}

/**
 * Whether black stands out from it more than white does.
 * @param {Colour} colour
 */
function isLight(colour) {
  return lightness(colour) / 0.05 > 1.05 / lightness(colour);
}

/**
 * The colour behind an element's text, unless that is an image.
 * @param {Element | null} element
 * @returns {Colour | undefined}
 */
function behind(element) {
  if (!element) return [1, 1, 1, 1];
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  if (backgroundImage !== "none") return undefined;
  const own = parse(backgroundColor);
  const below = own[3] < 1 ? behind(element.parentElement) : own;
  return below && over(own, below);
}

/** @type {Map<HTMLElement, string>} Each element that was mended, and its own colour. */
const mended = new Map();

/**
 * @param {Element} element
 * @param {number} least The contrast that its text needs.
 */
function mendText(element, least) {
  const ground = behind(element);
  if (!ground || !(element instanceof HTMLElement)) return;
  const [back, fore] = [lightness(ground), lightness(over(parse(getComputedStyle(element).color), ground))];
  if (Math.max(back / fore, fore / back) >= least) return;
  mended.set(element, element.style.color);
  element.style.setProperty("color", isLight(ground) ? "#000" : "#fff", "important");
}

/**
 * In Material, a colour that a site sets on `:root` does not reach the dark scheme. Here it does, so
 * one that is light where the theme's is dark, or the reverse, gives way to the theme's.
 */
function keepSchemeDark() {
  const { body, documentElement } = document;
  const rule = [...document.styleSheets].find(({ href }) => href?.endsWith("/clusterdoc/css/colors.css"))?.cssRules[0];
  if (!(rule instanceof CSSStyleRule)) return;
  const names = [...rule.style].filter((name) => /^--md-(default|code|typeset)-/.test(name));
  for (const name of names) body.style.removeProperty(name);
  if (body.dataset.mdColorScheme !== "slate") return;
  const looksLight = (/** @type {string} */ css) => isLight(over(parse(css), [0, 0, 0, 1]));
  for (const name of names) {
    const ours = rule.style.getPropertyValue(name);
    const [above, theirs] = [documentElement, body].map((it) => getComputedStyle(it).getPropertyValue(name));
    if (theirs !== above || theirs.includes("light-dark(")) continue;
    if (looksLight(theirs) !== looksLight(ours)) body.style.setProperty(name, ours);
  }
}

function mend() {
  for (const [element, colour] of mended) element.style.color = colour;
  mended.clear();
  document.body.append(probe);
  keepSchemeDark();
  for (const bar of document.querySelectorAll(".md-header, .md-tabs")) mendText(bar, ENOUGH_IN_HEADER);
  for (const element of document.querySelectorAll(":is(.md-footer, .md-banner) *")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    if (hasText || element.matches(".cd-button")) mendText(element, ENOUGH);
  }
  probe.remove();
}

mend();
addEventListener("load", mend);
new MutationObserver(mend).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
// Paper has no background, so white text must not stay.
addEventListener("beforeprint", () => mended.forEach((colour, element) => (element.style.color = colour)));
addEventListener("afterprint", mend);
