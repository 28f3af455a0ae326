// Links within the page: to a section, or to a part of a drawing, as in #after-cable-12.

const figures = new Map([...document.querySelectorAll("figure")].map((element) => {
  const figure = new Figure(element);
  return [figure.svg.id, figure];
}));

// The drawings show what the address names, and nothing else.
let isFollowing = false;
function showPartNamed(hash) {
  const [, drawing, kind, index] = hash.match(/^#(\w+)-(\w+)-(\d+)$/) ?? [];
  const figure = figures.get(drawing), choice = figure?.parts.choiceAt(kind, Number(index));
  isFollowing = true;
  figures.forEach((each) => each.clear());
  if (choice) figure.follow(choice);
  isFollowing = false;
  return choice !== undefined;
}

// Once the reader chooses something else, the address names the drawing alone.
for (const [id, figure] of figures) {
  figure.onChoice = () => {
    if (!isFollowing && new RegExp(`^#${id}-\\w+-\\d+$`).test(location.hash)) history.replaceState(null, "", `#${id}`);
  };
}

function goTo(hash) {
  if (showPartNamed(hash)) return;
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  for (const fold of target.querySelectorAll(":scope > details, :scope > [id] > details")) fold.open = true;
  target.scrollIntoView();
}

// The entry that a link leaves remembers it, so that Back returns there. The browser's own offset would not do,
// as a drawing above the link grows by its table of ports.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.scrollRestoration = "manual";
  history.replaceState({ link: [...document.links].indexOf(link), top: link.getBoundingClientRect().top }, "");
  history.pushState(null, "", link.hash);
  goTo(link.hash);
});

addEventListener("popstate", ({ state }) => {
  if (!state) return goTo(location.hash);
  showPartNamed(location.hash);
  const link = document.links[state.link];
  link.focus({ preventScroll: true });
  scrollBy(0, link.getBoundingClientRect().top - state.top);
});

addEventListener("keydown", (event) => {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") figures.forEach((figure) => figure.clear());
  if (event.key !== "/" || event.target.type === "search" || figures.size === 0) return;
  const nearest = [...figures.values()].reduce((best, figure) => (figure.heightInView > best.heightInView ? figure : best));
  nearest.press("/");
  event.preventDefault();
});

addEventListener("pageshow", () => figures.forEach((figure) => figure.showTickedLayers()));

goTo(location.hash);
