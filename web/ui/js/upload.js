// Sends files or a folder to an importer, and shows its progress and report.

import { Failure, on, redraw, showSheet, toast, words } from "./page.js";

/** @typedef {{path: string, file: File}} Upload */
/** @typedef {{summary: string, problems: {source: string, cause: string}[] | null}} Report */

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
 * @returns {Promise<Report>}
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
    xhr.send(body);
  });
}

/** @param {Report} report */
function tell({ summary, problems }) {
  if (!problems?.length) return toast(summary);
  /** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
  const make = (tag, className, ...children) => {
    const element = Object.assign(document.createElement(tag), { className });
    element.append(...children);
    return element;
  };
  const rows = problems.map(({ source, cause }) => make("li", "", make("div", "", make("b", "", source), make("p", "muted small", cause))));
  const content = new DocumentFragment();
  content.append(make("div", "stack", make("h1", "", words.leftOut), make("p", "", summary), make("ul", "list", ...rows)));
  showSheet(content);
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
    const name = new URLSearchParams({ name: shared.slice(0, -1) });
    tell(
      await post(`/api/imports/${zone.dataset.importer}?${name}`, body, (label, value, max) => {
        Object.assign(working.children[0], { textContent: label });
        Object.assign(working.children[1], { max: max || 1, value });
      }),
    );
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
