"""The picture of benchmark.py: panels of horizontal bars, with one band for each fabric."""

import math
from dataclasses import dataclass
from typing import Callable
from xml.sax.saxutils import escape

MARGIN, TOP, NAME_WIDTH, PANEL_WIDTH, BAR_ROOM, BAR_PITCH, BAND_PADDING = 16, 60, 150, 380, 240, 16, 8


@dataclass(frozen=True)
class Legend:
    title: str
    hint: str
    kinds: dict[str, tuple[str, str]]  # the label and the style of each kind of bar


@dataclass(frozen=True)
class Bar:
    value: float
    label: str
    kind: str  # a key of the legend's kinds


@dataclass(frozen=True)
class Panel:
    title: str
    subtitle: str
    bands: list[list[Bar]]
    logarithmic: bool

    def scale(self) -> Callable[[float], float]:
        """From a value to the length of its bar. A log scale starts at a power of ten below every value."""
        values = [bar.value for band in self.bands for bar in band]
        if not self.logarithmic:
            return lambda value: BAR_ROOM * value / max(values)
        origin = 10 ** math.floor(math.log10(min(values) / 1.5))
        return lambda value: BAR_ROOM * math.log(value / origin) / math.log(max(values) / origin)


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, style: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.1f}" height="{height}" {style}/>'


def draw_band(top: int, height: int, index: int, name: tuple[str, str], panels: list[Panel],
              legend: Legend) -> list[str]:
    shapes = [text(MARGIN, top + height / 2 - 2, name[0], 'font-size="13" font-weight="bold"'),
              text(MARGIN, top + height / 2 + 13, name[1], 'fill="#59636e"')]
    for column, panel in enumerate(panels):
        x = MARGIN + NAME_WIDTH + column * PANEL_WIDTH
        for place, bar in enumerate(panel.bands[index]):
            y = top + BAND_PADDING + place * BAR_PITCH
            length = panel.scale()(bar.value)
            shapes += [box(x, y + 1, length, BAR_PITCH - 3, legend.kinds[bar.kind][1]),
                       text(x + length + 6, y + 12, bar.label, 'xml:space="preserve"')]
    return shapes


def plot(names: list[tuple[str, str]], panels: list[Panel], legend: Legend) -> str:
    width = 2 * MARGIN + NAME_WIDTH + len(panels) * PANEL_WIDTH
    shapes: list[str] = []
    for column, panel in enumerate(panels):
        x = MARGIN + NAME_WIDTH + column * PANEL_WIDTH
        shapes += [text(x, 28, panel.title, 'font-size="15" font-weight="bold"'),
                   text(x, 46, panel.subtitle, 'fill="#59636e"')]
    top = TOP
    for index, name in enumerate(names):
        height = 2 * BAND_PADDING + BAR_PITCH * max(2, *(len(panel.bands[index]) for panel in panels))
        shapes += [box(MARGIN, top, width - 2 * MARGIN, 1, 'fill="#d8dee4"'),
                   *draw_band(top, height, index, name, panels, legend)]
        top += height
    x = MARGIN + NAME_WIDTH
    shapes.append(text(MARGIN, top + 23, legend.hint, 'fill="#59636e"'))
    for label, style in legend.kinds.values():
        shapes += [box(x, top + 12, 13, 13, style), text(x + 19, top + 23, label)]
        x += 45 + 6 * len(label)
    height = top + 40
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="12" fill="#1f2328">',
        f"<title>{escape(legend.title)}</title>",
        box(0, 0, width, height, 'fill="#fff"'), *shapes, "</svg>", ""])
