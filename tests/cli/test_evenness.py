"""What all commands do alike."""

import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("group", ["", "plot"])
def test_no_summary_is_cut_off(run, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    summaries = run(*group.split(), "--help").out.split("Commands:")[1]
    assert "..." not in summaries


@pytest.mark.parametrize(
    "command",
    [
        "values markov:1 -n 99999",
        "strategy markov:1 -n 99999",
        "certify markov:1 -n 99999",
        "plot tree markov:1 -n 99999",
        "predict markov:1 absent.txt",
    ],
)
@pytest.mark.parametrize(("name", "message"), [("a/b.png", "no such folder"), ("b.xlsx", ".csv")])
def test_a_bad_output_is_refused_before_the_work(run, command, name, message):
    status, _, error = run(*command.split(), "-o", name)
    assert status == 2
    assert message in error


@pytest.mark.parametrize("command", ["solve", "strategy --history 0", "enclose", "bounds"])
def test_a_fixed_prefix_has_its_own_key(run, command):
    data = json.loads(run(*command.split(), "markov:2", "-n", 3, "--prefix", "b01", "--json").out)
    assert (data["game"], data["n"], data["prefix"]) == ("markov:2", 3, "01")


@pytest.mark.parametrize("command", ["values", "strategy"])
def test_a_json_file_holds_json(run, command):
    run(command, "constant", "-n", 2, "-o", "a.json")
    assert Path("a.json").read_text() == run(command, "constant", "-n", 2, "--json").out


@pytest.mark.parametrize("ending", ["csv", "md", "tex", "txt"])
@pytest.mark.parametrize(
    ("games", "rows"),
    [("constant", 3), ("constant monotone --shrink 0.1", 6), ("markov:1 linear:1 --prefix 1", 6)],
)
def test_wide_tables_are_read_back(run, ending, games, rows):
    run("values", *games.split(), "-n", "1..3", "--wide", "-o", f"a.{ending}")
    assert run("compare", f"a.{ending}").out.startswith(f"pass: no mismatch in {rows} rows")


def test_python_files_may_be_named_as_games_name_them(run):
    Path("p.py").write_text("def half(history): return 0.5")
    assert run("verify", "constant", "-n", 1, "--python", "python:p.py:half").status == 0


@pytest.mark.parametrize(
    ("game", "hint"), [("mine.py:three", "python:mine.py:NAME"), ("a.csv", "static:a.csv")]
)
def test_a_bare_file_gets_a_hint(run, game, hint):
    assert hint in run("solve", game, "-n", 2).err
