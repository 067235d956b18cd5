"""Pictures sent ahead of a slider. test_browser.py checks what the browser does with them."""

from unittest.mock import patch

import pytest

from lecturelib import viz
from lecturelib.viz import live, reel


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(reel, "SECONDS", 600)


def displayed(view, **controls):
    widget = viz.Live(view, **controls)
    with patch.object(live, "display"):
        widget._ipython_display_()
    return widget


def test_a_reel_stops_at_its_limits_and_holds_the_nearest_pictures(monkeypatch):
    def view(n):
        return viz.caption(f"step {n}")

    monkeypatch.setattr(reel, "CHARACTERS", 4.5 * len(view(500).overlay))
    assert sorted(reel.film(view, range(100_000), 500)) == [498, 499, 500, 501, 502]
    monkeypatch.setattr(reel, "SECONDS", -1)
    assert list(reel.film(view, range(100_000), 500)) == [500]
    tried = []
    assert reel.film(tried.append, range(100_000), 500) == {} and tried == [500]  # failures use up time too


def test_an_error_further_along_shows_only_on_getting_there():
    widget = displayed(lambda n: viz.caption(f"share {6 // (2 - n)}"), n=viz.Steps(3))
    assert "share -6" in widget.canvas.ahead.value
    with pytest.raises(ZeroDivisionError):
        widget.controls["n"].value = 2
    assert "ZeroDivisionError" in widget.picture.alt and not widget.canvas.ahead.value


def test_a_view_that_changed_behind_the_widget_is_not_hidden_by_its_old_pictures():
    words = ["old"]
    widget = displayed(lambda n: viz.caption(f"{words[0]} {n}"), n=viz.Steps(3))
    widget.controls["n"].value = 1
    assert "old 3" in widget.canvas.ahead.value
    words[0] = "new"
    widget.controls["n"].value = 2
    assert widget.picture.alt == "new 2." and not widget.canvas.ahead.value


def test_a_base_that_every_picture_shares_is_sent_once():
    widget = displayed(lambda n: viz.Picture(9, 9, "<g>fixed</g>", f"<g>{n}</g>"), n=viz.Steps(3))
    assert widget.canvas.ahead.value.count("fixed") == 1
