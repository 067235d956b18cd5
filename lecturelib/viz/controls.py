"""The controls that widgets share. Each has a `value`."""

from collections.abc import Iterable
from typing import Any

import ipywidgets as widgets
import traitlets

LABEL = {"description_width": "initial"}


class Slider(widgets.SelectionSlider):
    stops: list[Any]  # the value at each position, which lets `Live` work ahead


def slider(label: str, values: Iterable[Any], start: Any = None, width: int = 420) -> Any:
    """A slider over these values, starting at the one nearest to `start`."""
    values = [value.item() if hasattr(value, "item") else value for value in values]
    if not values:
        raise ValueError(f"the slider for {label} needs at least one value")
    index = 0 if start is None else min(range(len(values)), key=lambda i: abs(values[i] - start))
    options = [(f"{value:.4g}" if isinstance(value, float) else str(value), value) for value in values]
    made = Slider(
        options=options, index=index, description=label, style=LABEL, layout={"width": f"{width}px"}
    )
    made.stops = values
    return made


def menu(label: str, options: Iterable[Any], start: Any = None) -> Any:
    """A drop-down list of values, or of (name, value) pairs."""
    made = widgets.Dropdown(options=list(options), description=label, style=LABEL, layout={"width": "auto"})
    if start is not None:
        made.value = start
    return made


def buttons(options: Iterable[Any]) -> Any:
    """A row of buttons, of which at most one is down. The value is None until one is pressed."""
    return widgets.ToggleButtons(options=list(options), value=None, style={"button_width": "64px"})


def toggle(label: str, start: bool = False) -> Any:
    return widgets.Checkbox(start, description=label, indent=False, layout={"width": "auto"})


def button(label: str, action: Any) -> Any:
    made = widgets.Button(description=label, layout={"width": "auto", "flex": "none"})
    made.on_click(lambda _: action())
    return made


class Steps(widgets.HBox):
    """Back and forward buttons around a slider that runs from 0 to `last`."""

    value = traitlets.Int()

    def __init__(self, last: int, start: int = 0, label: str = "step") -> None:
        self.stops = range(last + 1)
        self.slider = widgets.IntSlider(
            start, 0, last, description=label, style=LABEL, layout={"width": "340px"}
        )
        super().__init__(
            [button("◀ back", lambda: self.move(-1)), button("next ▶", lambda: self.move(1)), self.slider]
        )
        traitlets.link((self.slider, "value"), (self, "value"))

    def move(self, by: int) -> None:
        self.slider.value += by  # the slider stops at its ends


class Counter(widgets.HBox):
    """A button that counts its clicks. The count makes a good seed for a fresh sample."""

    value = traitlets.Int()

    def __init__(self, label: str = "new sample") -> None:
        super().__init__([button(label, lambda: setattr(self, "value", self.value + 1))])
