import pytest

import minimax
from minimax import theory, verification


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: theory.restrict("experts:2", 5), "text or a sequence"),
        (lambda: minimax.solve("experts:2", 2).predict(None), "text or a sequence"),
        (lambda: minimax.Static.from_file(1005), "name of a file"),
        (lambda: verification.check_certificate(None), "name of a file"),
        (lambda: verification.certify("constant", 1, None), "name of a file"),
        (lambda: minimax.decimal_text(1, 3, "floor"), "rounding"),
        (lambda: minimax.decimal_text(1, -1), "digits"),
    ],
)
def test_arguments_of_the_wrong_kind_are_named(call, message):
    with pytest.raises(minimax.InputError, match=message):
        call()
