// Swaps each figure's precomputed pictures and text. It computes and draws nothing.
"use strict";
document.documentElement.classList.add("js");

function connect(figure) {
  const find = (selector) => figure.querySelector(selector);
  const { frames, ahead } = JSON.parse(find("script").textContent);
  const slider = find("input");
  const play = find(".play");
  const permalink = find(".permalink");
  const panels = figure.querySelectorAll("img[data-label]");
  const readouts = figure.querySelectorAll("output[data-label]");
  const address = (name) => window.embeddedPictures?.get(name) ?? name;
  const kept = new Map(); // holding an image keeps it ready for an instant swap
  const states = []; // of each frame: "loading", "ready" or "failed"
  let shown = slider.value - 1;
  let reach = -1; // how many frames to load on each side of the slider
  let loading = 0;
  let timer;

  function describe() {
    const spoken = Array.from(readouts, (out) => `${out.dataset.label} ${out.textContent}`);
    slider.setAttribute("aria-valuetext", spoken.join(", "));
    permalink.href = `?${figure.id}=${shown + 1}#${figure.id}`;
  }

  function show(index) {
    const frame = frames[(shown = index)];
    panels.forEach((image, i) => {
      image.loading = "eager";
      image.src = address(frame.images[i]);
      image.alt = `${image.dataset.label}. ${frame.alt}`;
    });
    readouts.forEach((output, i) => (output.textContent = frame.readouts[i]));
    describe();
  }

  async function load(index) {
    states[index] = "loading";
    loading++;
    const arrivals = frames[index].images.map((name) => new Promise((onload, onerror) => {
      if (kept.has(name)) return onload();
      const image = Object.assign(new Image(), { onerror, src: address(name) });
      image.onload = () => onload(kept.set(name, image));
    }));
    states[index] = await Promise.all(arrivals).then(() => "ready", () => "failed");
    loading--;
    update();
  }

  // Show the loaded frame nearest the slider, and fetch the nearest missing ones. Two at a
  // time, so that on a slow link no queue stands before the frame that is wanted.
  function update() {
    const wanted = slider.value - 1;
    const span = Math.max(reach, Math.abs(shown - wanted));
    for (let distance = 0; distance <= span; distance++) {
      for (const index of [wanted + distance, wanted - distance]) {
        if (states[index] === "ready" && distance < Math.abs(shown - wanted)) show(index);
        if (frames[index] && !states[index] && loading < 2 && distance <= reach) load(index);
      }
    }
    figure.classList.toggle("waiting", shown !== wanted);
  }

  function use() {
    reach = ahead[1];
    if (states[slider.value - 1] === "failed") states[slider.value - 1] = null;
    update();
  }

  function move(value) {
    slider.value = value;
    use();
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = playing && setInterval(() => {
      if (shown === frames.length - 1 && +slider.value === frames.length) setPlaying(false);
      else move(shown === slider.value - 1 ? shown + 2 : slider.value);
    }, Math.min(700, Math.max(60, 8000 / frames.length)));
    play.classList.toggle("playing", playing);
    play.setAttribute("aria-label", (play.title = playing ? "Pause" : "Play"));
  }

  function step(by) {
    setPlaying(false);
    move(+slider.value + by);
  }

  slider.oninput = () => step(0);
  slider.onfocus = find(".controls").onpointerenter = use;
  find(".back").onclick = () => step(-1);
  find(".forward").onclick = () => step(1);
  play.onclick = () => {
    if (!timer && +slider.value === frames.length) move(1);
    setPlaying(!timer);
  };
  new IntersectionObserver((changes) => {
    const near = changes.pop().isIntersecting;
    reach = near ? Math.max(reach, ahead[0]) : -1;
    if (near) update();
    else setPlaying(false);
  }, { rootMargin: "300px" }).observe(figure);

  describe();
  const linked = parseInt(new URLSearchParams(location.search).get(figure.id));
  if (linked) move(linked);
}

addEventListener("DOMContentLoaded", () => document.querySelectorAll(".explorable").forEach(connect));

// Paper cannot be clicked or scrolled.
addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("article details:not([open])");
  closed.forEach((details) => (details.open = true));
  for (const image of document.images) image.loading = "eager";
  onafterprint = () => closed.forEach((details) => (details.open = false));
});
