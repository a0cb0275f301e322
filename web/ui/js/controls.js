// Links and buttons that act within the page.

import { parse } from "./morph.js";
import { on, request, showSheet, toast, update, words } from "./page.js";

on("click", "[data-sheet]", async (link, event) => {
  if (event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  showSheet(parse(await request(link.dataset.sheet ?? "", { headers: { "Kaopu-Part": "sheet" } })));
});

on("click", "[data-open]", (button, event) => {
  event.preventDefault();
  /** @type {HTMLDialogElement | null} */ (document.querySelector(button.dataset.open ?? ""))?.showModal();
});

on("click", "[data-close]", (button, event) => {
  event.preventDefault();
  button.closest("dialog")?.close();
});

// A press on the backdrop closes a dialog, unless it holds a secret that is shown only once.
on("mousedown", "dialog", (dialog, { target, clientX: x, clientY: y }) => {
  if (dialog.querySelector(".secret")) return;
  const box = dialog.getBoundingClientRect();
  if (target === dialog && (x < box.left || x > box.right || y < box.top || y > box.bottom)) /** @type {HTMLDialogElement} */ (dialog).close();
});

// navigator.clipboard is missing on a plain HTTP address, as a phone on the home network has.
on("click", "[data-copy]", (button, event) => {
  event.preventDefault();
  const area = Object.assign(document.createElement("textarea"), { value: button.dataset.copy, className: "sr-only", readOnly: true });
  button.after(area);
  area.select();
  if (document.execCommand("copy")) toast(words.copied);
  area.remove();
  button.focus();
});

on("click", "[data-step]", (button, event) => {
  event.preventDefault();
  const input = button.parentElement?.querySelector("input");
  input?.stepUp(Number(button.dataset.step));
  for (const type of ["input", "change"]) input?.dispatchEvent(new Event(type, { bubbles: true }));
});

// Replaces a link with the elements that data-more selects in the linked page.
on("click", "a[data-more]", async (link, event) => {
  event.preventDefault();
  const more = parse(await request(link.getAttribute("href") ?? "", { headers: { "Kaopu-Part": "sheet" } }));
  const next = link.nextElementSibling ?? link.parentElement?.nextElementSibling;
  const top = next?.getBoundingClientRect().top ?? 0;
  link.parentElement?.setAttribute("data-settled", "");
  update(() => link.replaceWith(...more.querySelectorAll(link.dataset.more ?? "")));
  if (next && link.hasAttribute("data-above")) scrollBy(0, next.getBoundingClientRect().top - top);
});
