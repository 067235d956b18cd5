"""The few SVG shapes that widgets draw for themselves. Positions are pixels from the top left."""

from functools import cache
from html import escape
from pathlib import Path
from typing import Any

from matplotlib import get_data_path
from matplotlib.font_manager import get_font

from .style import INK

FONT_FOLDER = Path(get_data_path(), "fonts", "ttf")  # matplotlib brings DejaVu Sans to every machine


def printable(value: Any, most: int = 1000) -> str:
    """Text that XML can hold, cut to `most` characters. Control characters are spelled out."""
    words = "".join(c if c.isprintable() else repr(c)[1:-1] for c in str(value))
    return words if len(words) <= most else words[: most - 1] + "…"


def ems(words: str, bold: bool = False) -> float:
    """The width of a line, in units of its font size."""
    return sum(_advance(character, bold) for character in words)


@cache
def _advance(character: str, bold: bool) -> float:
    font = get_font(FONT_FOLDER / f"DejaVuSans{'-Bold' * bold}.ttf")
    if not font.get_char_index(ord(character)):  # another font will draw it, perhaps a full square wide
        return 1
    font.set_size(100, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def text(
    x: float,
    y: float,
    words: Any,
    size: float = 16,
    colour: str = INK,
    anchor: str = "start",
    bold: bool = False,
) -> str:
    """One line, centred on height y. `anchor` is start, middle or end."""
    weight = ' font-weight="bold"' if bold else ""
    return (
        f'<text x="{x:.1f}" y="{y + 0.35 * size:.1f}" font-size="{size:.3g}" fill="{colour}" '
        f'text-anchor="{anchor}"{weight} xml:space="preserve">{escape(printable(words))}</text>'
    )


def box(
    x: float,
    y: float,
    width: float,
    height: float,
    fill: str = "none",
    stroke: str = "none",
    thickness: float = 1,
    radius: float = 0,
    opacity: float = 1,
) -> str:
    return (
        f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" rx="{radius:g}" '
        f'fill="{fill}" fill-opacity="{opacity:.3g}" stroke="{stroke}" stroke-width="{thickness:g}"/>'
    )


def path(
    moves: str,
    stroke: str = INK,
    thickness: float = 1,
    fill: str = "none",
    dashed: bool = False,
    opacity: float = 1,
) -> str:
    dashes = ' stroke-dasharray="7 5"' if dashed else ""
    return (
        f'<path d="{moves}" stroke="{stroke}" stroke-width="{thickness:.3g}" fill="{fill}" '
        f'opacity="{opacity:.3g}" stroke-linejoin="round"{dashes}/>'
    )
