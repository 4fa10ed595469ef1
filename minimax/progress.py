"""The one progress bar: on stderr, on a terminal only, and only once work has lasted a second."""

from typing import NoReturn

from tqdm import tqdm

_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


def progress_bar(total: float, label: str) -> "tqdm[NoReturn]":
    return tqdm(total=total, desc=label, bar_format=_FORMAT, delay=1, leave=False, disable=None)
