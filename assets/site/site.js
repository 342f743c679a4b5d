// Turns a lesson's steps and checks its answers. Without it, the page shows every step, with the answers folded.
"use strict";
document.documentElement.classList.add("live");

const all = (parent, selector) => [...parent.querySelectorAll(selector)];

function element(name, text) {
  return Object.assign(document.createElement(name), {textContent: text});
}

function turnSteps(steps) {
  const [back, next, onward] = all(document, ".turning a");
  const show = () => {
    const place = Math.max(steps.findIndex(step => "#" + step.id === location.hash), 0);
    steps.forEach((step, index) => step.classList.toggle("shown", index === place));
    all(document, ".lesson nav a").forEach((link, index) =>
      index === place ? link.setAttribute("aria-current", "step") : link.removeAttribute("aria-current"));
    all(document, "audio, video").forEach(player => player.pause());
    back.hidden = place === 0;
    next.hidden = place === steps.length - 1;
    onward.hidden = !next.hidden;
    back.href = "#step-" + place;
    next.href = "#step-" + (place + 2);
    steps[place].querySelector("h2").focus({preventScroll: true});
    scrollTo(0, 0);
  };
  addEventListener("hashchange", show);
  addEventListener("keydown", event => {
    const link = {ArrowLeft: back, ArrowRight: next}[event.key];
    const modified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
    if (link && !link.hidden && !modified && !event.target.closest("input, audio, video, pre")) link.click();
  });
  show();
}

// A step's button plays its sounds one after the other, and only one is ever heard.
function playInTurn(step) {
  const PAUSE_MS = 700;
  const players = all(step, "audio, video");
  let queue = [];
  let pause;
  const playNext = () => {
    const player = step.matches(".shown") && queue.shift();
    if (!player) return;
    if (!player.loop) player.currentTime = 0;
    player.play().catch(() => {});
  };
  const mark = () => step.classList.toggle("playing", players.some(player => !player.paused));
  for (const player of players) {
    // A film's controls would cover the time axis and the legend of its still picture.
    if (player.matches("video") && step.querySelector(".play")) player.controls = false;
    player.onplay = () => {
      player.controls = true;
      players.forEach(other => other !== player && other.pause());
      mark();
    };
    player.onpause = () => {
      if (!player.ended) queue = [];
      mark();
    };
    player.onended = () => pause = setTimeout(playNext, PAUSE_MS);
  }
  step.querySelector(".play")?.addEventListener("click", () => {
    clearTimeout(pause);
    if (step.matches(".playing")) return players.forEach(player => player.pause());
    queue = players.filter(player => player.offsetParent);
    playNext();
  });
}

// Lights up what a click in the picture would answer, and names it beside the pointer.
function followPointer(step, nameOf, aim) {
  const picture = step.querySelector(".targets")?.parentNode;
  if (!picture) return;
  const tip = picture.appendChild(Object.assign(element("span", ""), {className: "tip", hidden: true}));
  picture.onpointermove = picture.onpointerleave = event => {
    const value = event.pointerType === "mouse" && !step.matches(".solved") ? event.target.dataset.value : undefined;
    aim(value);
    tip.hidden = value === undefined;
    if (tip.hidden) return;
    const box = picture.getBoundingClientRect();
    tip.textContent = nameOf(value);
    tip.style.left = Math.min(event.clientX - box.left + 14, box.width - tip.offsetWidth - 4) + "px";
    tip.style.top = event.clientY - box.top + 14 + "px";
  };
  picture.onclick = () => tip.hidden = true;
}

function ask(step, question) {
  const right = new Set(question.dataset.right.trim().split(" "));
  const [form, miss, answer, input] = ["form", ".miss", ".answer", "input"].map(name => question.querySelector(name));
  const hints = all(question, ".hint p");
  const targets = all(step, "[data-value]");
  const times = input?.dataset.times?.split("|");
  const chooses = form.matches(".choices");
  const nameOf = value => chooses ? form.elements[value].textContent : times ? times[value] : "rank " + value;
  const aim = value => targets.forEach(target => target.classList.toggle("aimed", target.dataset.value === value));
  let misses = 0;

  const solve = () => {
    step.classList.add("solved");
    targets.forEach(target => target.classList.toggle("right", right.has(target.dataset.value)));
    all(step, ".targets").forEach(shapes => shapes.classList.toggle("spotlit", !!shapes.querySelector(".right")));
    all(step, ".answer, .peek").forEach(fold => fold.open = true);
    answer.querySelector(".card").focus({preventScroll: true});
    answer.querySelector(".card").scrollIntoView({block: "nearest"});
  };
  const give = value => {
    if (step.matches(".solved")) return;
    if (right.has(value)) {
      answer.querySelector("h3").textContent = "Right: " + nameOf(value);
      return solve();
    }
    if (times) {
      input.value = value;
      input.oninput();
    }
    step.classList.add("missed");
    targets.forEach(target => target.dataset.value === value && target.classList.add("wrong"));
    const hint = hints[Math.min(misses++, hints.length - 1)];
    miss.replaceChildren(element("h3", chooses ? "That is not it" : (times ? "Not at " : "Not ") + nameOf(value)),
                         hint ? hint.cloneNode(true) : element("p", "Look again, and try another."));
    miss.scrollIntoView({block: "nearest"});
  };

  targets.forEach(target => target.onclick = () => give(target.dataset.value));
  all(form, "[data-value]").forEach(button => button.onfocus = button.onmouseenter = () => aim(button.dataset.value));
  form.onmouseleave = () => aim();
  form.onsubmit = event => {
    event.preventDefault();
    give(String(input.valueAsNumber));
  };
  answer.ontoggle = () => answer.open && !step.matches(".solved") && solve();
  if (times) {
    const name = () => input.setAttribute("aria-valuetext", form.querySelector("output").value = times[input.value]);
    input.oninput = () => {
      name();
      aim(input.value);
    };
    name();
  }
  followPointer(step, nameOf, aim);
}

// Calls of MPI are amber, as in the pictures, and comments are faint.
function colour(line) {
  const parts = line.textContent.split(/(\/\*.*?(?:\*\/|$)|^ +\*(?:[ /].*|$)|\/\/.*|\bMPI_[A-Z][a-z]\w*)/);
  line.replaceChildren(...parts.map((part, index) =>
    index % 2 ? element(part.startsWith("MPI_") ? "b" : "i", part) : part));
}

addEventListener("DOMContentLoaded", () => {
  const steps = all(document, ".step");
  if (steps.length) turnSteps(steps);
  steps.forEach(playInTurn);
  all(document, ".question").forEach(question => ask(question.closest(".step"), question));
  all(document, "pre code > *").forEach(colour);
});
