// Sends files or a folder to an importer, asks before anything is replaced, and shows the progress and the report.

import { Failure, on, redraw, shown, showSheet, toast, words } from "./page.js";

/** @typedef {{path: string, file: File}} Upload */
/** @typedef {{summary: string, problems: {source: string, cause: string}[] | null, removedNames?: string[]}} Report */
/** @typedef {{replaced: string[] | null, removed: string[] | null, choices: string[], version: string}} Conflict */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Upload[]>}
 */
async function walk(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found;
    found.push(...(await Promise.all(batch.map(walk))).flat());
  }
}

/**
 * @param {string} path
 * @param {FormData} body
 * @param {(label: string, done: number, total: number) => void} progress
 * @returns {Promise<Report | Conflict>}
 */
function post(path, body, progress) {
  return new Promise((resolve, reject) => {
    const xhr = new XMLHttpRequest();
    let read = 0;
    const take = () => {
      const end = xhr.responseText.lastIndexOf("\n\n") + 1;
      for (const event of xhr.responseText.slice(read, end).split("\n\n")) {
        const [type, data] = ["event", "data"].map((field) => event.match(new RegExp(`^${field}: ?(.*)$`, "m"))?.[1] ?? "");
        if (type === "report") resolve(JSON.parse(data));
        if (type === "error" && JSON.parse(data).conflict) resolve(JSON.parse(data).conflict);
        if (type === "error") reject(new Failure(422, data));
        if (type !== "progress") continue;
        const { done, total } = JSON.parse(data);
        progress(`${words.importing} ${done} / ${total}`, done, total);
      }
      read = end;
    };
    xhr.upload.onprogress = ({ loaded, total }) => progress(words.uploading, loaded, total);
    xhr.onprogress = take;
    xhr.onloadend = () => {
      take();
      reject(new Failure(xhr.status, xhr.responseText));
    };
    xhr.open("POST", path);
    xhr.setRequestHeader("Accept", "text/event-stream");
    for (const [name, value] of Object.entries(shown)) xhr.setRequestHeader(name, value);
    xhr.send(body);
  });
}

/**
 * Copies one of the zone's templates, fills its lists, and drops those that stay empty.
 * @param {HTMLElement} zone
 * @param {string} name
 * @param {Record<string, string[] | null | undefined>} lists
 */
function fill(zone, name, lists) {
  const template = /** @type {HTMLTemplateElement} */ (zone.querySelector(`template[data-${name}]`));
  const content = /** @type {DocumentFragment} */ (template.content.cloneNode(true));
  for (const [key, lines] of Object.entries(lists)) {
    const section = /** @type {HTMLElement} */ (content.querySelector(`[data-list="${key}"]`));
    if (!lines?.length) section.remove();
    for (const line of lines ?? []) section.lastElementChild?.append(Object.assign(document.createElement("li"), { textContent: line }));
  }
  return content;
}

/**
 * @param {HTMLElement} zone
 * @param {Report} report
 */
function tell(zone, { summary, problems, removedNames }) {
  if (!problems?.length && !removedNames?.length) return toast(summary);
  const content = fill(zone, "report", { problems: problems?.map(({ source, cause }) => `${source}: ${cause}`), removed: removedNames });
  // The summary's last line names the removals, which the list shows in full.
  content.querySelector("p")?.append(removedNames?.length ? summary.slice(0, summary.lastIndexOf("\n")) : summary);
  showSheet(content);
}

/**
 * Returns the person's choice, or "" if they cancel or close the sheet.
 * @param {HTMLElement} zone
 * @param {Conflict} conflict
 * @returns {Promise<string>}
 */
function ask(zone, { replaced, removed, choices }) {
  const sheet = /** @type {HTMLDialogElement} */ (document.getElementById("sheet"));
  const content = fill(zone, "question", { replaced, removed });
  let choice = "";
  for (const button of content.querySelectorAll("button")) {
    const existing = button.dataset.existing ?? "";
    if (existing && !choices.includes(existing)) button.remove();
    button.onclick = () => {
      choice = existing;
      sheet.close();
    };
  }
  showSheet(content);
  return new Promise((resolve) => sheet.addEventListener("close", () => resolve(choice), { once: true }));
}

/**
 * Of a folder, only the accepted kinds of file are sent, and nothing hidden.
 * @param {HTMLElement} zone
 * @param {Upload[]} chosen
 */
async function upload(zone, chosen) {
  if (zone.hasAttribute("data-settled") || chosen.length === 0) return;
  const kinds = (zone.dataset.accept ?? "").toLowerCase().split(/\s*,\s*/);
  const wanted = (/** @type {string} */ path) => !/\/(\.|node_modules\/)/.test(path) && kinds.some((kind) => path.toLowerCase().endsWith(kind));
  const uploads = chosen.filter(({ path }) => !path.includes("/") || wanted(path));
  if (uploads.length === 0) return toast(words.noFiles, "bad");
  const folder = uploads[0].path.match(/^[^/]+\//)?.[0] ?? "";
  const shared = uploads.every(({ path }) => path.startsWith(folder)) ? folder : "";
  const body = new FormData();
  for (const { path, file } of uploads) body.append("file", file, path.slice(shared.length));
  const [idle, working] = zone.querySelectorAll(":scope > div");
  const show = (/** @type {boolean} */ busy) => {
    zone.toggleAttribute("data-settled", busy);
    idle.toggleAttribute("hidden", busy);
    working.toggleAttribute("hidden", !busy);
  };
  show(true);
  try {
    const query = new URLSearchParams({ name: shared.slice(0, -1), into: zone.dataset.into ?? "" });
    const send = () =>
      post(`/api/imports/${zone.dataset.importer}?${query}`, body, (label, value, max) => {
        Object.assign(working.children[0], { textContent: label });
        Object.assign(working.children[1], { max: max || 1, value });
      });
    let answer = await send();
    while ("choices" in answer) {
      const choice = await ask(zone, answer);
      if (!choice) return;
      query.set("existing", choice);
      query.set("seen", answer.version);
      answer = await send();
    }
    tell(zone, answer);
  } finally {
    show(false);
  }
  await redraw();
}

on("change", ".upload", (zone, { target }) => {
  const input = /** @type {HTMLInputElement} */ (target);
  const chosen = [...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file }));
  input.value = "";
  return upload(zone, chosen);
});

on("dragover", ".upload", (zone, event) => {
  event.preventDefault();
  zone.classList.add("over");
});

on("dragleave", ".upload", (zone) => zone.classList.remove("over"));

on("drop", ".upload", async (zone, event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const entries = [...(event.dataTransfer?.items ?? [])].flatMap((item) => item.webkitGetAsEntry() ?? []);
  await upload(zone, (await Promise.all(entries.map(walk))).flat());
});
