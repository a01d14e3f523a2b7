/**
 * @typedef {object} State
 * @property {number} version
 * @property {boolean} settled Whether every check has run.
 * @property {number} errors
 * @property {number} warnings
 * @property {boolean} urgent Whether there is an error, or a warning in this page.
 * @property {string[]} findings
 */

const SCROLL = "clusterdoc-scroll";
const FOLDED = "clusterdoc-folded";

/**
 * Shows the findings over the page, and reloads it when the site changes.
 * @param {string} events The address of the server's stream.
 * @param {State} first What the server knew when it made this page.
 */
export function preview(events, first) {
  /** @type {EventSource | undefined} */
  let stream;
  // A browser has about six connections for a host, so a hidden tab gives its own up.
  const connect = () => {
    stream?.close();
    if (document.hidden) return;
    stream = new EventSource(events);
    stream.onmessage = (event) => {
      /** @type {State} */
      const state = JSON.parse(event.data);
      if (state.version !== first.version) {
        stream?.close();
        sessionStorage.setItem(SCROLL, JSON.stringify([location.href, scrollX, scrollY]));
        location.reload();
      } else if (state.settled) {
        show(state);
      }
    };
  };
  document.addEventListener("visibilitychange", connect);
  connect();
  show(first);

  const [href, left, top] = JSON.parse(sessionStorage.getItem(SCROLL) ?? "[]");
  sessionStorage.removeItem(SCROLL);
  if (href === location.href) {
    const restore = () => scrollTo({ left, top, behavior: "instant" });
    restore();
    addEventListener("load", restore);
  }
}

/** @param {State} state */
function show({ errors, warnings, urgent, findings }) {
  document.getElementById("clusterdoc-findings")?.remove();
  if (findings.length === 0) return;
  const panel = element(
    "details",
    `position:fixed;z-index:1000;inset:auto 12px 12px auto;max-width:calc(100vw - 24px);
     max-height:55vh;overflow:auto;border-radius:8px;background:#1b1d23;color:#f2f2f2;
     font:13px/1.45 ui-monospace,monospace;box-shadow:0 4px 24px #0008`,
  );
  panel.id = "clusterdoc-findings";
  const title = element(
    "summary",
    `position:sticky;top:0;left:0;padding:8px 14px;cursor:pointer;font-weight:700;color:#fff;
     background:${errors > 0 ? "#b3261e" : "#7a5900"}`,
    `${amount(errors, "error")}, ${amount(warnings, "warning")}`,
  );
  title.addEventListener("click", () => sessionStorage.setItem(FOLDED, panel.open ? `${errors}` : ""));
  panel.open = urgent && sessionStorage.getItem(FOLDED) !== `${errors}`;
  const more = errors + warnings - findings.length;
  const texts = more > 0 ? [...findings, `${more} more are in the terminal.`] : findings;
  panel.append(title, ...texts.map((text) => element("pre", "margin:14px;font:inherit", text)));
  document.body.append(panel);
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} style
 * @param {string} [text]
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, style, text = "") {
  const made = document.createElement(name);
  made.style.cssText = style;
  made.textContent = text;
  return made;
}

/**
 * @param {number} count
 * @param {string} noun
 * @returns {string}
 */
function amount(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
