// Puts a chosen picture into the recipe form. Drawing it again makes a phone's photo small, and drops where it was taken.

const longestSide = 1200;
const longestURL = 600_000;

/**
 * @param {File} file
 * @returns {Promise<string>} A JPEG, as a data URL.
 */
async function shrink(file) {
  const photo = await createImageBitmap(file);
  for (let side = longestSide; ; side *= 0.75) {
    const scale = Math.min(1, side / Math.max(photo.width, photo.height));
    const canvas = Object.assign(document.createElement("canvas"), {
      width: Math.ceil(photo.width * scale),
      height: Math.ceil(photo.height * scale),
    });
    const surface = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    surface.fillStyle = "white";
    surface.fillRect(0, 0, canvas.width, canvas.height);
    surface.drawImage(photo, 0, 0, canvas.width, canvas.height);
    const url = canvas.toDataURL("image/jpeg", 0.82);
    if (url.length <= longestURL) return url;
  }
}

document.addEventListener("change", async ({ target }) => {
  if (!(target instanceof HTMLInputElement) || !target.files?.length) return;
  const chooser = target.closest(".kitchen-choose-picture");
  if (!chooser) return;
  const field = /** @type {HTMLInputElement} */ (chooser.querySelector("[name=picture]"));
  const preview = /** @type {HTMLImageElement} */ (chooser.querySelector("img"));
  chooser.querySelector(".notice")?.remove();
  try {
    field.value = await shrink(target.files[0]);
    Object.assign(preview, { src: field.value, hidden: false });
  } catch {
    chooser.append(
      Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent: chooser.getAttribute("data-refusal") }),
    );
  }
});
