// The parts of a form that follow what is typed and chosen: the route with its inputs, and the preview of the tables.

import { fieldsOf, parsed } from "./dom.js";
import { isChanged, replace, restore, settle } from "./drafts.js";
import { post } from "./forms.js";

const ROUTE = /^(question|workflow_id|input\.model_(family_id|method))$/;
const TABLES = /^(data|tables|keep|entity|time|reading)(\.|$)/;

/** @type {Map<string, AbortController>} */
const asking = new Map();

/**
 * Asks the server about some of a form's fields, and shows each part that it sends. Only the latest answer counts.
 * @param {HTMLFormElement} form
 * @param {"route" | "preview"} part
 * @param {(name: string) => boolean} isSent
 */
async function update(form, part, isSent) {
  const address = form.dataset[part];
  if (!address || !form.querySelector(`#${part}`)) return;
  const data = new FormData();
  for (const [name, value] of new FormData(form)) {
    // A large file is not sent again at each pause in typing. The route then says what depends on it.
    const isSpared = part === "route" && value instanceof File && value.size > 2 ** 20;
    if (isSent(name)) data.append(name, isSpared ? new File([], value.name) : value);
  }
  const mine = new AbortController();
  asking.get(part)?.abort();
  asking.set(part, mine);
  const answer = await post(form, address, data, mine.signal);
  const html = answer instanceof Response ? await answer.text().catch(() => "") : "";
  if (mine.signal.aborted) return;
  // A preview of other files or settings must not stay.
  if (!html && part === "preview") form.querySelector("#preview")?.replaceChildren(answer instanceof HTMLElement ? answer : "");
  for (const fresh of [...parsed(html).body.children]) {
    const old = form.querySelector(`#${fresh.id}`);
    if (old && old.outerHTML !== fresh.outerHTML) replace(old, fresh);
  }
}

/** @param {HTMLFormElement} form */
async function updatePreview(form) {
  await update(form, "preview", (name) => TABLES.test(name) || name === "question" || name === "workflow_id");
  // A message about a table names the field that settles it.
  if (form.querySelector("#preview .refusal")) form.querySelector("#reading")?.setAttribute("open", "");
}

/**
 * @param {HTMLFormElement} form
 * @param {RegExp} names
 */
function empty(form, names) {
  const chosen = fieldsOf(form).filter((field) => names.test(field.name) && field.value);
  for (const field of chosen) field.value = "";
  return chosen.length > 0;
}

/** @param {HTMLFormElement} form */
async function updateRoute(form) {
  const where = () => ({ .../** @type {HTMLElement | null} */ (form.querySelector("#route"))?.dataset });
  const before = where();
  await update(form, "route", (name) => ROUTE.test(name) || (form.id === "ask" && TABLES.test(name)));
  const after = where();
  // A model that was chosen for one question is not meant for a question that names another.
  if (before.family && after.family !== before.family && empty(form, /^input\.model_(family_id|method)$/)) await updateRoute(form);
  if (after.workflow !== before.workflow) updatePreview(form);
}

/**
 * Kept tables are read as they are, so the fields for other files count only once those are chosen.
 * @param {HTMLFormElement} form
 */
function followChoiceOfTables(form) {
  const uploads = /** @type {HTMLFieldSetElement | null} */ (form.querySelector("#uploads"));
  if (uploads) uploads.disabled = Boolean(new FormData(form).get("tables"));
}

/** @type {number | undefined} */
let typing;

/** @param {Event} event */
export function edited({ target, type }) {
  const { form, name } = /** @type {HTMLInputElement} */ (target);
  if (!form) return;
  if (type === "input" && ROUTE.test(name)) {
    if (name === "input.model_family_id") empty(form, /^input\.model_method$/);
    clearTimeout(typing);
    typing = setTimeout(() => updateRoute(form).then(settle), 150);
  } else if (type === "change" && TABLES.test(name)) {
    followChoiceOfTables(form);
    updatePreview(form);
    if (form.id === "ask") updateRoute(form);
  }
}

/** Brings every form in step with what has been put back in it. Each field that comes back may lead to others. */
export async function catchUp() {
  for (const form of document.forms) {
    followChoiceOfTables(form);
    const changed = () => fieldsOf(form).filter(isChanged);
    const asked = () => changed().filter(({ name }) => ROUTE.test(name)).map(({ value }) => value).join("\n");
    for (let last = ""; asked() !== last; restore()) {
      last = asked();
      await updateRoute(form);
    }
    if (changed().some(({ name }) => TABLES.test(name)) || form.querySelector("#preview:empty")) updatePreview(form);
  }
  settle();
}
