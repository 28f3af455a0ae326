// One drawing with its controls: the search box and its list, the pointer, the keys and the table of ports.

const HINT = "Click a switch or a line for its ports. Drag or arrow keys move, + and \u2212 zoom, Escape clears.";
const MOST_RESULTS_LISTED = 200;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

// Strings among the children become text nodes.
function html(name, properties, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

class Figure {
  constructor(element) {
    this.element = element;
    this.svg = element.querySelector(".fabric");
    this.input = element.querySelector("input[type=search]");
    this.output = element.querySelector("output");
    this.list = element.querySelector(".results");
    this.ports = element.querySelector(".ports");
    this.parts = new Parts(JSON.parse(element.querySelector("script").textContent));
    this.marks = new Marks(this.svg);
    this.viewport = new Viewport(this.svg, () => this.marks.placeTags());
    this.side = element.querySelector(".side")?.textContent;
    this.results = [];
    this.step = 0;
    this.caption = this.output.textContent = HINT;
    this.listenToControls();
    this.listenToPointer();
    new ResizeObserver(() => this.marks.placeTags()).observe(this.svg);
  }

  choose(choice, caption = choice?.caption ?? HINT) {
    this.output.textContent = this.caption = choice && this.side ? `${this.side}: ${caption}` : caption;
    this.onChoice?.();
    this.marks.show(choice);
    this.listPorts(choice?.cables ?? []);
    this.viewport.reveal(this.marks.points);
  }

  // The browser may tick the boxes as they were when the page was left.
  showTickedLayers() {
    for (const box of this.element.querySelectorAll("input[data-layer]")) {
      this.svg.querySelector(`[data-layer=${box.dataset.layer}]`).classList.toggle("off", !box.checked);
    }
  }

  // From a link elsewhere on the page.
  follow(choice) {
    this.choose(choice);
    this.element.scrollIntoView();
    this.svg.focus({ preventScroll: true });
  }

  clear() {
    this.input.value = "";
    this.find();
  }

  bringIntoView() {
    this.element.querySelector(".stage").scrollIntoView({ block: "nearest" });
  }

  find() {
    this.results = search(this.parts, this.input.value);
    this.list.hidden = this.results.length < 2;
    this.marks.showFound(this.results.map(({ at }) => at));
    if (this.results.length > 0) return this.stepTo(0);
    this.list.replaceChildren();
    this.choose(undefined, this.input.value.trim() === "" ? HINT : "Nothing matches.");
  }

  // The list holds the stretch of the results that has the chosen one.
  stepTo(step) {
    const count = this.results.length;
    this.step = (step + count) % count;
    const first = this.step - (this.step % MOST_RESULTS_LISTED);
    const items = this.results.slice(first, first + MOST_RESULTS_LISTED).map(({ title, detail }, index) =>
      html("li", { role: "option", ariaSelected: first + index === this.step, onclick: () => this.pick(first + index) },
        title, html("small", {}, detail)));
    this.list.replaceChildren(...items);
    const choice = this.results[this.step].choice();
    this.choose(choice, (count > 1 ? `${numberWords(this.step + 1)} of ${numberWords(count)} (Enter for the next): ` : "") + choice.caption);
    this.bringIntoView();
    items[this.step - first].scrollIntoView({ block: "nearest" });
  }

  pick(step) {
    this.stepTo(step);
    this.input.focus({ preventScroll: true });
  }

  listPorts(cables) {
    this.ports.hidden = cables.length === 0;
    const hasLoad = cables.some(({ load }) => load !== undefined);
    const row = (tag, texts, properties) => html("tr", properties, ...texts.slice(0, hasLoad ? 7 : 5).map((text, column) =>
      html(tag, { className: ["name", "word", "name", "word", "word"][column] ?? "number" }, text)));
    const loadWords = (load) => (load === undefined ? "" : numberWords(load));
    const rows = cables.map((cable) => row("td",
      [shortName(cable.node), portWords(cable.node, cable.port), fullName(cable.far), portWords(cable.far, cable.farPort),
        cable.state, loadWords(cable.load), loadWords(cable.back.load)],
      { tabIndex: 0, onclick: () => this.chooseRow(cable), onkeydown: (event) => this.pressInRow(event, cable) }));
    this.ports.replaceChildren(html("table", {},
      html("thead", {}, row("th", ["From", "Port", "To", "Port", "Rate", "Load out", "Load in"], {})), html("tbody", {}, ...rows)));
  }

  // The table is made anew, so the focus moves to its one row.
  chooseRow(cable) {
    this.choose(cablesChoice([cable]));
    this.ports.querySelector("tbody tr").focus({ preventScroll: true });
  }

  pressInRow(event, cable) {
    const row = event.currentTarget;
    const neighbour = { ArrowDown: row.nextElementSibling ?? row, ArrowUp: row.previousElementSibling ?? row }[event.key];
    if (event.key === "Enter" || event.key === " ") this.chooseRow(cable);
    else if (neighbour) neighbour.focus();
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  // How many pixels of its height are in the window.
  get heightInView() {
    const { top, bottom } = this.element.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }

  // False if the key means nothing here, and is the browser's.
  press(key) {
    const { viewport } = this;
    if (key === "+" || key === "=" || key === "-") {
      viewport.zoomOn(this.marks.points, key === "-" ? 0.5 : 2);
      this.bringIntoView();
    } else if (key === "0") {
      this.clear();
      viewport.show(viewport.centre, 1);
    } else if (key === "Escape") {
      this.clear();
    } else if (key === "/") {
      this.input.select();
      this.input.focus();
    } else if (key in ARROWS && viewport.isZoomed) {
      viewport.moveBy((ARROWS[key][0] * viewport.box.width) / 8, (ARROWS[key][1] * viewport.box.height) / 8);
    } else {
      return false;
    }
    return true;
  }

  pressInSearchBox({ key, shiftKey }) {
    if (key === "Escape") return this.press(key);
    if (this.results.length === 0) return false;
    // Few names have a plus, so it zooms unless it continues one.
    if (key === "+") return search(this.parts, this.input.value + key).length === 0 && this.press(key);
    const steps = { Enter: shiftKey ? -1 : 1, ArrowDown: 1, ArrowUp: -1 }[key];
    if (steps !== undefined) this.stepTo(this.step + steps);
    return steps !== undefined;
  }

  listenToControls() {
    this.input.addEventListener("input", () => this.find());
    this.element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.target === this.input ? this.pressInSearchBox(event) : this.press(event.key)) event.preventDefault();
    });
    for (const button of this.element.querySelectorAll("button[data-key]")) {
      button.addEventListener("click", () => this.press(button.dataset.key));
    }
    this.element.querySelector(".legend").addEventListener("change", () => this.showTickedLayers());
  }

  choiceUnder(target) {
    const place = this.marks.switches.indexOf(target.closest(".switch"));
    if (place >= 0) return switchChoice(this.parts.switches[place]);
    if (target.dataset.a === undefined) return undefined;
    const [node, far] = [target.dataset.a, target.dataset.b].map((end) => this.parts.switches[end]);
    if (target.parentNode.dataset.layer === "missing") {
      return gapChoice(node.gaps.find((gap) => gap.node === node && gap.far === far));
    }
    const cables = node.cables.filter((cable) => cable.far === far && (node !== far || cable.port < cable.farPort));
    const choice = { ...cablesChoice(cables), switches: [node, far], pairs: [[node, far]] };
    return { ...choice, caption: target.dataset.note ?? choice.caption };
  }

  listenToPointer() {
    const { svg, viewport } = this;
    let grip;
    let isDragged = false;
    svg.addEventListener("pointerdown", (event) => {
      grip = viewport.pointOf(event);
      isDragged = false;
    });
    svg.addEventListener("pointermove", (event) => {
      if (grip === undefined || event.buttons !== 1) {
        this.output.textContent = this.choiceUnder(event.target)?.caption ?? this.caption;
        return;
      }
      const at = viewport.pointOf(event);
      isDragged ||= Math.hypot(at.x - grip.x, at.y - grip.y) > viewport.box.width / 300;
      if (isDragged) viewport.moveBy(grip.x - at.x, grip.y - at.y);
    });
    svg.addEventListener("pointerleave", () => (this.output.textContent = this.caption));
    svg.addEventListener("click", (event) => isDragged || this.choose(this.choiceUnder(event.target)));
    svg.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      viewport.zoomAt(viewport.pointOf(event), event.deltaY < 0 ? 1.25 : 0.8);
    }, { passive: false });
  }
}

