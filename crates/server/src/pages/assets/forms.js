// Sends a form without leaving the page, so that a refusal or a question loses nothing.

import { fieldsOf, headers, parsed, personalise, rememberName, saying } from "./dom.js";
import { askAgain, forget } from "./drafts.js";

/** @typedef {import("./dom.js").Field} Field */

/** @type {string | undefined} What the run waited for when this page first showed it waiting. */
let openedAt;

/** @type {string | undefined} */
let suggested;

export function noteTicket() {
  openedAt ??= document.getElementById("run")?.dataset.ticket;
}

/**
 * A browser will not send a file that has changed on disk, and reports that as a fault of the network.
 * @param {HTMLFormElement} form
 */
async function askForChangedFiles(form) {
  let isAny = false;
  for (const field of fieldsOf(form)) {
    for (const file of [...(field.files ?? [])]) {
      if (await file.slice(0, 1).arrayBuffer().then(() => false, () => true)) {
        askAgain(field, saying("file-changed", file.name));
        isAny = true;
      }
    }
  }
  return isAny;
}

/**
 * Gives the server's answer, or else what to tell the person. That is nothing if it has been said beside a field.
 * @param {HTMLFormElement} form
 * @param {string} address
 * @param {FormData} data
 * @param {AbortSignal} [signal]
 * @returns {Promise<Response | HTMLElement | null>}
 */
export async function post(form, address, data, signal) {
  // A body past the limit is cut off by the server, and the browser would not show why.
  const size = [...data.values()].reduce((sum, value) => sum + (value instanceof File ? value.size : 0), 0);
  const limit = Number(form.dataset.limit ?? Infinity);
  if (size > limit) return saying("too-large", String(limit / 2 ** 20));
  const pairs = () => new URLSearchParams([...data].map(([name, value]) => [name, String(value)]));
  const body = form.enctype === "multipart/form-data" ? data : pairs();
  
  try {
    const response = await fetch(address, { method: "POST", body, headers: headers(), signal });
    if (response.ok) return response;
    if (response.status === 401) return saying("signed-out");
    const said = parsed(await response.text()).getElementById("said");
    if (said) personalise(said);
    return said ?? saying("offline");
  } catch {
    return signal?.aborted || (await askForChangedFiles(form)) ? null : saying("offline");
  }
}

/**
 * The fields whose values a form sends. Any verdict must know of the edits to the words, whichever form has them.
 * @param {HTMLFormElement} form
 */
function fieldsSentBy(form) {
  const parts = form.matches(".verdict") ? document.getElementById("parts") : null;
  return [...new Set([...fieldsOf(form), ...(parts ? fieldsOf(parts) : [])])];
}

/** @param {ParentNode} form */
export const clearSaid = (form) => form.querySelector(".told")?.remove();

/** @param {SubmitEvent} event */
export async function submitted(event) {
  const form = /** @type {HTMLFormElement} */ (event.target);
  const address = form.getAttribute("action") ?? "";
  if (address === "/sign-out") sessionStorage.clear();
  if (!/^\/(runs|tables)/.test(address)) return;
  event.preventDefault();
  if (form.ariaBusy) return;
  const pressed = /** @type {HTMLButtonElement | null} */ (event.submitter);
  const fields = fieldsSentBy(form);
  const data = new FormData(form, pressed);
  // A suggestion is asked in place of what is typed, also after the page has put a question about it.
  if (pressed?.name !== "sure") suggested = pressed?.name === "question" ? pressed.value : undefined;
  if (suggested) data.set("question", suggested);
  for (const field of fields) if (field.form !== form) data.append(field.name, field.value);
  if (form.matches(".verdict") && openedAt) data.append("opened", openedAt);
  if (data.get("by")) rememberName(String(data.get("by")));

  form.ariaBusy = "true";
  clearSaid(form);
  const answer = await post(form, address, data);
  if (answer instanceof Response) {
    // A form that goes back is asked again, and its answers are then still wanted.
    const unsent = pressed?.value === "revise" ? /^answer\./ : suggested && form.id !== "ask" ? /^question$/ : /^$/;
    forget(form, fields.filter(({ name }) => !unsent.test(name)));
    return location.assign(answer.url);
  }
  form.ariaBusy = null;
  answer?.classList.add("told");
  if (answer) (form.querySelector(".said") ?? form).append(answer);
  form.querySelector(".told, label + .refusal")?.scrollIntoView({ block: "nearest" });
}
