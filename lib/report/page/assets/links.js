// Links within the page: to a section, or to a part of a drawing, as in #after-cable-12.

const figures = new Map([...document.querySelectorAll("figure")].map((element) => {
  const figure = new Figure(element);
  return [figure.svg.id, figure];
}));

function goTo(hash) {
  const [, drawing, kind, index] = hash.match(/^#(\w+)-(\w+)-(\d+)$/) ?? [];
  const choice = figures.get(drawing)?.parts.choiceAt(kind, Number(index));
  if (choice) return figures.get(drawing).follow(choice);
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
  const link = document.links[state.link];
  link.focus({ preventScroll: true });
  scrollBy(0, link.getBoundingClientRect().top - state.top);
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !event.defaultPrevented) figures.forEach((figure) => figure.clear());
});

goTo(location.hash);
