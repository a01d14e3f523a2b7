// A site's own styles may colour the footer or the banner, and count on a colour of text that this
// theme does not have. Text that cannot be read there is made black or white.

/** @typedef {[red: number, green: number, blue: number, alpha: number]} Colour Each from 0 to 1. */

/** What WCAG asks of text. */
const ENOUGH = 4.5;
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

function mend() {
  for (const [element, colour] of mended) element.style.color = colour;
  mended.clear();
  document.body.append(probe);
  for (const element of document.querySelectorAll(":is(.md-footer, .md-banner) *")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const ground = (hasText || element.matches(".cd-button")) && behind(element);
    if (!ground || !(element instanceof HTMLElement)) continue;
    const [back, fore] = [lightness(ground), lightness(over(parse(getComputedStyle(element).color), ground))];
    if (Math.max(back / fore, fore / back) >= ENOUGH) continue;
    mended.set(element, element.style.color);
    element.style.setProperty("color", back / 0.05 > 1.05 / back ? "#000" : "#fff", "important");
  }
  probe.remove();
}

mend();
addEventListener("load", mend);
new MutationObserver(mend).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
// Paper has no background, so white text must not stay.
addEventListener("beforeprint", () => mended.forEach((colour, element) => (element.style.color = colour)));
addEventListener("afterprint", mend);
