// Sends forms, and shows what came of them. docs/app.md describes the attributes.

import { parse } from "./morph.js";
import { confirmed, Failure, on, redraw, request, showSheet, toast, update, words } from "./page.js";

/** @typedef {{output?: Record<string, unknown> | null, saved: boolean, open?: boolean, html: string}} Outcome */

const sent = "form:is([data-action], [data-tool], [data-post], [data-ask])";

// A field can shadow any property of its form, so forms are reached through prototypes.
const { requestSubmit, reset } = HTMLFormElement.prototype;

/**
 * @param {HTMLFormElement} form
 * @param {HTMLElement | null} [submitter]
 */
function fieldsOf(form, submitter) {
  return new URLSearchParams([...new FormData(form, submitter)].map(([name, value]) => [name, String(value)]));
}

/**
 * @param {URLSearchParams} fields
 * @param {File[]} files
 */
function withFiles(fields, files) {
  const data = new FormData();
  for (const [name, value] of fields) data.append(name, value);
  for (const file of files) data.append("files", file);
  return data;
}

/** @param {DOMStringMap} data */
function pathOf({ action, tool, ask, post, root = "" }) {
  if (action) return `/ui/actions/${action}`;
  if (tool) return `/ui/tools/${tool}`;
  return ask ? `${root}/ui/ask/${ask}` : (post ?? "");
}

/**
 * The idempotency keys of requests that got no answer, by what they asked.
 * @type {Map<string, string>}
 */
const unanswered = new Map();

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} body
 * @returns {Promise<Outcome>}
 */
async function send(form, body) {
  const path = pathOf(form.dataset);
  const picker = /** @type {HTMLInputElement | null} */ (form.querySelector("#files"));
  const files = [...(picker?.files ?? [])];
  const asked = `${path}?${body}${files.map(({ name, size }) => `&${name}=${size}`)}`;
  const key = unanswered.get(asked) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  unanswered.delete(asked);
  const section = form.closest("[data-section]")?.getAttribute("data-section") ?? "";
  const headers = { "Idempotency-Key": key, "Kaopu-Card": form.dataset.card ?? "", "Kaopu-Section": section };
  try {
    return JSON.parse(await request(path, { method: "POST", body: files.length ? withFiles(body, files) : body, headers }));
  } catch (error) {
    if (error instanceof Failure && [0, 502, 504].includes(error.status)) unanswered.set(asked, key);
    throw error;
  }
}

/** Whether another page is loading. Until it arrives, this one sends nothing more. */
let leaving = false;

addEventListener("pageshow", () => {
  leaving = false;
});

/**
 * Returns the sheet or chat answer that holds a form, if it is drawn from a source of its own.
 * @param {HTMLFormElement} form
 */
const sourceOf = (form) => form.parentElement?.closest("[data-src]:not(.draft)");

/**
 * Puts a form's card or drafts where it asked.
 * @param {HTMLFormElement} form
 * @param {string} html
 */
function place(form, html) {
  const { card, into = card ? "" : "sheet" } = form.dataset;
  const content = parse(html);
  const draft = form.closest(".draft");
  const holder = Object.assign(document.createElement("div"), { className: "stack" });
  holder.dataset.section = form.closest("[data-section]")?.getAttribute("data-section") ?? "";
  if (draft && form.matches(".decision")) {
    const ids = [...content.children].map((fresh) => fresh.id);
    update(() => draft.replaceWith(content));
    document.getElementById(ids.at(-1) ?? "")?.focus({ preventScroll: true });
  } else if (into === "sheet") {
    holder.append(content);
    content.append(holder);
    if (!form.closest("#sheet")) form.closest("dialog")?.close();
    showSheet(content);
  } else {
    const target = into ? document.querySelector(into) : holder;
    update(() => {
      target?.replaceChildren(content);
      (into ? target : form)?.setAttribute("data-settled", "");
      if (into) return;
      holder.toggleAttribute("data-keep");
      holder.toggleAttribute("data-outcome");
      form.toggleAttribute("hidden");
      form.after(holder);
    });
    /** @type {HTMLElement | null | undefined} */ (target?.querySelector("[autofocus]"))?.focus();
  }
}

// An outcome that stands in for a form goes when that form does.
document.addEventListener("kaopu:drawn", () => {
  for (const outcome of document.querySelectorAll("[data-outcome]")) {
    if (!outcome.previousElementSibling?.matches("form[data-settled]")) outcome.remove();
  }
});

/**
 * @param {HTMLFormElement} form
 * @param {Outcome} outcome
 * @param {boolean} untouched Whether the fields are still as they were sent.
 */
async function conclude(form, { output, saved, open, html }, untouched) {
  if (open) {
    // Nothing is saved yet, so the draft is shown in place of whatever would follow a save.
    if (!form.closest("#sheet")) form.closest("dialog")?.close();
    reset.call(form);
    showSheet(parse(html));
    return redraw();
  }
  const { card, ask, done = saved ? words.saved : "", then = ask && !form.closest(".chat") ? "{path}" : "" } = form.dataset;
  if (then) {
    sessionStorage.setItem("toast", done);
    const fill = (/** @type {string} */ _, /** @type {string} */ name) => encodeURIComponent(String(output?.[name] ?? ""));
    leaving = true;
    location.assign(then === "{path}" ? String(output?.path) : then.replace(/\{(\w+)\}/g, fill));
    return;
  }
  if (ask && location.pathname !== output?.path) history.replaceState(null, "", String(output?.path));
  const source = sourceOf(form);
  if (html) place(form, html);
  else form.closest("dialog")?.close();
  toast(done);
  if (card) return;
  const instant = form.matches("[data-auto]");
  if (untouched && !instant) reset.call(form);
  const before = String(fieldsOf(form));
  await Promise.all([redraw(), source?.isConnected && !source.closest("dialog:not([open])") && redraw(source)]);
  if (untouched && instant && before === String(fieldsOf(form))) reset.call(form);
  form.dispatchEvent(new Event("kaopu:sent", { bubbles: true }));
}

/**
 * Draws the page again, because what a form showed has changed. Its dialog closes, so that the person sees the change.
 * @param {HTMLFormElement} form
 */
async function showCurrent(form) {
  const source = sourceOf(form);
  const dialog = form.closest("dialog");
  if (!source || !dialog?.contains(source)) dialog?.close();
  form.closest("[data-settled]")?.removeAttribute("data-settled");
  await Promise.all([redraw(), source && redraw(source).catch(() => dialog?.close())]);
}

/**
 * @param {HTMLFormElement} form
 * @param {Failure} failure
 */
async function refuse(form, failure) {
  if (form.matches("[data-auto]")) reset.call(form);
  if (failure.code === "stale") await showCurrent(form);
  if (["stale", "switched"].includes(failure.code)) throw failure;
  if (form.matches("[data-auto]") || !form.matches(".decision, :has(input:not([type=hidden]), textarea, select)")) throw failure;
  const notice = Object.assign(document.createElement("p"), { className: "notice bad form-error", role: "alert", textContent: failure.message });
  notice.toggleAttribute("data-keep");
  form.append(notice);
}

/** @type {WeakSet<HTMLFormElement>} */
const busy = new WeakSet();

on("submit", sent, async (element, event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (element);
  if (leaving || busy.has(form)) return;
  const body = fieldsOf(form, event.submitter);
  const typed = String(fieldsOf(form));
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !(await confirmed(question))) {
    if (form.matches("[data-auto]")) reset.call(form);
    return;
  }
  busy.add(form);
  form.setAttribute("aria-busy", "true");
  form.querySelector(".form-error")?.remove();
  let untouched = true;
  try {
    const outcome = await send(form, body).catch((error) => refuse(form, error));
    untouched = typed === String(fieldsOf(form));
    if (outcome) await conclude(form, outcome, untouched);
    else untouched = true;
  } finally {
    busy.delete(form);
    form.removeAttribute("aria-busy");
  }
  if (!untouched && form.matches("[data-auto]")) requestSubmit.call(form);
});

on("change", `${sent}[data-auto]`, (form) => requestSubmit.call(form));

let typing = 0;

on("input", `form[data-auto]:not(${sent})`, (form) => {
  clearTimeout(typing);
  typing = setTimeout(() => requestSubmit.call(form), 150);
});

on("submit", `form[data-auto]:not(${sent})`, (element, event) => {
  event.preventDefault();
  const sheet = element.closest("#sheet [data-src]");
  const url = new URL(element.getAttribute("action") ?? "", new URL(sheet?.getAttribute("data-src") ?? "", location.href));
  url.search = String(fieldsOf(/** @type {HTMLFormElement} */ (element), event.submitter));
  if (sheet) sheet.setAttribute("data-src", url.pathname + url.search);
  else history.replaceState(null, "", url);
  return redraw(sheet);
});
