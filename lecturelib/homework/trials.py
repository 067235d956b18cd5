"""Trying a student's function on cases, from the smallest up."""

import inspect
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from copy import deepcopy
from types import FrameType
from typing import Any

from .answers import Blank, Mistake, insist
from .trees import Plain, sketch

READY_MADE = ("lecturelib", "sklearn", "scipy.stats")
# NumPy's polynomial fits all end in lstsq.
READY_MADE_FITS = {("numpy", "lstsq"), ("scipy", "lstsq"), ("statistics", "linear_regression")}


@contextmanager
def own_work() -> Iterator[None]:
    """Refuse work done by a library. Watching the calls, not the text, sees through any alias."""
    borrowed = []

    def watch(frame: FrameType, event: str, _: Any) -> None:
        # The garbage collector may close somebody else's generator at any moment.
        if event == "call" and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            module, name = frame.f_globals.get("__name__") or "", frame.f_code.co_name
            fit = (module.partition(".")[0], name) in READY_MADE_FITS
            if (fit or module.startswith(READY_MADE)) and module != __name__:
                borrowed.append(module.partition(".")[0])

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)
        if borrowed:
            raise Mistake(f"Your function hands its work to {borrowed[0]}. Here you write the algorithm.")


def call(function: Any, arguments: tuple[Any, ...], alone: bool = False) -> Any:
    """The function's result, with its printing muted. With `alone`, it may use no ready-made answer."""
    insist(callable(function), f"Hand over the function itself, with no brackets, not {function!r:.60}.")
    arguments = deepcopy(arguments)
    try:
        with redirect_stdout(io.StringIO()), own_work() if alone else nullcontext():
            result = function(*arguments)
            if isinstance(result, Iterator):  # a generator does its work only when it is read
                result = list(result)
    except Mistake:
        raise
    except Exception as error:
        raise Mistake(f"Your function raised {type(error).__name__}: {error!s:.200}") from None
    if result is None or result is ...:
        raise Blank("Your function returns nothing yet.")
    return result


def describe(function: Callable[..., Any], arguments: tuple[Any, ...]) -> str:
    """A case, under the names that the student gave to the arguments."""
    try:
        names = list(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        names = []
    names += [f"argument {i + 1}" for i in range(len(names), len(arguments))]
    return "\n".join(
        sketch(value) if isinstance(value, Plain) else f"{name} = {value!r}"
        for name, value in zip(names, arguments, strict=False)
    )
