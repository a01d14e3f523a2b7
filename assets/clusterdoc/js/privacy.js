// Asks for consent, and starts the site's analytics once it may. The answer is stored as Material
// for MkDocs stores it, so that sites' own scripts find it and readers are not asked again.

/**
 * What the page's own script and the providers put on the window.
 * @typedef {object} Globals
 * @property {(key: string) => Record<string, boolean> | null} [__md_get]
 * @property {(key: string, value: unknown) => void} [__md_set]
 * @property {() => void} [__md_analytics] A provider written for Material starts with this.
 * @property {unknown[]} [dataLayer] The queue of Google's script.
 */
const globals = /** @type {Globals} */ (/** @type {unknown} */ (window));
const KEY = "__consent";

/** @returns {Record<string, boolean> | null} The cookies that the reader has agreed to, if asked. */
function answer() {
  return globals.__md_get?.(KEY) ?? null;
}

/** @param {HTMLDialogElement} dialog */
function askForConsent(dialog) {
  const boxes = [...dialog.querySelectorAll("input")];
  const agreed = () => boxes.filter((box) => answer()?.[box.name]).map((box) => box.name).join();
  const atFirst = agreed();
  // Scripts look at the answer when the page loads, and one that runs can be stopped in no other way.
  const follow = () => agreed() !== atFirst && location.reload();
  const ask = () => {
    const earlier = answer();
    if (earlier) for (const box of boxes) box.checked = earlier[box.name] === true;
    if (!dialog.open) dialog.showModal();
    // The first link or button would take the focus, and a stray key must not answer.
    dialog.tabIndex = -1;
    dialog.focus();
  };
  const manage = dialog.querySelector("[value=manage]");
  /** @param {boolean} shown */
  const showBoxes = (shown) => {
    manage?.setAttribute("aria-expanded", String(shown));
    dialog.querySelector(".md-consent__settings")?.toggleAttribute("hidden", !shown);
  };
  manage?.addEventListener("click", () => showBoxes(manage.getAttribute("aria-expanded") !== "true"));
  dialog.addEventListener("submit", ({ submitter }) => {
    const ticked = boxes.filter((box) => box.checked && submitter?.getAttribute("value") === "accept");
    globals.__md_set?.(KEY, Object.fromEntries(ticked.map((box) => [box.name, true])));
    follow();
  });
  document.addEventListener("click", (event) => {
    if (!(event.target instanceof Element && event.target.closest(`a[href$="#${KEY}"]`))) return;
    event.preventDefault();
    showBoxes(true);
    ask();
  });
  // The reader may answer in another tab, or while this page sleeps in the back/forward cache.
  for (const type of ["storage", "pageshow"]) {
    addEventListener(type, (event) => {
      if (event instanceof StorageEvent && !event.key?.endsWith(KEY)) return;
      if (answer() && (type === "storage" || /** @type {PageTransitionEvent} */ (event).persisted)) dialog.close();
      follow();
    });
  }
  if (!answer()) ask();
}

/**
 * Loads Google Analytics, and tells it of the searches.
 * @param {string} id
 * @returns {(...words: unknown[]) => void} Sends a command.
 */
function startGoogle(id) {
  /** @type {(...words: unknown[]) => void} */
  const send = function () {
    // Google's script takes only an `arguments` object for a command.
    (globals.dataLayer ??= []).push(arguments);
  };
  send("js", new Date());
  send("config", id);
  const box = document.querySelector("form[role=search] input");
  if (box instanceof HTMLInputElement) {
    box.addEventListener("blur", () => box.value && send("event", "search", { search_term: box.value }));
  }
  const src = `https://www.googletagmanager.com/gtag/js?id=${encodeURIComponent(id)}`;
  document.head.append(Object.assign(document.createElement("script"), { src }));
  return send;
}

/**
 * Shows the question below the page. Another provider's script listens to the same buttons.
 * @param {HTMLFormElement} form
 * @param {((...words: unknown[]) => void) | undefined} send
 */
function askForFeedback(form, send) {
  const { url = "", title = "" } = form.dataset;
  for (const link of form.querySelectorAll("a[href]")) {
    const href = (link.getAttribute("href") ?? "").replaceAll("{url}", () => encodeURI(url));
    link.setAttribute("href", href.replaceAll("{title}", encodeURIComponent(title)));
  }
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const data = event.submitter?.dataset.mdValue;
    send?.("event", "feedback", { page: location.pathname, data });
    form.querySelector("fieldset")?.toggleAttribute("disabled", true);
    for (const note of form.querySelectorAll(".md-feedback__note > *")) {
      note.toggleAttribute("hidden", note.getAttribute("data-md-value") !== data);
    }
  });
  form.hidden = false;
}

const dialog = document.getElementById(KEY);
if (dialog instanceof HTMLDialogElement) askForConsent(dialog);

const analytics = document.getElementById("cd-analytics");
const isPreview = document.querySelector("[data-clusterdoc-reload]") !== null;
if (analytics && !isPreview) {
  const { google, html = "", needsConsent } = analytics.dataset;
  if (needsConsent === undefined || answer()?.analytics === true) {
    const send = google ? startGoogle(google) : undefined;
    analytics.append(document.createRange().createContextualFragment(html));
    globals.__md_analytics?.();
    const form = document.forms.namedItem("feedback");
    if (form) askForFeedback(form, send);
  }
}
