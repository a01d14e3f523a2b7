// Makes each image a link that shows it as large as the window allows, in a dialog with the page's
// other images. The classes and attributes are those of the MkDocs plugin `glightbox`.

import { element } from "./widgets.js";

/**
 * The keys of `[theme.zoom]`.
 * @typedef {object} Options
 * @property {boolean} manual
 * @property {string[]} skip_classes
 * @property {boolean} auto_caption
 * @property {string} caption_position
 * @property {boolean} loop
 * @property {boolean} zoomable
 * @property {boolean} touch_navigation
 * @property {boolean} draggable
 * @property {string} effect
 * @property {string} slide_effect
 * @property {string | null} width
 * @property {string | null} height
 * @property {string | null} background
 * @property {boolean} shadow
 */

/** @type {Options} */
const options = JSON.parse(document.querySelector("[data-zoom]")?.getAttribute("data-zoom") ?? "");
const SKIPPED = ["emojione", "twemoji", "gemoji", "off-glb", ...options.skip_classes];
/** How far a swipe goes, in pixels. */
const SWIPE = 50;

/** @param {HTMLImageElement} image */
function makeLink(image) {
  if (image.closest("a, button, summary, label, [popover]") || image.useMap) return;
  if (SKIPPED.some((name) => image.classList.contains(name))) return;
  if (options.manual && !image.classList.contains("on-glb")) return;
  const label = image.alt ? `Enlarge: ${image.alt}` : "Enlarge the image";
  const href = image.dataset.src ?? image.src;
  const link = element("a", { class: "glightbox", href, "aria-label": label, "aria-haspopup": "dialog" });
  const whole = image.closest("picture") ?? image;
  whole.replaceWith(link);
  link.append(whole);
}

/**
 * An attribute that the author has put on an image or on its link.
 * @param {HTMLAnchorElement} link
 * @param {string} name
 */
function dataOf(link, name) {
  return link.dataset[name] ?? link.querySelector("img")?.dataset[name];
}

/** @param {HTMLAnchorElement} link */
function figureOf(link) {
  const alt = link.querySelector("img")?.alt ?? "";
  const image = element("img", { src: link.href, alt, draggable: "false" });
  const title = dataOf(link, "title") ?? (options.auto_caption ? alt : "");
  const typed = dataOf(link, "description") ?? "";
  // A description may name the class of a hidden element that holds it.
  const holder = /^\.[\w-]+$/.test(typed) && document.getElementsByClassName(typed.slice(1))[0];
  const description = holder ? [...holder.cloneNode(true).childNodes] : [typed].filter(Boolean);
  const side = dataOf(link, "captionPosition") ?? options.caption_position;
  const figure = element("figure", { "data-side": side }, image);
  if (title || description.length > 0) {
    figure.append(element("figcaption", {}, element("strong", {}, title), element("div", {}, ...description)));
  }
  return { figure, image };
}

/**
 * @param {string} title
 * @param {string} path Its icon.
 * @param {() => void} act
 */
function button(title, path, act) {
  const made = element("button", { type: "button", class: "cd-button", title });
  made.innerHTML = `<svg class="cd-icon" viewBox="0 0 24 24"><path d="${path}"/></svg>`;
  made.addEventListener("click", act);
  return made;
}

/**
 * A width or height of the options as a length, or `null` if it sets no limit.
 * @param {string | null} typed A share is one of the stage, and a bare number is pixels.
 * @param {string} hundredth The unit for a hundredth of the stage.
 */
function lengthOf(typed, hundredth) {
  const length = typed?.replaceAll("%", hundredth).replace(/^[\d.]+$/, "$&px");
  return length && CSS.supports("max-width", `calc(${length})`) ? length : null;
}

/**
 * Calls `step` after a swipe to either side.
 * @param {HTMLElement} stage
 * @param {(by: number) => void} step
 * @returns {() => boolean} Whether the last press was a swipe, and so no click.
 */
function followSwipes(stage, step) {
  let [start, distance] = [0, 0];
  stage.addEventListener("pointerdown", ({ clientX }) => (start = clientX));
  stage.addEventListener("pointerup", ({ clientX, pointerType }) => {
    distance = Math.abs(clientX - start);
    const isWanted = pointerType === "mouse" ? options.draggable : options.touch_navigation;
    if (isWanted && distance > SWIPE) step(Math.sign(start - clientX));
  });
  return () => distance > SWIPE;
}

/**
 * @param {HTMLAnchorElement[]} links
 * @param {number} index
 */
function openGallery(links, index) {
  const stage = element("div", { class: "cd-stage", tabindex: "0", role: "group", "aria-label": "Image" });
  const count = element("span", { role: "status" });
  const isMagnified = () => magnify.getAttribute("aria-pressed") === "true";
  /** @param {boolean} on */
  const setMagnified = (on) => {
    magnify.setAttribute("aria-pressed", String(on));
    stage.toggleAttribute("data-magnified", on);
    stage.scrollTo((stage.scrollWidth - stage.clientWidth) / 2, (stage.scrollHeight - stage.clientHeight) / 2);
  };
  /** @param {number} by */
  const reach = (by) => (options.loop ? (index + by + links.length) % links.length : index + by);
  /** @param {number} by */
  const step = (by) => {
    const link = links[reach(by)];
    if (!link || (by && links.length < 2)) return;
    index = reach(by);
    const { figure, image } = figureOf(link);
    figure.dataset.effect = by ? options.slide_effect : options.effect;
    figure.style.setProperty("--cd-from", `${by * 3}rem`);
    stage.replaceChildren(figure);
    setMagnified(false);
    magnify.hidden = true;
    image.addEventListener("load", () => {
      magnify.hidden = !options.zoomable || image.naturalWidth <= image.width + 1;
    });
    if (links.length > 1) count.textContent = `${index + 1} of ${links.length}`;
    previous.setAttribute("aria-disabled", String(!links[reach(-1)]));
    next.setAttribute("aria-disabled", String(!links[reach(1)]));
  };
  const previous = button("Previous image", "m15 6-6 6 6 6", () => step(-1));
  const next = button("Next image", "m9 6 6 6-6 6", () => step(1));
  const magnify = button("Actual size", "m21 21-6-6m2-5A7 7 0 1 1 3 10a7 7 0 0 1 14 0M7 10h6m-3-3v6", () =>
    setMagnified(!isMagnified()),
  );
  const close = button("Close", "M6 6l12 12M18 6 6 18", () => dialog.close());
  close.autofocus = true;
  const bar = element("div", {}, ...(links.length > 1 ? [previous, count, next] : []), magnify, close);
  const dialog = element("dialog", { class: "cd-zoom", "aria-label": "Enlarged image" }, bar, stage);
  dialog.style.setProperty("--cd-width", lengthOf(options.width, "cqw"));
  dialog.style.setProperty("--cd-height", lengthOf(options.height, "cqh"));
  dialog.style.setProperty("--cd-background", options.background);
  dialog.toggleAttribute("data-shadow", options.shadow);

  const wasSwipe = followSwipes(stage, (by) => isMagnified() || step(by));
  stage.addEventListener("click", ({ target }) => {
    if (wasSwipe() || !(target instanceof Element) || target.closest("figcaption")) return;
    if (!target.matches("img")) dialog.close();
    else if (!magnify.hidden) magnify.click();
  });
  dialog.addEventListener("keydown", ({ key, altKey, metaKey }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !altKey && !metaKey && !isMagnified()) step(by);
  });
  dialog.addEventListener("close", () => dialog.remove());
  addEventListener("pagehide", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  step(0);
}

/** @type {HTMLElement | null} */
const article = document.querySelector(".md-content__inner, article");
article?.querySelectorAll("img").forEach(makeLink);
article?.addEventListener("click", (event) => {
  const links = [...article.querySelectorAll("a")].filter(
    (link) => link.matches(".glightbox") && (link.matches("[aria-haspopup]") || /\.(png|jpe?g|gif|svg|webp|avif)$/i.test(link.pathname)),
  );
  const clicked = links.find((link) => event.composedPath().includes(link));
  if (!clicked || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  // Images in closed tabs and of the other scheme are left out.
  const gallery = links.filter((link) => link.checkVisibility() && dataOf(link, "gallery") === dataOf(clicked, "gallery"));
  openGallery(gallery, gallery.indexOf(clicked));
});
