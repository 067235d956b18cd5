"""A picture that follows its controls."""

import time
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from ..lab import WIDGET_VIEW
from . import reel
from .picture import Picture, caption
from .style import RED

STYLE = """<style>
.lecturelib-layer > .widget-html-content { display: grid; grid-template-columns: minmax(0, 1fr) }
.lecturelib-layer > .widget-html-content > svg { grid-area: 1 / 1; max-width: 100%; height: auto }
.lecturelib-layer, .lecturelib-layer svg[role] { pointer-events: none }
.lecturelib-layer svg[aria-hidden] { pointer-events: auto } /* the base has tooltips */
.lecturelib-layer svg[role] { z-index: 1 }
:where(.lecturelib-ahead > .widget-html-content) > svg { display: none }
.jp-OutputArea-child:has(.lecturelib-live) + .jp-OutputArea-child { display: none } /* the still */
</style>"""


class Canvas(widgets.GridBox):
    """Shows a Picture as two stacked layers, and sends a layer to the browser only when it has changed.

    A third layer, `ahead`, may hold a reel.
    """

    def __init__(self) -> None:
        self._base, self._overlay, self.ahead = layers = [
            widgets.HTML(layout={"grid_area": "all", "margin": "0"}) for _ in range(3)
        ]
        for layer, kind in zip(layers, ["now", "now", "ahead"], strict=True):
            layer.add_class("lecturelib-layer").add_class(f"lecturelib-{kind}")
        grid = {
            "grid_template_areas": '"all"',
            "grid_template_columns": "minmax(0, 1fr)",
            "overflow": "hidden",
        }
        super().__init__(layers, layout=grid)
        self.scope = f"w{self.model_id}"

    def show(self, picture: Picture) -> None:
        self.picture = picture
        base, overlay = picture.elements(self.scope)
        self._base.value, self._overlay.value = STYLE + base, overlay


class Panel(widgets.VBox):
    """A widget that also leaves a still picture in the notebook, for readers with no kernel.

    The still is a second output. While the widget is alive, its canvas hides that output.
    """

    def __init__(self, before: Any = (), after: Any = ()) -> None:
        self.canvas = Canvas()
        self._still: Picture | None = None
        super().__init__([*before, self.canvas, *after])
        self.add_class("lecturelib-live")

    @property
    def picture(self) -> Picture:
        return self.canvas.picture

    def _ipython_display_(self) -> None:
        display({WIDGET_VIEW: self._repr_mimebundle_()[WIDGET_VIEW]}, raw=True)
        display(self._still or self.picture)


class Live(Panel):
    """Like `interact`, for a `view(**values)` that returns a Picture.

    The view is also called ahead of need, along one slider: the first, and then whichever moved last.
    """

    def __init__(self, view: Callable[..., Picture], **controls: Any) -> None:
        self.view, self.controls = view, controls
        super().__init__([row(*controls.values())])
        self.add_class(self.canvas.scope)
        self.canvas.show(view(**self.values))
        self._sliders = [name for name, control in controls.items() if hasattr(control, "stops")]
        self._filmed: str | None = None  # which slider has the reel; none until the widget is displayed
        self._frames: dict[int, Picture] = {}
        for i, name in enumerate(self._sliders):
            controls[name].add_class(f"{self.canvas.scope}s{i}")
        for control in controls.values():
            control.observe(self.refresh, "value")

    @property
    def values(self) -> dict[str, Any]:
        return {name: control.value for name, control in self.controls.items()}

    def still(self, **values: Any) -> "Live":
        """Take the still picture at these settings, so that the live widget need not open on its answer."""
        self._still = self.view(**self.values | values)
        return self

    def _ipython_display_(self) -> None:
        super()._ipython_display_()
        if self._sliders:
            self._film(self._sliders[0])

    def refresh(self, change: Any = None) -> None:
        """Draw the view again. A control calls this when it changes."""
        try:
            self.canvas.show(self.view(**self.values))
        except Exception as error:  # Jupyter would only log it, and leave a stale picture standing
            width, height = self.picture.width, self.picture.height
            self.canvas.show(
                caption(f"{type(error).__name__}: {error}", width, 4, colour=RED).fit(width, height)
            )
            self._load({})
            raise
        if not self._filmed:
            return
        name = next((n for n in self._sliders if change and self.controls[n] is change.owner), None)
        if name != self._filmed:
            self._load({})  # first, since the old reel hides the new picture
            time.sleep(0.02)  # let that be sent and painted before we take the processor
            self._film(name or self._filmed)
        elif self._frames.get(change.owner.stops.index(change.new), self.picture) != self.picture:
            self._load({})  # the view reads more than its arguments

    def _film(self, name: str) -> None:
        self._filmed, values = name, self.values
        stops = self.controls[name].stops
        self._load(reel.film(lambda stop: self.view(**values | {name: stop}), stops, values[name]))

    def _load(self, frames: dict[int, Picture]) -> None:
        self._frames, scope, html = frames, self.canvas.scope, ""
        if frames:
            html = reel.markup(frames, scope, f"{scope}s{self._sliders.index(self._filmed or '')}")
        self.canvas.ahead.value = html


def row(*children: Any) -> Any:
    """Controls side by side, wrapping on a narrow page."""
    return widgets.HBox(children, layout={"flex_flow": "row wrap", "grid_gap": "0 14px"})
