"""The one progress bar: on stderr, on a terminal only, and only once work has lasted a second."""

from collections.abc import Iterable, Iterator
from typing import NoReturn, TypeVar

from tqdm import tqdm

_Item = TypeVar("_Item")
_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def progress_bar(total: float, label: str) -> "tqdm[NoReturn]":
    return tqdm(total=total, desc=label, bar_format=_FORMAT, delay=1, leave=False, disable=None)


def tracked(items: Iterable[_Item], total: float, label: str) -> Iterator[_Item]:
    """The items, with a bar that counts them."""
    with progress_bar(total, label) as bar:
        for item in items:
            yield item
            bar.update()
