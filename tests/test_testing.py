import pytest

from minimax import InputError, testing


def half(history, n):
    return 0.5


def test_true_claims_return_their_result():
    assert testing.assert_optimal("minimax", "markov:1", 4).gap == 0
    assert testing.assert_regret_at_most(half, "constant", 4, 2).regret == 2
    assert testing.assert_agrees("static-formula", "constant", 4, "minimax").passed


@pytest.mark.parametrize(
    ("check", "claim"),
    [
        (testing.assert_optimal, ()),
        (testing.assert_not_refuted, ()),
        (testing.assert_regret_at_most, (1.5,)),
        (testing.assert_agrees, ("majority",)),
    ],
)
def test_a_failure_prints_the_witness(check, claim):
    with pytest.raises(AssertionError, match=r"(?s)is false.*witness +b0000.*lost at"):
        check(half, "constant", 4, *claim)


def test_undecided_is_not_a_pass():
    with pytest.raises(AssertionError, match="could not be decided"):
        testing.assert_regret_at_most(half, "constant", 4, 2, method="search")
    result = testing.assert_not_refuted(half, "constant", 4, bound=2, method="search")
    assert result.verdict == "undecided"


def test_a_missing_bound_does_not_change_the_claim():
    with pytest.raises(InputError):
        testing.assert_regret_at_most("minimax", "constant", 4, None)
