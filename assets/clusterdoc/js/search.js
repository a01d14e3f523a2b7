// The search box and the search page.

import { element, remember, Results } from "./search/results.js";

const styled = new Promise((resolve) => {
  const link = element("link", {
    rel: "stylesheet",
    href: new URL("../css/search.css", import.meta.url).href,
  });
  link.onload = link.onerror = resolve;
  document.head.append(link);
});

/**
 * Gives the header's form a panel of results.
 * @param {HTMLFormElement} form
 */
export async function attach(form) {
  await styled;
  const list = element("div", { id: "search-results" });
  const share = element("a", { class: "search-share" }, "Open as a page");
  const panel = element("div", { class: "search-panel", tabindex: "-1", hidden: "" }, list);
  const close = element("button", { type: "button", class: "search-close" }, "Close");
  close.ariaLabel = "Close search";
  form.append(close, panel);
  const open = () => (panel.hidden = !search.input.value.trim());
  const shut = () => {
    panel.hidden = true;
    remember();
  };
  const search = new Results(form, list, (address) => {
    if (share.href !== address.href) panel.scrollTop = 0;
    share.href = address.href;
    if (history.state?.search || form.contains(document.activeElement)) open();
  });
  search.bar.append(share);
  share.onclick = (event) => search.leave(event);
  form.addEventListener("focusin", open);
  // Going to another window or page is a `focusout` too, but leaves the active element as it is.
  form.addEventListener("focusout", () =>
    setTimeout(() => form.contains(document.activeElement) || shut()),
  );
  form.onsubmit = async (event) => {
    event.preventDefault();
    await search.update();
    list.querySelector("a")?.click();
  };
  form.onkeydown = (event) => {
    if (event.key !== "Escape" || panel.hidden) return;
    event.preventDefault();
    search.input.focus();
    shut();
  };
  // Safari gives a button no focus, so the box would shrink from under the finger.
  close.onmousedown = (event) => event.preventDefault();
  close.onclick = () => {
    close.focus();
    close.blur();
  };
  search.resume();
  if (history.state?.search) {
    open();
    panel.focus();
  }
}

const form = document.querySelector("form#search-page");
const list = document.getElementById("search-results");
if (form instanceof HTMLFormElement && list) {
  const asked = new URLSearchParams(location.search);
  styled.then(() => {
    list.replaceChildren();
    const search = new Results(form, list, (to) => history.replaceState(history.state, "", to));
    search.cluster = asked.get("cluster") ?? "";
    search.input.value ||= asked.get("q") ?? "";
    search.input.focus();
    search.resume();
    form.onsubmit = (event) => {
      event.preventDefault();
      search.update();
    };
  });
}
