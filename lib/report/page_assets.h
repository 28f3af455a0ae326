// The report's style sheet and script. Neither ever holds anything read from a fabric.
#pragma once

#include <string_view>

namespace ibweave::report {

inline constexpr std::string_view kPageStyle = R"css(
:root { color-scheme: light; }
body { font: 15px/1.45 system-ui, sans-serif; color: #1f2328; background: #fff; max-width: 1180px;
       margin: 0 auto; padding: 16px 24px 48px; overflow-wrap: anywhere; }
h1 { font-size: 15px; font-weight: 400; color: #57606a; margin: 0 0 12px; }
h2 { font-size: 19px; margin: 28px 0 8px; padding-bottom: 4px; border-bottom: 1px solid #d8dee4; }
h3 { font-size: 15px; margin: 16px 0 4px; }
p, ul { margin: 4px 0; }
a { color: #0a58ca; text-decoration: none; }
a:hover { text-decoration: underline; }
small, .note { color: #57606a; font-size: 13px; font-weight: 400; }
.sides { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); gap: 12px; }
.verdict { padding: 12px 16px; border-radius: 6px; border-left: 6px solid #6e7781; background: #f3f5f7; }
.verdict strong { display: block; font-size: 21px; }
.verdict ul { padding-left: 20px; }
.safe { border-color: #1a7f37; background: #eaf7ee; }
.unsafe { border-color: #c1121f; background: #fdeeee; }
table { border-collapse: collapse; width: 100%; font-size: 14px; font-variant-numeric: tabular-nums; }
th, td { text-align: left; padding: 4px 14px 4px 0; border-bottom: 1px solid #eaedf0; vertical-align: baseline; }
th { color: #57606a; font-weight: 600; }
td small, .number { white-space: nowrap; }
.number { text-align: right; }
.sides > .chart:only-child { grid-column: 1 / -1; }
.better { color: #1a7f37; font-weight: 600; }
.worse { color: #c1121f; font-weight: 600; }
.swatch { display: inline-block; width: 10px; height: 10px; margin-left: 6px; border-radius: 2px; }
summary { cursor: pointer; color: #0a58ca; margin: 6px 0; }
figure { margin: 8px 0; border: 1px solid #d8dee4; border-radius: 6px; overflow: hidden; }
.legend, .tools { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 14px; padding: 5px 10px;
                  font-size: 13px; background: #f6f8fa; }
.legend label { display: inline-flex; align-items: center; gap: 4px; cursor: pointer; }
.tools { gap: 6px; flex-wrap: nowrap; border-bottom: 1px solid #d8dee4; }
.tools input { width: 220px; }
.tools button, .tools output { white-space: nowrap; }
.tools output { color: #57606a; overflow: hidden; text-overflow: ellipsis; }
.chart { max-width: 100%; height: auto; }
.fabric { display: block; width: 100%; max-height: max(90vh, 600px); cursor: grab; user-select: none; }
.layer { fill: none; }
.layer *, .switch rect { vector-effect: non-scaling-stroke; }
.layer path:hover { stroke-opacity: 1; }
.off { display: none; }
.fabric text { dominant-baseline: central; fill: #1f2328; }
.switch { cursor: pointer; }
.switch rect { fill: #fff; stroke: #39424c; }
.switch text { paint-order: stroke; stroke: #fff; stroke-width: 0.25em; stroke-linejoin: round; }
.leaf rect { fill: #39424c; }
.switch .count { fill: #fff; stroke: none; text-anchor: middle; }
.fabric .caption { text-anchor: middle; fill: #57606a; font-weight: 600; }
.focused .layer > :not(.near) { stroke-opacity: 0.04; fill-opacity: 0.1; }
.focused .layer > .near { stroke-opacity: 1; }
.focused .switch:not(.near) { opacity: 0.25; }
.fabric:not(.zoomed) .inner:not(.near) text:not(.count) { display: none; }
.chosen rect { stroke: #00a3a3; stroke-width: 5; }
@media print { .tools { display: none; } figure, .verdict { break-inside: avoid; } }
)css";

inline constexpr std::string_view kPageScript = R"js(
for (const figure of document.querySelectorAll("figure")) {
  const svg = figure.querySelector(".fabric");
  const status = figure.querySelector("output");
  const search = figure.querySelector("input[type=search]");
  const switches = [...svg.querySelectorAll(".switch")];
  const cables = [...svg.querySelectorAll("path[data-a]")];
  const view = svg.viewBox.baseVal;
  const whole = { x: view.x, y: view.y, width: view.width, height: view.height };
  const nameOf = (node) => node.querySelector("title").textContent;
  const hint = "Click a switch to see its cables. Drag to move; Ctrl and the wheel zoom.";
  let caption = (status.textContent = hint);

  const choose = (chosen, text) => {
    const picked = new Set(chosen);
    const near = new Set(chosen);
    for (const cable of cables) {
      const ends = [switches[cable.dataset.a], switches[cable.dataset.b]];
      if (cable.classList.toggle("near", ends.some((end) => picked.has(end)))) ends.forEach((end) => near.add(end));
    }
    for (const node of switches) {
      node.classList.toggle("near", near.has(node));
      node.classList.toggle("chosen", picked.has(node));
    }
    svg.classList.toggle("focused", chosen.length > 0);
    status.textContent = caption = text ?? (chosen.length === 1 ? nameOf(chosen[0]) : hint);
  };
  const pointAt = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
  const zoom = (factor, at) => {
    const shrink = Math.min(1 / factor, whole.width / view.width);
    view.x = at.x - (at.x - view.x) * shrink;
    view.y = at.y - (at.y - view.y) * shrink;
    view.width *= shrink;
    view.height *= shrink;
    svg.classList.toggle("zoomed", view.width < whole.width / 1.9);
  };

  search.addEventListener("input", () => {
    const wanted = search.value.trim().toLowerCase();
    if (!wanted) return choose([]);
    const found = switches.filter((node) => (nameOf(node) + node.dataset.hosts).toLowerCase().includes(wanted));
    choose(found, found.length === 1 ? null : `${found.length} switches match`);
  });
  for (const box of figure.querySelectorAll("input[data-layer]")) {
    const layer = svg.querySelector(`[data-layer=${box.dataset.layer}]`);
    box.addEventListener("change", () => layer.classList.toggle("off", !box.checked));
  }
  for (const button of figure.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      const factor = Number(button.dataset.zoom);
      if (factor > 0) return zoom(factor, { x: view.x + view.width / 2, y: view.y + view.height / 2 });
      Object.assign(view, whole);
      svg.classList.remove("zoomed");
      search.value = "";
      choose([]);
    });
  }
  for (const link of document.querySelectorAll(`a[href^="#${svg.id}-"]`)) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      choose([document.getElementById(link.hash.slice(1))]);
      figure.scrollIntoView();
    });
  }

  let grip = null;
  let dragged = false;
  svg.addEventListener("pointerdown", (event) => ([grip, dragged] = [pointAt(event), false]));
  svg.addEventListener("pointermove", (event) => {
    if (grip && event.buttons === 1) {
      const at = pointAt(event);
      dragged ||= Math.hypot(at.x - grip.x, at.y - grip.y) > view.width / 300;
      if (dragged) Object.assign(view, { x: view.x + grip.x - at.x, y: view.y + grip.y - at.y });
      return;
    }
    const { a, b, note } = event.target.dataset;
    const label = (index) => switches[index].lastElementChild.textContent;
    status.textContent = note ? `${label(a)} to ${label(b)}: ${note}` : caption;
  });
  svg.addEventListener("click", (event) => {
    const node = event.target.closest(".switch");
    if (!dragged) choose(node ? [node] : []);
  });
  svg.addEventListener("wheel", (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.25 : 0.8, pointAt(event));
  }, { passive: false });
}
)js";

}  // namespace ibweave::report
