"""Every example in the manual runs, page by page, in an empty folder.

A fenced block with ``title="NAME"`` is saved as that file. A ``pycon`` block is a doctest and a
``python`` block is run; a page's blocks share their names. In a ``console`` block each ``$`` line
is run and its output, stdout then stderr, is compared; ``...`` matches any text.
"""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
FENCE = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```$', re.MULTILINE | re.DOTALL)
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def output_of(command, run):
    if command.startswith("minimax ") and not re.search("[|<>;&$]", command):
        _, out, err = run(*shlex.split(command)[1:])
        return out + err
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        command, shell=True, capture_output=True, text=True, env=os.environ | {"PATH": path}
    )
    return done.stdout + done.stderr


@each_page
def test_examples(page, run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for folder in ("examples", "proofs"):
        Path(folder).symlink_to(ROOT / folder)
    names = {"__name__": "manual"}
    for language, title, text in FENCE.findall(page.read_text(encoding="utf-8")):
        if title:
            Path(title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, names)
            capsys.readouterr()
        elif language == "pycon":
            examples = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            report = []
            runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
            assert not runner.run(examples, out=report.append, clear_globs=False).failed, report
            names = examples.globs
        elif language == "console":
            for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                command, _, expected = entry.partition("\n")
                got = output_of(command, run)
                assert doctest.OutputChecker().check_output(expected, got, FLAGS), (command, got)


@each_page
def test_links_lead_somewhere(page):
    text = FENCE.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
