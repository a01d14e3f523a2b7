// The preview's script. It comes first in a page, and the files of this folder go into it as one.

import { listen } from "./connection.js";
import { Panel } from "./panel.js";
import { Outline } from "./place.js";

/** @typedef {import("./panel.js").State} State */

/**
 * Shows the findings over the page, and reloads it when the site changes.
 * @param {string} link Leads to where the server is asked for news, at the top of the site.
 * @param {State} first What the server knew when it made this page.
 * @param {string} css
 */
export function preview(link, first, css) {
  // By then the page has been parsed, and none of its modules has run.
  document.addEventListener("readystatechange", () => start(link, first, css), { once: true });
}

/** @type {typeof preview} */
function start(link, first, css) {
  // A frame in another page of the preview is reloaded with that.
  if (window.frameElement?.ownerDocument.querySelector("[data-clusterdoc-reload]")) return;
  const events = new URL(link, location.href);
  const top = new URL(".", events);
  const outline = new Outline();
  const panel = new Panel(top, css);
  panel.show(first);

  const onState = (/** @type {State} */ state) => {
    if (state.version === first.version) {
      if (state.settled) panel.show(state);
      return true;
    }
    const path = pathNow(top.pathname, first, state);
    outline.save(path);
    if (path === location.pathname) location.reload();
    else location.replace(location.origin + path + location.search + location.hash);
    return false;
  };
  // By then the theme's scripts have run.
  addEventListener("DOMContentLoaded", () => {
    listen(events, first, onState, (trouble) => panel.warn(trouble));
    outline.restore();
  });
}

/**
 * Where this page is now. The site may have a new base, or the page a new address.
 * @param {string} top The path of the top of the site, to which a proxy may have added its own.
 * @param {State} first
 * @param {State} state
 * @returns {string}
 */
function pathNow(top, first, state) {
  const here = location.pathname;
  const hasMoved = state.address !== null && state.address !== first.address;
  if (!(hasMoved || state.base !== first.base) || !here.startsWith(top)) return here;
  const prefix = top.split("/").slice(0, 1 - first.base.split("/").length).join("/");
  const path = prefix + state.base + (hasMoved ? state.address : here.slice(top.length));
  return new URL(location.origin + path).pathname;
}
