from fractions import Fraction
from xml.etree import ElementTree

import minimax
from minimax import predictors, theory
from minimax.display import result_html


def rows(html):
    table = ElementTree.fromstring(html)
    return [["".join(cell.itertext()) for cell in row] for row in table.iter("tr")]


def test_fields_are_spelled_for_people():
    fields = {"a": Fraction(3, 4), "b": 0, "c": False, "d": None, "e": ""}
    expected = [["T"], ["a", "3/4 (0.75)"], ["b", "0"], ["c", "no"]]
    assert rows(result_html("T", fields)) == expected


def test_users_text_stays_text():
    name = "<b>$x$ & y"
    html = result_html(name, {name: name})
    assert rows(html) == [[name], [name, name]]
    assert html.count("<code>") == 3


def test_huge_numbers_are_short():
    third = Fraction(1, 3) + Fraction(1, 7**9000)
    _, fraction, integer = rows(result_html("T", {"a": third, "b": 10**5000}))
    assert fraction[1] == "0.333333333333 (rounded)"
    assert integer[1] == "1.000000000000e+5000 (rounded)"


def test_a_solution():
    title, *fields = rows(minimax.solve("markov:1", 10)._repr_html_())
    assert title == ["Solution of markov:1"]
    assert dict(fields)["value"] == "1799/1024 (1.7568359375)"
    assert dict(fields)["prefix"] == "0 (worst)"
    assert "56.418253122204 (rounded)" in minimax.solve("constant", 20000)._repr_html_()


def test_an_enclosure_is_rounded_outward():
    ends = Fraction(2, 3), Fraction(7, 3)
    enclosure = minimax.Enclosure(*ends, minimax.Markov(1), 9, (1,), 2)
    fields = dict(rows(enclosure._repr_html_())[1:])
    assert (fields["lower"], fields["upper"]) == ("0.666666666666", "2.333333333334")
    assert ["value", "3/4 (0.75)"] in rows(minimax.enclose("constant", 3)._repr_html_())


def test_results_print_past_the_limit_on_digits():
    tiny = Fraction(1, 3**9100)
    game = minimax.Static([[0, 0], [tiny, 1]])
    results = [
        theory.bounds("constant", 20000),
        theory.StrictCase(1, tiny, tiny),
        predictors.play("minimax", game, "01"),
        minimax.solve(game, 2).allowed_predictions(),
    ]
    assert all("(rounded)" in repr(result) and len(repr(result)) < 1500 for result in results)
    assert "Theorem 2" in results[0]._repr_html_()


def test_a_verification_shows_its_witness():
    shown = dict(rows(minimax.verify(lambda history: 0.5, "constant", 4)._repr_html_())[1:])
    assert (shown["verdict"], shown["regret"], shown["witness"]) == ("fail", "2", "b0000")
