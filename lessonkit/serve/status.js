// The preview's signs: faults over the page, and in a corner all else that is going on.
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const count = (amount, noun) => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const pageAt = ({ pathname }) => decodeURIComponent(pathname.slice(1)).replace(/(^|\/)$/, "$1index.html");
const addressOf = (page) => `/${page.split("/").map(encodeURIComponent).join("/")}`;

const banner = make("pre", { id: "lk-faults", role: "alert" });
const corner = make("aside", { id: "lk-status", role: "status", dir: "ltr", lang: "en" });
const signs = {};

// Replacing a sign that has not changed would close it, or restart its delay.
const sign = (name, text, create = () => make("p", {}, text)) => {
  if (signs[name]?.text === text) return;
  signs[name]?.element?.remove();
  signs[name] = { text, element: text ? create() : null };
  signs[name].element?.classList.add(`lk-${name}`);
  if (text) corner.append(signs[name].element);
  if (!corner.isConnected) document.body.append(corner);
};

// The list is open only when it has a line that this tab has not shown yet.
const remarksList = (remarks) => {
  const seen = JSON.parse(sessionStorage.getItem("lessonkit remarks")) ?? [];
  const open = remarks.some((remark) => !seen.includes(remark));
  const summary = make("summary", {}, count(remarks.length, "message"));
  return make("details", { open }, summary, make("pre", {}, remarks.join("\n")));
};

const showNews = ({ building, faults, remarks, drafts }, isMissing) => {
  if (banner.textContent !== faults) banner.textContent = faults;
  if (!faults) banner.remove();
  else if (!banner.isConnected) document.body.append(banner);

  const page = pageAt(location);
  const absent = drafts.includes(page) ? "This draft has not been built." : `The site has no ${page}.`;
  sign("missing", isMissing && absent, () =>
    make("p", {}, `${absent} `, make("a", { href: "/" }, "Go to the first page")),
  );
  sign("draft", drafts.includes(page) && "Draft: this page is not published");
  const held = document.querySelectorAll(".solution.withheld").length;
  sign("withheld", held && `${count(held, "solution")} withheld: shown only in this preview`);
  markWithheld(".footnote li[id]"); // first, since a footnote may cite a work
  markWithheld(".works > li");
  sign("remarks", remarks.join("\n"), () => remarksList(remarks));
  sessionStorage.setItem("lessonkit remarks", JSON.stringify(remarks));
  sign("building", building && "Building…");
  sign("stopped", "");
  for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
    link.classList.toggle("lk-to-draft", link.origin === location.origin && drafts.includes(pageAt(link)));
  }
};

// Footnotes and cited works that only withheld solutions lead to, which must not be printed.
const markWithheld = (selector) => {
  for (const item of document.querySelectorAll(selector)) {
    const links = document.querySelectorAll(`a[href="#${CSS.escape(item.id)}"]`);
    item.classList.toggle("lk-held", [...links].every((link) => link.closest(".withheld, .lk-held")));
  }
};

const showStopped = () => {
  sign("building", "");
  sign("stopped", "The preview has stopped, so this page no longer follows your saves.");
};
