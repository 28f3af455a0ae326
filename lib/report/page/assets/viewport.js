// The part of a drawing that is in view. It never leaves the drawing.
class Viewport {
  static MOST_ZOOM = 64;

  constructor(svg, onChange) {
    this.svg = svg;
    this.onChange = onChange;
    this.box = svg.viewBox.baseVal;
    const { x, y, width, height } = this.box;
    this.whole = { x, y, width, height };
  }

  get scale() {
    return this.whole.width / this.box.width;
  }

  get centre() {
    return { x: this.box.x + this.box.width / 2, y: this.box.y + this.box.height / 2 };
  }

  get isZoomed() {
    return this.scale > 1.001;
  }

  pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.svg.getScreenCTM().inverse());
  }

  show(centre, scale) {
    const clamp = (value, least, most) => Math.max(least, Math.min(value, most));
    const { box, whole } = this;
    scale = clamp(scale, 1, Viewport.MOST_ZOOM);
    box.width = whole.width / scale;
    box.height = whole.height / scale;
    box.x = clamp(centre.x - box.width / 2, whole.x, whole.x + whole.width - box.width);
    box.y = clamp(centre.y - box.height / 2, whole.y, whole.y + whole.height - box.height);
    this.svg.classList.toggle("zoomed", scale > 1.9);
    this.onChange();
  }

  moveBy(x, y) {
    this.show({ x: this.centre.x + x, y: this.centre.y + y }, this.scale);
  }

  // The point stays where it is on the screen.
  zoomAt(point, factor) {
    factor = Math.min(factor, Viewport.MOST_ZOOM / this.scale);
    const { x, y } = this.centre;
    this.show({ x: point.x + (x - point.x) / factor, y: point.y + (y - point.y) / factor }, this.scale * factor);
  }

  // The middle of the points, and the highest scale that shows them all.
  framing(points) {
    const span = (values) => [Math.min(...values), Math.max(...values)];
    const [left, right] = span(points.map(({ x }) => x));
    const [top, bottom] = span(points.map(({ y }) => y));
    return {
      centre: { x: (left + right) / 2, y: (top + bottom) / 2 },
      scale: 0.85 * Math.min(this.whole.width / (right - left), this.whole.height / (bottom - top)),
    };
  }

  // Keeps the points in the middle, or the first once they no longer all fit.
  zoomOn(points, factor) {
    const scale = this.scale * factor;
    if (points.length === 0) return this.show(this.centre, scale);
    const framing = this.framing(points);
    this.show(scale <= framing.scale ? framing.centre : points[0], scale);
  }

  // Moves, and zooms out, only if it must.
  reveal(points) {
    const { box, centre } = this;
    const isInView = ({ x, y }) => Math.abs(x - centre.x) < 0.45 * box.width && Math.abs(y - centre.y) < 0.45 * box.height;
    if (points.every(isInView)) return;
    const framing = this.framing(points);
    this.show(framing.centre, Math.min(this.scale, framing.scale));
  }
}

