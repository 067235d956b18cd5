"""A grid of labelled cards: candidates, rows or literals, some of them struck out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .. import svg
from ..picture import Picture
from ..style import FAINT, RED, SKY

GLYPH = 0.68  # as a share of the font size; wider than in prose, as names are full of digits, ¬ and ∧


class Tile(NamedTuple):
    name: Any
    note: str = ""  # a smaller, second line
    colour: str = SKY
    struck: bool = False
    marked: bool = False  # it has just changed


def tiles(cards: Sequence[Tile], columns: int, width: float, height: float, alt: str) -> Picture:
    """Each card is `height` tall. Long names shrink, and then are cut."""
    across, words, shapes = (width - 8) / columns, [], []
    longest = max(len(str(card.name)) for card in cards)
    size = max(min(20, (across - 8) / (GLYPH * longest or 1), 0.6 * height), 11)
    for i, card in enumerate(cards):
        x, y = 4 + i % columns * across, i // columns * height
        fill = "white" if card.struck else card.colour  # a wash over the words, which are slow to redraw
        edge = RED if card.marked else FAINT if card.struck else card.colour
        shapes.append(svg.box(x + 2, y + 2, across - 4, height - 4, fill, edge, 1 + card.marked, 5, 0.3))
        if card.struck:  # on a slant, because a level stroke would hide a ¬
            shapes.append(
                svg.path(f"M{x + 4:.1f} {y + height - 4:.1f}L{x + across - 4:.1f} {y + 4:.1f}", FAINT, 1.5)
            )
        name = svg.printable(card.name, int((across - 8) / (GLYPH * size) + 0.01))
        centre, level = x + across / 2, y + height * (0.33 if card.note else 0.5)
        words.append(svg.text(centre, level, name, size, anchor="middle"))
        if card.note:
            words.append(svg.text(centre, y + 0.7 * height, card.note, 14, anchor="middle"))
    return Picture(width, height * -(-len(cards) // columns), "".join(words), "".join(shapes), alt=alt)
