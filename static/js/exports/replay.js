// The player inside an exported replay. It is copied into the file, so it imports nothing.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
const speed = /** @type {HTMLSelectElement} */ (byId("speed"));
const [back, play, step] = ["back", "play", "step"].map(byId);

/** @type {number[][]} */
const film = JSON.parse(byId("drawings").dataset.frames ?? "");
const drawings = Array.from(byId("drawings").querySelectorAll("template"), ({ content }) => content.children[0]);
const last = film.length - 1;

/** @type {number[]} */
let onScreen = [];
let timer = 0;

// Loaded and held from the start, or some browsers would blink as each is swapped in.
const shadings = new Set();
for (const drawing of drawings) {
  for (const image of drawing.querySelectorAll("image")) {
    shadings.add(Object.assign(new Image(), { src: image.getAttribute("href") }));
  }
  for (const input of drawing.querySelectorAll("input")) input.readOnly = true;
  for (const control of drawing.querySelectorAll("[tabindex]")) {
    for (const name of ["tabindex", "role", "aria-pressed", "aria-label"]) control.removeAttribute(name);
  }
}

/** @param {number} wanted */
function show(wanted) {
  const frame = Math.max(0, Math.min(last, wanted));
  for (const place of film[frame].filter((place) => !onScreen.includes(place))) {
    byId(drawings[place].id).replaceWith(drawings[place].cloneNode(true));
  }
  onScreen = film[frame];
  scrub.valueAsNumber = frame;
  scrub.setAttribute("aria-valuetext", `Frame ${frame + 1} of ${film.length}`);
  back.setAttribute("aria-disabled", String(frame === 0));
  step.setAttribute("aria-disabled", String(frame === last));
}

function advance() {
  show(scrub.valueAsNumber + 1);
  if (scrub.valueAsNumber === last) setPlaying(false);
}

/** @param {boolean} wanted */
function setPlaying(wanted) {
  clearInterval(timer);
  if (wanted && scrub.valueAsNumber === last) show(0);
  timer = wanted ? setInterval(advance, 1000 / Number(speed.value)) : 0;
  document.body.classList.toggle("playing", wanted);
  // A screen reader should hear the outcome, not every frame.
  byId("outcome").setAttribute("aria-busy", String(wanted));
  /** @type {Element} */ (play.lastElementChild).textContent = wanted ? "Pause" : "Play";
}

/** @param {number} by */
function move(by) {
  setPlaying(false);
  show(scrub.valueAsNumber + by);
}

back.addEventListener("click", () => move(-1));
step.addEventListener("click", () => move(1));
play.addEventListener("click", () => setPlaying(!timer));
scrub.addEventListener("input", () => move(0));
speed.addEventListener("change", () => setPlaying(timer !== 0));
document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.altKey || event.ctrlKey || event.metaKey || target === speed) return;
  if (key === "," || (key === "ArrowLeft" && target !== scrub)) move(-1);
  else if (key === "." || (key === "ArrowRight" && target !== scrub)) move(1);
  else if (key === " " && !(target instanceof HTMLButtonElement)) {
    event.preventDefault();
    setPlaying(!timer);
  }
});
// A button that was clicked does not keep the focus, so that Space still means Play.
for (const button of [back, step]) button.addEventListener("click", ({ detail }) => detail && button.blur());

show(0);
