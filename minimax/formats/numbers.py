"""The one parser for numbers in files, flags and other programs' output."""

import re
import reprlib
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq, fmpz

from minimax.errors import InputError
from minimax.exact import from_flint

MAX_LENGTH = 4_000_000
MAX_EXPONENT = 5_000
_SHORT = 200

_RATIO = re.compile(r"([+-]?)([0-9]++) *+/ *+([0-9]++)")
_DECIMAL = re.compile(
    r"([+-]?)(?=\.?[0-9])([0-9]*+)(?:\.([0-9]*+))?(?:[eE]([+-]?[0-9]++))?(\s*+%)?"
)
_MONTH = "jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz]"
_DATE = re.compile(
    rf"\d{{1,2}}[-./ ]+(?:{_MONTH})\w{{0,6}}\.?(?:[-./ ]+\d{{2,4}})?"
    rf"|(?:{_MONTH})\w{{0,6}}[-./ ]+\d{{1,4}}"
    r"|\d{1,4}([-./])\d{1,2}\1\d{1,4}(?:[ T][\d:]+)?",
    re.IGNORECASE,
)
DATE_ADVICE = (
    "is a date, which is what a spreadsheet makes of a fraction such as 1/2; "
    "go back to the original file and import the column as text"
)
TRUTH_VALUES = {"false": 0, "true": 1}
_IN_PLACE_OF_NUMBER = re.compile(
    r"[+-]?(?:nan|inf|infinity)|n/?a|null|none|true|false|#[a-z/0]+[!?]|#n/a", re.IGNORECASE
)
# Starts like a number (perhaps with a letter for 0 or 1) and holds no word, or is bare punctuation.
_BOTCHED = re.compile(r"(?:[^\w#]*+[\d¼-¾⅐-⅞]|[oOlI][.,/]\d)(?!.*[^\W\d]{2}).*|[-+?.]+", re.DOTALL)


class Printed(NamedTuple):
    """A number, and how finely it was printed."""

    value: Fraction
    places: int | None
    """Decimal places given: 2 for ``0.50``, 4 for ``1.5e-3``. None for ``p/q`` and integers."""

    @property
    def resolution(self) -> Fraction | None:
        """One unit in the last place, or None if the number is exact."""
        return None if self.places is None else _last_unit(self.places)


@lru_cache(maxsize=64)
def _last_unit(places: int) -> Fraction:
    return Fraction(10) ** -places


def parse_number(text: str, place: str) -> Fraction:
    """The exact value of ``0.1``, ``1/3``, ``25%`` or ``1e-3``. Errors start with `place`."""
    return parse_printed(text, place).value


def parse_printed(text: str, place: str) -> Printed:
    """As `parse_number`, keeping the number of places so that a decimal can be judged at them."""
    try:
        return _parse_short(text) if len(text) <= _SHORT else _parse(text)
    except ValueError as problem:
        raise InputError(f"{place}: {reprlib.repr(text)} {problem}") from None


def parse_natural(text: str, place: str) -> int:
    """One of 0, 1, 2, ..., however it is written: ``12``, ``12.0`` or ``1.2e+01``."""
    value = parse_number(text, place)
    if value.denominator != 1 or not 0 <= value.numerator <= 10**18:
        raise InputError(f"{place}: {reprlib.repr(text)} is not a whole number from 0 to 10^18")
    return value.numerator


def resembles_number(text: str) -> bool:
    """Whether a cell is a number or the wreck of one, and so is never a name or a heading."""
    return any(pattern.fullmatch(text) for pattern in (_BOTCHED, _IN_PLACE_OF_NUMBER, _DATE))


def _parse(text: str) -> Printed:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"is too long for a number (over {MAX_LENGTH:,} characters)")
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if match := _RATIO.fullmatch(text):
        sign, numerator, denominator = match.groups()
        if not denominator.strip("0"):
            raise ValueError("divides by zero")
        return Printed(_quotient(sign, numerator, denominator), None)
    if match := _DECIMAL.fullmatch(text):
        sign, whole, part, exponent, percent = match.groups("")
        if len(exponent) > 9 or abs(int(exponent or 0)) > MAX_EXPONENT:
            raise ValueError(f"has an exponent beyond {MAX_EXPONENT:,}")
        places = len(part) - int(exponent or 0) + (2 if percent else 0)
        value = _quotient(sign, whole + part + "0" * -places, "1" + "0" * places)
        return Printed(value, places if part or exponent or percent else None)
    if _DATE.fullmatch(text):
        raise ValueError(DATE_ADVICE)
    raise ValueError("is not a number; write it like 0.25, 1/4, 25% or 2.5e-1")


# Tables repeat a few short numbers many times.
_parse_short = lru_cache(maxsize=4096)(_parse)


def _quotient(sign: str, numerator: str, denominator: str) -> Fraction:
    numerator = sign.removeprefix("+") + numerator
    if len(numerator) + len(denominator) <= _SHORT:
        return Fraction(int(numerator), int(denominator))
    # Python's own conversion and gcd are quadratic, and it refuses more than 4300 digits.
    return from_flint(fmpq(fmpz(numerator), fmpz(denominator)))
