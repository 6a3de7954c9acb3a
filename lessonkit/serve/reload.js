// Added to each page by the preview server, and never written to the output folder.
"use strict";
{
  const { site, news } = document.currentScript.dataset;
  const key = `lessonkit ${location.pathname}`;
  const controls = () => Array.from(document.querySelectorAll(".explorable :is(input, select)"));
  const idOf = (control) => control.id || `${control.name} ${control.value}`;
  const isMoved = (control) =>
    control.options
      ? !control.selectedOptions[0].defaultSelected
      : control.value !== control.defaultValue || control.checked !== control.defaultChecked;
  const foldOuts = () => Array.from(document.querySelectorAll("details"));
  const name = (details) => details.querySelector("summary")?.textContent;

  const reload = () => {
    // An untouched control follows the page, whose `start` may be what was edited.
    const positions = {};
    for (const control of controls().filter(isMoved)) {
      positions[idOf(control)] = { value: control.value, checked: control.checked };
    }
    const open = foldOuts().flatMap((details, i) => (details.open ? [`${i} ${name(details)}`] : []));
    sessionStorage.setItem(key, JSON.stringify({ positions, open, top: scrollY }));
    location.reload();
  };

  const restore = async ({ positions, open, top }) => {
    foldOuts().forEach((details, i) => (details.open = open.includes(`${i} ${name(details)}`)));
    const moved = controls().filter((control) => idOf(control) in positions);
    for (const control of moved) Object.assign(control, positions[idOf(control)]);
    for (const control of moved) control.dispatchEvent(new Event("input", { bubbles: true }));
    await document.fonts.ready;
    scrollTo({ top, behavior: "instant" });
  };

  const banner = Object.assign(document.createElement("pre"), { id: "lk-faults", role: "alert" });
  banner.style = `position: fixed; inset: 0 0 auto; z-index: 9; max-height: 60vh; margin: 0;
    padding: 1rem; overflow: auto; border-radius: 0; background: #7a1212; color: white;
    font: 15px/1.5 monospace; white-space: pre-wrap`;

  const listen = async (attempt) => {
    for (;;) {
      try {
        if (document.hidden) await new Promise((resume) => (document.onvisibilitychange = resume));
        const latest = await (await fetch(`${news}?after=${attempt}`)).json();
        if (latest.site && latest.site !== site) return reload();
        attempt = latest.attempt;
        if (banner.textContent !== latest.faults) banner.textContent = latest.faults;
        if (!latest.faults) banner.remove();
        else if (!banner.isConnected) document.body.append(banner);
      } catch {
        await new Promise((retry) => setTimeout(retry, 1000)); // the server is restarting
      }
    }
  };

  addEventListener("load", async () => {
    const saved = JSON.parse(sessionStorage.getItem(key));
    sessionStorage.removeItem(key);
    if (saved) await restore(saved);
    listen("none");
  });
}
