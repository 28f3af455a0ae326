// How a drawing shows a choice of parts.js.
class Marks {
  constructor(svg) {
    this.svg = svg;
    this.switches = [...svg.querySelectorAll(".switch")];
    this.lines = [...svg.querySelectorAll("path[data-a]")];
    this.halos = svg.querySelector(".halos");
    this.tags = svg.querySelector(".tags");
    this.choice = undefined;
  }

  pointOf(node) {
    const { e: x, f: y } = this.switches[node.place].transform.baseVal[0].matrix;
    return { x, y };
  }

  get points() {
    return this.choice?.switches.map((node) => this.pointOf(node)) ?? [];
  }

  showFound(nodes) {
    const places = new Set(nodes.map((node) => node.place));
    this.switches.forEach((element, place) => element.classList.toggle("found", places.has(place)));
  }

  // A switch is shown with all its lines, and a link with its own alone.
  show(choice) {
    this.choice = choice;
    const chosen = new Set(choice?.switches.map((node) => node.place));
    const near = new Set(chosen);
    const halos = new Map();
    const pairKey = (a, b) => `${Math.min(a, b)} ${Math.max(a, b)}`;
    const pairs = new Set(choice?.pairs.map(([from, to]) => pairKey(from.place, to.place)));
    for (const line of this.lines) {
      const a = Number(line.dataset.a), b = Number(line.dataset.b);
      const isNear = choice?.isLink ? pairs.has(pairKey(a, b)) : chosen.has(a) || chosen.has(b);
      if (!line.classList.toggle("near", isNear)) continue;
      near.add(a).add(b);
      if (choice.isLink) halos.set(pairKey(a, b), this.element("path", { d: line.getAttribute("d") }));
    }
    this.switches.forEach((element, place) => {
      element.classList.toggle("near", near.has(place));
      element.classList.toggle("chosen", chosen.has(place));
    });
    this.halos.replaceChildren(...halos.values());
    this.svg.classList.toggle("focused", chosen.size > 0);
    this.placeTags();
  }

  // Tags keep their size on the screen, and stay inside it. The higher of two is above its switch.
  placeTags() {
    this.tags.replaceChildren();
    const tags = [...(this.choice?.tags ?? [])].sort(([a], [b]) => this.pointOf(a).y - this.pointOf(b).y);
    const frame = this.svg.getBoundingClientRect();
    const taken = [];
    tags.forEach(([node, words], index) => {
      const at = this.switches[node.place].querySelector("rect").getBoundingClientRect();
      if (at.right < frame.left || at.left > frame.right || at.bottom < frame.top || at.top > frame.bottom) return;
      const tag = this.tags.appendChild(this.element("g"));
      const text = tag.appendChild(this.element("text", { x: 5, y: 10 }));
      text.textContent = words;
      const width = text.getComputedTextLength() + 10, height = 20;
      tag.prepend(this.element("rect", { width, height, rx: 4 }));
      const x = Math.max(frame.left + 2, Math.min(at.left + at.width / 2 - width / 2, frame.right - width - 2));
      const fitsAbove = at.top - height - 8 > frame.top, fitsBelow = at.bottom + height + 8 < frame.bottom;
      const isAbove = fitsAbove && (!fitsBelow || (index === 0 && tags.length > 1));
      let y = isAbove ? at.top - height - 7 : at.bottom + 7;
      const overlaps = (other) => x < other.x + other.width && other.x < x + width && Math.abs(y - other.y) < height;
      while (taken.some(overlaps)) y += isAbove ? -height - 2 : height + 2;
      taken.push({ x, y, width });
      const { a, b, c, d, e, f } = this.svg.getScreenCTM().inverse().translate(x, y);
      tag.setAttribute("transform", `matrix(${[a, b, c, d, e, f]})`);
    });
  }

  element(name, attributes = {}) {
    const element = document.createElementNS(this.svg.namespaceURI, name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    return element;
  }
}

