// Picks each figure's frame and swaps in its pictures and text. It computes and draws nothing.
"use strict";
{
  document.documentElement.classList.add("js");
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const pause = (time) => new Promise((resume) => setTimeout(resume, time));
  const figures = new Map();
  const files = new Map(); // holding an image keeps it ready for an instant swap
  const failures = {};
  let presented;

  // A retry has a new address, or it would join a request that hangs.
  function request(name, tag = "img") {
    const tries = failures[name] ?? 0;
    const element = document.createElement(tag);
    element.src = window.embeddedPictures?.get(name) ?? (tries ? `${name}?${tries}` : name);
    if (tag === "script") document.head.append(element);
    return new Promise((resolve, reject) => {
      element.onload = () => resolve(files.set(name, element));
      element.onerror = reject;
      setTimeout(reject, 4000 * (tries + 1));
    }).catch(() => {
      failures[name] = tries + 1;
      element.src = "";
      throw name;
    });
  }

  // The index of the least cost, or -1 if all are infinite.
  function cheapest(items, cost) {
    const costs = items.map(cost);
    const least = Math.min(...costs);
    return least < Infinity ? costs.indexOf(least) : -1;
  }

  function connect(figure) {
    const find = (selector) => figure.querySelector(selector);
    const flag = (name, on) => figure.classList.toggle(name, on);
    const controls = all(".control", figure).map((box) => ({ box, ...JSON.parse(box.dataset.control) }));
    const slots = all("[data-slot]", figure);
    const images = all("img[data-slot]", figure);
    const [near, far] = JSON.parse(figure.dataset.reach);
    const source = find(".live ~ script");
    const indexIn = (frame, control) => Math.floor(frame / control.stride) % control.values.length;
    const sum = (term) => controls.reduce((total, control) => total + term(control), 0);
    const frameOf = (index) => sum((control) => index(control) * control.stride);
    const read = (input) => frameOf(({ box }) => (box.querySelector(input)?.value ?? 1) - 1);
    const chosen = () => read(":checked, [type=range]");
    const start = frameOf((control) => control.start);
    // Of each frame: 0 is missing, 1 loading and 2 ready.
    const states = Array(frameOf(({ values }) => values.length - 1) + 1).fill(0);
    let table = source.text && JSON.parse(source.text);
    let wanted, shown, playing, press, unsure, held, stale;
    let reach = -1; // how many steps ahead to load
    let loading = 0;

    const steps = (frame) => sum((control) => Math.abs(indexIn(frame, control) - indexIn(wanted, control)));
    const address = () => `#${figure.id}?${new URLSearchParams(controls.map((control) => [control.name, control.values[indexIn(wanted, control)]]))}`;

    function content(slot, frame) {
      const [contents, order] = table[slot.dataset?.slot ?? 0];
      return contents[order ? order[frame] : frame % contents.length];
    }

    function show(frame) {
      for (const slot of slots) {
        const value = content(slot, frame);
        if (value === slot.shown) continue;
        slot.shown = value;
        if (slot.src) Object.assign(slot, { loading: "eager", src: files.get(value).src });
        else if (slot.matches(".handle")) slot.style = value ? `--x:${value[0]};--y:${value[1]}` : "";
        else slot.innerHTML = value;
      }
      for (const image of all("img:not([class])", find(".live"))) {
        const title = image.closest(".panel").querySelector(".panel-title")?.textContent;
        image.alt = [title, content(0, frame)].filter(Boolean).join(". ") || image.alt;
      }
      const readouts = all(".live dl div", figure).map((readout) => readout.textContent);
      for (const box of all(".slider", figure)) {
        box.querySelector("input").setAttribute("aria-valuetext", [box.querySelector(".position").textContent, ...readouts].join(", "));
      }
      shown = frame;
    }

    async function load(frame) {
      states[frame] = 1;
      loading++;
      try {
        const { file } = source.dataset;
        table ||= (await request(file, "script")).get(file).table;
        await Promise.all(images.map((image) => content(image, frame)).map((name) => files.has(name) || request(name)));
        states[frame] = 2;
      } catch (name) {
        flag("failed", true);
        // Files are named by their content, so one that is gone was replaced.
        fetch(name, { method: "HEAD" }).then(({ status }) => flag("stale", (stale = status === 404)), () => {});
        await pause(1500);
        states[frame] = 0;
      }
      loading--;
      update();
    }

    // Show the nearest frame that is ready. Load few at once, so the wanted one meets no queue.
    function update() {
      const nearest = (state, limit) => cheapest(states, (its, frame) => (its === state && steps(frame) <= limit ? steps(frame) : Infinity));
      const ready = states[wanted] === 2 ? wanted : nearest(2, steps(shown ?? start) - 1);
      if (ready >= 0 && ready !== shown) show(ready);
      if (!flag("waiting", wanted !== (shown ?? start))  && shown === wanted) flag("failed", false);
      for (let next; !stale && loading < (table ? 3 + !states[wanted] : 1) && (next = nearest(0, reach)) >= 0; ) load(next);
    }

    function want(frame) {
      if (unsure) held = frame;
      else wanted = frame;
      for (const control of controls) {
        const value = indexIn(wanted, control) + 1;
        for (const input of all("input, option", control.box)) {
          if (input.type === "range") input.value = value;
          else input.checked = input.selected = +input.value === value;
        }
      }
      find(".permalink").href = address();
      update();
    }

    function move(frame) {
      play();
      reach = far;
      want(frame);
    }

    function stepped(by, control) {
      return control?.values[indexIn(wanted, control) + by] ? wanted + by * control.stride : wanted;
    }

    function play(control) {
      clearInterval(playing);
      playing = control && setInterval(() => {
        if (stale || (shown === wanted && stepped(1, control) === wanted)) play();
        else if (shown === wanted) want(stepped(1, control));
      }, Math.min(700, Math.max(60, 8000 / control.values.length)));
      for (const button of all(".play", figure)) {
        button.ariaLabel = button.title = control?.box.contains(button) ? "Pause" : "Play";
      }
    }

    function drag({ clientX, clientY }) {
      const handle = press.target.closest("[data-drag]")?.lastElementChild;
      if (!handle || !table) return;
      const { x, y, width, height } = handle.parentNode.getBoundingClientRect();
      const frame = cheapest(states, (_, frame) => {
        const at = content(handle, frame);
        if (!at || controls.some((control) => !control.dragged && indexIn(frame, control) !== indexIn(wanted, control))) return Infinity;
        return Math.hypot(x + at[0] * width - clientX, y + at[1] * height - clientY) + steps(frame) / 1e6;
      });
      if (frame >= 0) move(frame);
    }

    // A finger may only be scrolling. It changes nothing until it goes sideways or lifts.
    figure.onpointerdown = (event) => {
      if (event.button || !event.target.closest("[data-drag], [type=range]")) return;
      press = event;
      unsure = event.pointerType === "touch" && !event.target.matches(".handle");
      held = wanted;
      if (!event.target.type) event.target.setPointerCapture(event.pointerId);
      drag(event);
    };
    figure.onpointermove = (event) => {
      if (!press) return;
      if (Math.abs(event.x - press.x) > 6 + Math.abs(event.y - press.y)) unsure = false;
      drag(event);
    };
    figure.onpointerup = () => {
      if (unsure) (unsure = false), move(held);
      press = null;
    };
    figure.onpointercancel = () => (press = null);
    for (const type of ["touchend", "touchcancel"]) figure.addEventListener(type, () => (unsure = false));
    figure.oninput = () => move(chosen());
    find(".live").onpointerenter = (event) => {
      if (event.pointerType !== "touch") (reach = far), update();
    };

    const step = (by, control = controls.find(({ box }) => box.matches(".slider")) ?? controls[0]) => move(stepped(by, control));
    figure.onclick = (event) => {
      const button = event.target.closest("button, .permalink");
      const control = controls.find(({ box }) => box.contains(button));
      ({
        back: () => step(-1, control),
        forward: () => step(1, control),
        play() {
          if (button.title === "Pause") return play();
          step(stepped(1, control) === wanted ? 1 - control.values.length : 0, control);
          play(control);
        },
        present: () => present(figure),
        previous: () => turn(-1),
        next: () => turn(1),
        leave: () => present(),
        reload() {
          history.replaceState(null, "", address());
          location.reload();
        },
        async permalink() {
          event.preventDefault();
          try {
            await navigator.clipboard.writeText(button.href);
            flag("copied", true);
            await pause(2000);
            flag("copied", false);
          } catch {
            prompt(button.title, button.href);
          }
        },
      })[button?.className]?.();
    };

    new IntersectionObserver((changes) => {
      reach = changes.pop().isIntersecting ? Math.max(reach, near) : (play(), -1);
      update();
    }, { rootMargin: "300px" }).observe(find(".live"));

    // A link's value may be gone by now; a number then gives the nearest.
    const set = (query) => move(frameOf(({ name, values, start }) => {
      const given = new URLSearchParams(query).get(name) ?? undefined;
      const index = cheapest(values, (value) => (value === given ? -1 : Math.abs(value - given) + 1 || Infinity));
      return index < 0 ? start : index;
    }));
    figures.set(figure.id, { figure, address, set, step });
    want(chosen());
  }

  function linked(hash) {
    const [id, query] = hash.slice(1).split("?");
    return query !== undefined && figures.has(decodeURI(id)) && { ...figures.get(decodeURI(id)), query };
  }

  // An entry's state undoes the link that was followed from it. A new entry has none.
  function arrive() {
    const [before, link] = [history.state?.before ?? "", location.hash].map(linked);
    for (const each of [before, link]) each && each.set(each.query);
    if (!link || history.state) return;
    history.replaceState({}, "");
    for (const details of all("details")) details.open ||= details.contains(link.figure);
    const [top, bottom] = [".main", ".controls"].map((part) => link.figure.querySelector(part)?.getBoundingClientRect());
    if (top.top < 0 || top.bottom > innerHeight || !bottom || bottom.bottom > innerHeight) link.figure.scrollIntoView();
  }

  function present(figure) {
    const last = presented;
    last?.classList.remove("presented");
    (presented = figure)?.classList.add("presented");
    if (figure) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
    (figure ?? last)?.scrollIntoView();
    (figure ?? last)?.querySelector(figure ? ".next" : ".present").focus({ preventScroll: true });
  }

  function turn(by) {
    const open = all(".explorable:not(details:not([open]) *)");
    present(open[open.indexOf(presented) + by] ?? presented);
  }

  document.onfullscreenchange = () => document.fullscreenElement || present();
  addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1, PageUp: -1, PageDown: 1 }[event.key];
    if (presented && event.key === "Escape") present();
    if (!presented || !by || event.altKey) return;
    if (event.key[0] === "P") turn(by);
    else if (event.target.matches("[type=range], [type=radio], select")) return;
    else figures.get(presented.id).step(by);
    event.preventDefault();
  });

  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href]");
    const link = anchor?.pathname === location.pathname && linked(anchor.hash);
    if (!link || event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    history.replaceState({ before: link.address() }, "");
    history.pushState(null, "", anchor.href);
    arrive();
  });
  addEventListener("popstate", arrive);
  addEventListener("pageshow", (event) => event.persisted && arrive());
  addEventListener("DOMContentLoaded", () => {
    all(".explorable").forEach(connect);
    arrive();
  }, { once: true });

  // Paper cannot be clicked or scrolled.
  addEventListener("beforeprint", () => {
    const closed = all("article details:not([open])");
    for (const details of closed) details.open = true;
    onafterprint = () => closed.forEach((details) => (details.open = false));
  });
}
