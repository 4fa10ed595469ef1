import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("phi.csv").write_text("sequence,phi\nb00,1\nb01,1\nb10,0\nb11,0\n")
    Path("own.py").write_text("def half(_):\n    return 0.5\n")


def test_an_unstable_table(run):
    status, out, _ = run("phi", "phi.csv", "--json", "--history", "-")
    found = json.loads(out)
    assert (status, found["mean"], found["achievable"]) == (0, "1/2", False)
    assert (found["stable"], found["violating_pair"]) == (False, ["--", "+-"])
    assert (found["least_constant"], found["value_at"]) == ("1/4", "-3/4")
    assert run("phi", "phi.csv", "--json", "--history", "0").out == out


@pytest.mark.parametrize("flags", [["-n", 5], ["-n", 200, "--by-count"]])
def test_a_function(run, flags):
    found = json.loads(run("phi", "python:own.py:half", "--json", "--history", "", *flags).out)
    assert found["achievable"]
    assert (found["least_constant"], found["mean_guess"]) == ("0/1", "0/1")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["python:own.py:half"], "give n"),
        (["own.py:half"], "python:FILE.py:NAME"),
        (["phi.csv", "-n", 3], "for n = 2"),
        (["phi.csv", "--by-count"], "by sequence"),
        (["phi.csv", "--history", "+++"], "more than n = 2"),
        (["phi.csv", "--history", "+x"], "position 2"),
        (["absent.csv"], "absent.csv"),
    ],
)
def test_bad_input(run, arguments, message):
    status, out, err = run("phi", *arguments)
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(("text", "signs"), [("-1", "-"), ("1,-1", "+-"), ("-1, +1", "-+")])
def test_a_history_may_list_its_signs(run, text, signs):
    assert json.loads(run("phi", "phi.csv", "--json", "--history", text).out)["history"] == signs
