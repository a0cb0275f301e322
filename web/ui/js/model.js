// Empties the model's form when its provider changes, so that a key goes only where it was meant to.

import { on } from "./page.js";

on("change", "#model-form [name=provider]", (element) => {
  const select = /** @type {HTMLSelectElement} */ (element);
  for (const input of select.form?.querySelectorAll("input") ?? []) {
    if (input.type !== "hidden") input.value = "";
    if (input.name === "model") input.placeholder = select.selectedOptions[0].dataset.suggested ?? "";
  }
});
