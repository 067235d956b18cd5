"""A slider's pictures, sent ahead, so that a move need not wait for the kernel.

The browser picks among them by CSS alone: a slider's handle states its position in `aria-valuenow`.
A front end whose handles do not will simply show what the kernel sends after each move.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from .picture import Picture

SECONDS, CHARACTERS = 0.15, 1_000_000  # the most that one reel may hold up the kernel, and the page


def film(view: Callable[[Any], Picture], stops: Sequence[Any], now: Any) -> dict[int, Picture]:
    """The pictures at a slider's positions, nearest first, for as long as the limits allow."""
    frames: dict[int, Picture] = {}
    here, deadline, layers = stops.index(now), time.perf_counter() + SECONDS, set()
    for position in sorted(range(len(stops)), key=lambda position: abs(position - here)):
        with suppress(Exception):  # the reader sees this error on moving there
            picture = view(stops[position])
            layers |= {picture.base, picture.overlay}
            frames[position] = picture
        if time.perf_counter() > deadline or sum(map(len, layers)) > CHARACTERS:
            break
    return frames


def markup(frames: Mapping[int, Picture], widget: str, slider: str) -> str:
    """Each distinct layer once, with rules that show it. `widget` and `slider` are CSS classes."""
    bases: dict[tuple[Any, ...], str] = {}
    layers: dict[str, list[int]] = defaultdict(list)
    rules: dict[str, list[int]] = defaultdict(list)
    for position, picture in frames.items():
        scope = bases.setdefault((picture.width, picture.height, picture.base), f"{widget}b{len(bases)}")
        for layer in replace(picture, css=()).elements(scope):  # its CSS must hold only at this position
            layers[layer].append(position)
        for rule in picture.rules(scope):
            rules[rule].append(position)
    for i, positions in enumerate(layers.values()):
        rules[f".{widget}l{i}{{display:block}}"] += positions
    rules[".lecturelib-now{display:none}"] += frames

    # Asking the row of controls, not the whole widget, spares the browser a search of every picture.
    when: dict[str, str] = defaultdict(str)
    for rule, positions in rules.items():
        handles = ",".join(f'[aria-valuenow="{position}.0"]' for position in positions)
        when[f".{widget} > .widget-hbox:has(.{slider} :is({handles})) + .widget-gridbox"] += rule
    style = "".join(f"{condition}{{{nested}}}" for condition, nested in when.items())
    return f"<style>{style}</style>" + "".join(
        layer.replace("<svg ", f'<svg class="{widget}l{i}" ', 1) for i, layer in enumerate(layers)
    )
