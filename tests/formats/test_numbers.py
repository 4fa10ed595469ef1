from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from minimax import InputError
from minimax.formats.bits import parse_bits
from minimax.formats.numbers import parse_natural, parse_number, parse_printed


@given(
    st.from_regex(r"[-+]?([0-9]{1,300}(\.[0-9]{0,9})?|\.[0-9]+)(e-?[0-9]{1,3})?", fullmatch=True)
)
def test_decimals_mean_what_fraction_says(text):
    assert parse_number(text, "x") == Fraction(text)


@pytest.mark.parametrize(
    ("text", "value", "places"),
    [
        ("0.50", Fraction(1, 2), 2),
        ("12.5 %", Fraction(1, 8), 3),
        ("1.5e-3", Fraction(3, 2000), 4),
        ("\N{MINUS SIGN}2 / 6", Fraction(-1, 3), None),
        ("7", 7, None),
    ],
)
def test_places(text, value, places):
    assert parse_printed(text, "x") == (value, places)


@pytest.mark.parametrize("text", ["", ".", "1/00", "1e-999999999", "1_0", "1/2/3", "inf", "1 1/2"])
def test_not_numbers(text):
    with pytest.raises(InputError, match=r"^here: "):
        parse_number(text, "here")


@pytest.mark.parametrize("text", ["-1", "1.5", "1e19"])
def test_not_naturals(text):
    with pytest.raises(InputError, match="whole number"):
        parse_natural(text, "n")


@pytest.mark.parametrize("bits", ["012", [0, 1, 2], [0, 1, 0.5], [0, 1, -1]])
def test_not_bits(bits):
    with pytest.raises(InputError, match="position 3"):
        parse_bits(bits, "history")
