// What a person has typed and not sent. It outlasts a reload, Back, the other language and a run that moves on.
// Text whose field has gone is shown to its writer until they discard it.

import { READER, all, fieldsOf, personalise, saying } from "./dom.js";

/** @typedef {import("./dom.js").Field} Field */
/** @typedef {{key: string, value: string, base: string, isText: boolean, isFile: boolean, isChoice: boolean, files?: FileList | null}} Typed */

const STORED = `lockgate ${READER} ${location.pathname}`;

/** What has no field on the page as it is now. It may get one, as when the route or the run changes. */
let pending = /** @type {Typed[]} */ (history.state?.[STORED] ?? JSON.parse(sessionStorage.getItem(STORED) ?? "[]"));

// A link that names the tables to ask of wins over an earlier choice.
const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
if (arrival?.type === "navigate" && new URLSearchParams(location.search).get("tables")) {
  pending = pending.filter(({ isChoice, isFile }) => !isChoice && !isFile);
}

/** @param {Field} field */
const isTicked = (field) => field.type === "checkbox" || field.type === "radio";

/** @param {Field} field */
const groupOf = (field) => /** @type {HTMLElement | null} */ (field.closest("[data-draft]"))?.dataset.draft;

/** @param {Field} field */
const keyOf = (field) => `${groupOf(field)}|${field.name}|${isTicked(field) ? field.value : ""}`;

/** @param {Field} field */
function valueOf(field) {
  if (field.type === "file") return [...(field.files ?? [])].map((file) => file.name).join(", ");
  return isTicked(field) ? String(field.checked) : field.value;
}

/**
 * What the server wrote in it.
 * @param {Field} field
 */
function baseOf(field) {
  if (field instanceof HTMLSelectElement) return [...field.options].find((option) => option.defaultSelected)?.value ?? "";
  return isTicked(field) ? String(field.defaultChecked) : field.defaultValue;
}

/** @param {Field} field */
export const isChanged = (field) => valueOf(field) !== baseOf(field);

/** @param {ParentNode} place */
const draftFields = (place) => fieldsOf(place).filter((field) => field.type !== "hidden" && groupOf(field));

/**
 * @param {ParentNode} place
 * @returns {Typed[]}
 */
function typedIn(place) {
  const fields = draftFields(place);
  // Which tables are chosen by default can change, so the choice is kept with whatever was typed about them.
  const isKept = (/** @type {Field} */ field) => (field.type === "radio" ? field.checked : isChanged(field));
  return (fields.some((field) => field.name !== "by" && isChanged(field)) ? fields : [])
    .filter(isKept)
    .map((field) => ({
      key: keyOf(field),
      value: valueOf(field),
      base: baseOf(field),
      isText: ["text", "textarea"].includes(field.type) && field.name !== "by",
      isFile: field.type === "file",
      isChoice: field.type === "radio",
      files: field.files,
    }));
}

/** @param {Typed[]} typed */
const storable = (typed) => typed.map((one) => ({ ...one, files: undefined }));

export function save() {
  if (history.state) history.replaceState(null, "");
  sessionStorage.setItem(STORED, JSON.stringify(storable([...pending, ...typedIn(document)])));
}

/**
 * Whether it could be put back. An edit must not land on a wording that its writer has not seen.
 * @param {Typed} typed
 * @param {Field | undefined} field
 */
function putBack({ value, base, isFile, isChoice, files }, field) {
  if (!field || valueOf(field) === value) return Boolean(field);
  if ((baseOf(field) !== base && !isChoice) || (isFile && !files)) return false;
  if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) return false;
  if (isFile) field.files = files ?? null;
  else if (isTicked(field)) field.checked = value === "true";
  else field.value = value;
  return true;
}

/** Puts back all that has a field, and says whether there was any. */
export function restore() {
  const fields = new Map(draftFields(document).map((field) => [keyOf(field), field]));
  const before = pending.length;
  pending = pending.filter((typed) => !putBack(typed, fields.get(typed.key)));
  // Nothing that will be sent may lie hidden.
  for (const field of [...fields.values()].filter(isChanged)) {
    for (const details of all(document, "details")) if (field.name !== "by" && details.contains(field)) details.toggleAttribute("open", true);
  }
  return pending.length < before;
}

/** The fields of such a run may yet come back. */
export const isUnderWay = () => Boolean(document.querySelector("#run:is([data-status=queued], [data-status=running])"));

/** Asks again for files and tables that are gone, so that nothing runs on others. Then forgets all that has no field. */
export function settle() {
  if (isUnderWay()) return;
  const fields = new Map(draftFields(document).map((field) => [keyOf(field), field]));
  for (const { key, value, isFile } of pending) if (isFile) askAgain(fields.get(key), saying("file-lost", value));
  if (pending.some(({ isChoice }) => isChoice)) {
    for (const field of fields.values()) if (field.type === "radio") Object.assign(field, { checked: false, required: true });
  }
  pending = pending.filter((typed) => typed.isText && document.getElementById("run"));
}

/**
 * Empties a field for files, whose form is then not sent until they are chosen again.
 * @param {Field | undefined} field
 * @param {HTMLElement} why
 */
export function askAgain(field, why) {
  if (!field) return;
  Object.assign(field, { value: "", required: true });
  field.closest("label")?.after(why);
  field.addEventListener("change", () => why.remove(), { once: true });
}

export function showUnsent() {
  document.getElementById("unsent-text")?.remove();
  const texts = pending.filter((typed) => typed.isText && typed.value.trim());
  if (!texts.length || isUnderWay()) return;
  const box = saying("unsent");
  const discard = /** @type {HTMLElement} */ (box.lastElementChild);
  discard.before(...texts.map(({ value }) => Object.assign(document.createElement("pre"), { textContent: value })));
  discard.addEventListener("click", () => {
    pending = [];
    save();
    box.remove();
  });
  document.querySelector("main")?.prepend(box);
}

/**
 * Puts `fresh` in place of `old`, keeping what was typed, opened and in focus.
 * @param {Element} old
 * @param {Element} fresh
 */
export function replace(old, fresh) {
  const focused = draftFields(old).find((field) => field === document.activeElement);
  const [focusKey, start, end] = focused ? [keyOf(focused), focused.selectionStart, focused.selectionEnd] : [];
  pending.push(...typedIn(old));
  for (const open of all(old, "details[open][id]")) fresh.querySelector(`#${CSS.escape(open.id)}`)?.setAttribute("open", "");
  old.replaceWith(fresh);
  restore();
  personalise(fresh);
  const twin = draftFields(fresh).find((field) => keyOf(field) === focusKey);
  twin?.focus({ preventScroll: true });
  if (typeof start === "number") twin?.setSelectionRange?.(start, end ?? start);
}

/**
 * Forgets the fields that were sent. A question stays with its place in the browser's history, for Back.
 * @param {HTMLFormElement} form
 * @param {Field[]} sent
 */
export function forget(form, sent) {
  const [typed, keys] = [typedIn(document), new Set(sent.map(keyOf))];
  sessionStorage.setItem(STORED, JSON.stringify(storable([...pending, ...typed.filter(({ key }) => !keys.has(key))])));
  if (form.id === "ask") history.replaceState({ [STORED]: storable(typed) }, "");
}
