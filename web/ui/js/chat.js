// Follows the turn that is under way, and keeps the newest words in view.

import { morph, parse } from "./morph.js";
import { catchUp, on, update } from "./page.js";

/** @type {EventSource | undefined} */
let stream;

/** @param {number} pause Milliseconds before the page is drawn again. */
function rest(pause) {
  stream?.close();
  setTimeout(async () => {
    await catchUp();
    stream = undefined;
    follow();
  }, pause);
}

function follow() {
  const live = document.querySelector(".turn[data-live]");
  if (stream || !live) return;
  stream = new EventSource(live.getAttribute("data-live") ?? "");
  stream.onerror = () => rest(1000);
  stream.onmessage = ({ data }) => {
    const fresh = parse(data).firstElementChild;
    const turn = document.getElementById(live.id);
    if (!fresh || !turn) return;
    update(() => morph(turn, fresh));
    if (turn.hasAttribute("data-live")) return;
    /** @type {HTMLElement} */ (document.getElementById("status")).textContent = turn.querySelector(".answer")?.textContent ?? "";
    rest(0);
  };
}

const bottom = () => document.documentElement.scrollHeight - innerHeight;

/** Scrolls to the end, but not past the start of the newest turn. */
function showNewest() {
  const newest = document.querySelector(".chat-log > .turn:last-of-type");
  if (newest) scrollTo(0, Math.max(scrollY, Math.min(bottom(), scrollY + newest.getBoundingClientRect().top - 64)));
}

if (document.querySelector(".chat")) {
  let following = true;
  document.addEventListener("kaopu:drawing", () => {
    following = bottom() - scrollY < 120;
  });
  document.addEventListener("kaopu:drawn", () => {
    if (following) showNewest();
    follow();
  });
  document.addEventListener("kaopu:sent", ({ target }) => target instanceof Element && target.matches("[data-ask]") && showNewest());
  history.scrollRestoration = "manual";
  showNewest();
  follow();
  if (matchMedia("(pointer: fine)").matches) document.getElementById("message")?.focus({ preventScroll: true });
}

// In Studio, every way of asking does so as the chosen tier and language.
on("formdata", ".chat [data-ask]", (_, { formData }) => {
  for (const { name, value } of /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll(".persona [name]"))) formData.set(name, value);
});

const picker = () => /** @type {HTMLInputElement | null} */ (document.getElementById("files"));

/** Names the chosen files above the message, which then needs no text. */
function showAttached() {
  const names = [...(picker()?.files ?? [])].map(({ name }) => name);
  document.getElementById("attached")?.toggleAttribute("hidden", names.length === 0);
  document.querySelector("#attached span")?.replaceChildren(names.join(", "));
  document.getElementById("message")?.toggleAttribute("required", names.length === 0);
}

/** @param {FileList | null} files */
function attach(files) {
  const input = picker();
  if (input) input.files = files;
  document.querySelector("#composer .form-error")?.remove();
  showAttached();
}

document.addEventListener("kaopu:drawn", showAttached);
on("change", "#files", () => attach(picker()?.files ?? null));
on("click", "#attach", () => picker()?.click());
on("click", "#detach", () => attach(new DataTransfer().files));
on("paste", "#message", (_, { clipboardData }) => {
  if (clipboardData?.files.length && !clipboardData.getData("text/plain")) attach(clipboardData.files);
});

on("click", ".turn .edit", (button) => {
  const turn = /** @type {HTMLElement} */ (button.closest(".turn"));
  const question = turn.querySelector(".question");
  if (!turn.querySelector(".editor")) {
    question?.before(/** @type {HTMLTemplateElement} */ (document.getElementById("editor")).content.cloneNode(true));
    turn.querySelector(".editor [name=replace]")?.setAttribute("value", turn.id.slice("run-".length));
    turn.querySelector(".editor textarea")?.replaceChildren(question?.textContent ?? "");
  }
  /** @type {HTMLElement | null} */ (turn.querySelector(".editor textarea"))?.focus();
});
on("click", ".editor .cancel", (button) => button.closest(".editor")?.remove());

// Enter also picks a word in a Chinese input method, which Safari reports only as key code 229.
on("keydown", ".composer textarea, .editor textarea", (area, event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  if (matchMedia("(pointer: coarse)").matches) return;
  event.preventDefault();
  const { form, value } = /** @type {HTMLTextAreaElement} */ (area);
  if (value.trim() || picker()?.files?.length) form?.requestSubmit();
});
