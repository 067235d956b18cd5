"""Pictures in two layers, so that a widget sends only the part that moved."""

import base64
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from html import escape
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import Any

from .. import checks
from ..files import write_whole
from . import svg
from .style import FAINT, FONT, INK, YELLOW, tint

GLYPH = 0.57  # the mean width of a character, as a share of the font size


class Image:
    """Shows in a cell as a PNG, which even an untrusted notebook displays, and saves in three formats."""

    alt: str
    width: float

    def render(self, kind: str) -> bytes:
        raise NotImplementedError

    @property
    def svg(self) -> str:
        return self.render("svg").decode()

    def save(self, path: str | PathLike[str]) -> None:
        checks.one_of("the file's ending", Path(path).suffix.lower(), [".svg", ".png", ".pdf"])
        write_whole(path, self.render(Path(path).suffix.lower()[1:]))

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        png = base64.b64encode(self.render("png")).decode()
        width, alt = round(self.width), escape(svg.printable(self.alt))
        # JupyterLab gives a bare PNG no alt text, so it gets the picture as HTML; other viewers take the PNG.
        html = f'<img alt="{alt}" width="{width}" src="data:image/png;base64,{png}">'
        return {"image/png": png, "text/html": html, "text/plain": repr(self)}, {
            "image/png": {"width": width}
        }

    def __repr__(self) -> str:
        return f"[{self.alt}]"


@dataclass(frozen=True, repr=False)
class Picture(Image):
    """`base` is SVG that seldom changes; `overlay` is drawn on top, and `css` restyles parts of the base."""

    width: float
    height: float
    base: str = ""
    overlay: str = ""
    css: tuple[tuple[str, str], ...] = ()  # (selector, declarations)
    alt: str = ""

    def placed(self, x: float, y: float, scale: float = 1, name: str = "p") -> "Picture":
        """Moved and scaled inside a group of its own, to which its CSS is confined."""
        group = f'<g class="{name}" transform="translate({x:.1f} {y:.1f}) scale({scale:.4f})">'
        css = tuple((f" > .{name}{selector}", style) for selector, style in self.css)
        return replace(self, base=f"{group}{self.base}</g>", overlay=f"{group}{self.overlay}</g>", css=css)

    def fit(self, width: float, height: float) -> "Picture":
        """Centred in a frame of this size, and shrunk if it must be."""
        scale = min(1, width / self.width, height / self.height)
        placed = self.placed((width - scale * self.width) / 2, (height - scale * self.height) / 2, scale)
        return replace(placed, width=width, height=height)

    def rules(self, scope: str) -> list[str]:
        """The CSS, confined to the base that was given this scope."""
        return [f"#{scope}{selector}{{{style}}}" for selector, style in self.css]

    def layers(self, scope: str) -> tuple[str, str]:
        """The inside of two SVG elements: the base on a white card, and all that changes."""
        card = svg.box(0, 0, self.width, self.height, "white")
        style = f"<style>{''.join(self.rules(scope))}</style>" * bool(self.css)
        return f'{card}<g id="{scope}">{_scoped(self.base, scope)}</g>', style + self.overlay

    def elements(self, scope: str) -> tuple[str, str]:
        """The two layers, ready to be stacked in a page."""
        base, overlay = self.layers(scope)
        return self.framed(base, 'aria-hidden="true"'), self.framed(overlay, self.label)

    def framed(self, content: str, attributes: str = "") -> str:
        return (
            '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
            f'width="{self.width:.0f}" height="{self.height:.0f}" '
            f'viewBox="0 0 {self.width:.0f} {self.height:.0f}" '
            f'font-family="{FONT}" {attributes}>{content}</svg>'
        )

    @property
    def label(self) -> str:
        return f'role="img" aria-label="{escape(svg.printable(self.alt))}"'

    def render(self, kind: str) -> bytes:
        source = self.framed("".join(self.layers("picture")), self.label)
        if kind == "svg":
            return source.encode()
        return _converter().svg_to_png(source, 1.5) if kind == "png" else _converter().svg_to_pdf(source)


@lru_cache(32)  # a base seldom changes from one move to the next
def _scoped(base: str, scope: str) -> str:
    """Ids in inline SVG reach the whole page, so each gets the scope as a prefix."""
    return re.sub(r'(?<=[ :])(id="|href="#|clip-path="url\(#)', rf"\1{scope}", base)


@cache
def _converter() -> Any:
    import vl_convert

    vl_convert.register_font_directory(str(svg.FONT_FOLDER))
    return vl_convert


def beside(*parts: Any, gap: float = 12) -> Picture:
    """Pictures or drawings in a row, with their tops level."""
    return _stack(parts, gap, across=True)


def above(*parts: Any, gap: float = 0) -> Picture:
    """Pictures or drawings in a column, with their left edges level."""
    return _stack(parts, gap, across=False)


def _stack(parts: Sequence[Any], gap: float, across: bool) -> Picture:
    placed, reach = [], -gap
    for i, part in enumerate(parts):
        part = part if isinstance(part, Picture) else part.picture
        placed.append(part.placed((reach + gap) * across, (reach + gap) * (not across), name=f"p{i}"))
        reach += gap + (part.width if across else part.height)
    return Picture(
        reach if across else max(part.width for part in placed),
        max(part.height for part in placed) if across else reach,
        "".join(part.base for part in placed),
        "".join(part.overlay for part in placed),
        tuple(rule for part in placed for rule in part.css),
        " ".join(part.alt for part in placed if part.alt),
    )


def _wrapped(words: str, width: float, size: float, bold: bool) -> list[str]:
    room = max(int((width - 16) / (GLYPH * size * (1.14 if bold else 1))), 2)
    return [row for paragraph in words.split("\n") for row in wrap(paragraph, room) or [""]]


def lines_for(words: str, width: float = 900, size: float = 17, bold: bool = False) -> int:
    """How many lines a caption needs, if it is not to shrink."""
    return len(_wrapped(words, width, size, bold))


def caption(
    words: str, width: float = 900, lines: int = 1, size: float = 17, colour: str = INK, bold: bool = False
) -> Picture:
    """Text wrapped into a fixed number of lines, so that nothing jumps. It shrinks if it does not fit."""
    height = 1.45 * size
    while True:
        rows = _wrapped(words, width, size, bold)
        if len(rows) <= lines or size <= 10:
            break
        size -= 1
    drawn = (
        svg.text(8, 4 + (i + 0.5) * height, row, size, colour, bold=bold)
        for i, row in enumerate(rows[:lines])
    )
    sentence = " ".join(words.split())
    sentence += "." * (sentence[-1:] not in ".?!")
    return Picture(width, lines * height + 8, overlay="".join(drawn), alt=sentence)


def column_widths(rows: Sequence[Sequence[Any]], width: float) -> list[float]:
    """A table's width, shared out by what each column holds."""
    needs = [max(svg.ems(str(cell), True) for cell in column) for column in zip(*rows, strict=True)]
    return [14 + need * (width - 14 * len(needs)) / sum(needs) for need in needs]


def table(
    header: Sequence[Any],
    rows: Sequence[Sequence[Any]],
    widths: Sequence[float],
    n_rows: int = 0,
    marked: Collection[int] = (),
    size: float = 15,
) -> Picture:
    """A table with room for `n_rows` rows. Those at the `marked` positions are bold, on yellow."""
    height, width = 1.6 * size, sum(widths) + 8
    shapes = [svg.box(0, (i + 1) * height, width, height, tint(YELLOW, 0.5)) for i in marked]
    shapes.append(svg.path(f"M0 {height:.1f}H{width:.1f}", FAINT, 1.5))
    for i, row in enumerate([header, *rows], start=-1):
        x, bold = 6.0, i < 0 or i in marked
        for cell, room in zip(row, widths, strict=True):
            words = svg.printable(cell, 200)
            fitting = max(min(size, (room - 9) / (svg.ems(words, bold) or 1)), 0.6 * size)
            while len(words) > 2 and svg.ems(words, bold) * fitting > room - 6:
                words = words[:-2] + "…"
            shapes.append(svg.text(x, (i + 1.5) * height, words, fitting, bold=bold))
            x += room
    spoken = (", ".join(str(cell) for cell in row if str(cell)) for row in [header, *rows])
    alt = f"A table of {'; '.join(spoken)}."
    return Picture(width, (max(n_rows, len(rows)) + 1) * height + 4, overlay="".join(shapes), alt=alt)
