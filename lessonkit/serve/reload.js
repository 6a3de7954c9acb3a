// Reload at each good build, and keep the reader's place. It follows status.js, in one script.
const { site, news, missing } = document.currentScript.dataset;
const keyOf = (page) => `lessonkit ${page}`;
const controls = () => Array.from(document.querySelectorAll(".explorable :is(input, select)"));
const idOf = (control) => control.id || `${control.name} ${control.value}`;
const isMoved = (control) =>
  control.options
    ? !control.selectedOptions[0].defaultSelected
    : control.value !== control.defaultValue || control.checked !== control.defaultChecked;
const foldOuts = () => Array.from(document.querySelectorAll("details:not(.lk-remarks)"));
const name = (details) => details.querySelector("summary")?.textContent;

const reload = (renamedTo) => {
  // An untouched control follows the page, whose `start` may be what was edited.
  const positions = {};
  for (const control of controls().filter(isMoved)) {
    positions[idOf(control)] = { value: control.value, checked: control.checked };
  }
  const open = foldOuts().flatMap((details, i) => (details.open ? [`${i} ${name(details)}`] : []));
  const saved = { positions, open, top: scrollY, formerly: renamedTo && pageAt(location) };
  sessionStorage.setItem(keyOf(renamedTo ?? pageAt(location)), JSON.stringify(saved));
  if (renamedTo) location.replace(addressOf(renamedTo));
  else location.reload();
};

const restore = async ({ positions, open, top, formerly }) => {
  sign("renamed", formerly && `${formerly} is now ${pageAt(location)}`);
  foldOuts().forEach((details, i) => (details.open = open.includes(`${i} ${name(details)}`)));
  const moved = controls().filter((control) => idOf(control) in positions);
  for (const control of moved) Object.assign(control, positions[idOf(control)]);
  for (const control of moved) control.dispatchEvent(new Event("input", { bubbles: true }));
  await document.fonts.ready;
  scrollTo({ top, behavior: "instant" });
};

const listen = async (version) => {
  for (;;) {
    if (document.hidden) await new Promise((resume) => (document.onvisibilitychange = resume));
    const latest = await fetch(`${news}?after=${version}`).then((reply) => reply.json()).catch(() => null);
    if (!latest) {
      // Leaving the page fails its request too, so the sign waits a moment.
      await new Promise((retry) => setTimeout(retry, 1000));
      showStopped();
      version = "none";
    } else if (latest.site && latest.site !== site) {
      const [from, to] = latest.renamed;
      return reload(from === pageAt(location) ? to : undefined);
    } else {
      version = latest.version;
      showNews(latest, Boolean(missing && latest.site));
    }
  }
};

addEventListener("load", async () => {
  const key = keyOf(pageAt(location));
  const saved = JSON.parse(sessionStorage.getItem(key));
  sessionStorage.removeItem(key);
  if (saved) await restore(saved);
  listen("none");
});
