// Starts the other scripts, follows a run, and changes the language in place.

import { READER, all, headers, parsed, personalise } from "./dom.js";
import { isUnderWay, replace, restore, save, showUnsent } from "./drafts.js";
import { clearSaid, noteTicket, submitted } from "./forms.js";
import { catchUp, edited } from "./hints.js";
import { furnish, markChanges } from "./report.js";

/** In milliseconds: how often a run is looked at while it is under way, and while it waits. */
const [SOON, LATER] = [200, 2000];

/** All that must follow once the page, or the run on it, is new. */
async function arrived() {
  noteTicket();
  markChanges();
  for (const frame of all(document, "iframe")) furnish(/** @type {HTMLIFrameElement} */ (frame));
  await catchUp();
  showUnsent();
}

/** @param {string} address */
const textAt = (address) =>
  fetch(address, { headers: headers() }).then((response) => (response.ok ? response.text() : "")).catch(() => "");

async function follow() {
  const now = () => document.getElementById("run");
  for (let run = now(); run?.dataset.follow; run = now()) {
    const { follow: address, records } = run.dataset;
    await new Promise((go) => setTimeout(go, isUnderWay() ? SOON : LATER));
    const latest = document.hidden ? "" : await textAt(address);
    const fresh = latest && latest !== records ? parsed(await textAt(location.href)).getElementById("run") : null;
    // A form that is on its way must keep its place, for the answer.
    if (fresh && run.isConnected && !run.querySelector("[aria-busy=true]")) {
      replace(run, fresh);
      await arrived();
    }
  }
}

/**
 * Without leaving the page, since no other page could be given the files that are chosen on this one.
 * @param {string} address
 */
async function changeLanguage(address) {
  const response = await fetch(address).catch(() => undefined);
  const page = parsed((await response?.text()) ?? "");
  if (page.querySelector("main")?.dataset.shownTo !== READER) return location.assign(address);
  history.replaceState(history.state, "", response?.url);
  Object.assign(document, { title: page.title }).documentElement.lang = page.documentElement.lang;
  replace(document.body, page.body);
  await arrived();
}

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a#language");
  if (!(link instanceof HTMLAnchorElement)) return;
  event.preventDefault();
  changeLanguage(link.href);
});
document.addEventListener("input", (event) => {
  // An answer to a question must not cover what was typed after it was put.
  const form = /** @type {HTMLInputElement} */ (event.target).form;
  for (const asked of form?.matches(".verdict") ? all(document, ".verdict") : [form]) if (asked?.querySelector(".told.question")) clearSaid(asked);
  edited(event);
  markChanges();
  save();
});
document.addEventListener("change", edited);
document.addEventListener("submit", submitted);
document.addEventListener("load", ({ target }) => target instanceof HTMLIFrameElement && furnish(target), true);

// The browser puts back the files that it remembers before this.
addEventListener("pageshow", ({ persisted }) => {
  for (const form of document.forms) form.ariaBusy = null;
  if (persisted) return;
  restore();
  arrived();
  follow();
});
personalise(document);
restore();
