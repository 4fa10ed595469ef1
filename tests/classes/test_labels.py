from fractions import Fraction

import pytest

import minimax
from minimax.classes.labels import Label, parse_label
from minimax.classes.names import game_label


@pytest.mark.parametrize(
    ("game", "prefix"),
    [
        ("constant", None),
        ("markov:2", "01"),
        (minimax.shrink("markov:1", "1/10"), "0"),
        (minimax.shrink(minimax.shrink("experts:2", "1/10"), "1/4"), None),
        (minimax.symmetrise(minimax.shrink("linear:2", "1/3")), "10"),
    ],
)
def test_a_label_gives_its_game_back(game, prefix):
    text = game_label(minimax.resolve(game, 3), prefix)
    label = parse_label(text)
    assert game_label(minimax.resolve(label.game(), 3), label.prefix) == text
    assert minimax.values(label.game(), 3, prefix=prefix) == minimax.values(game, 3, prefix=prefix)


def test_file_names_keep_their_spaces(tmp_path):
    path = tmp_path / "my  experts.csv"
    path.write_text("0\n1\n")
    label = parse_label(f"symmetrised static:{path}  shrink=1/4 ")
    assert label == Label(f"static:{path}", 1, ("1/4",))
    assert minimax.solve(label.game(), 1).value == Fraction(1, 4)


@pytest.mark.parametrize("form", ["{}", " {} prefix=0", "symmetrised  {}", "\t{} shrink=0"])
def test_a_label_never_runs_code(form, tmp_path):
    (tmp_path / "game.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(minimax.InputError, match="cannot run code"):
        parse_label(form.format(f"python:{tmp_path}/game.py:F")).game()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    "text", ["markov:1 shrink=2", "markov:1 x=1", "symmetrised " * 40 + "constant", "a " * 999]
)
def test_bad_labels(text):
    with pytest.raises(minimax.InputError):
        parse_label(text).game()
