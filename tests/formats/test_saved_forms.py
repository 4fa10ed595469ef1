"""Every reader, on every way of saving the same table."""

import re

import pytest

from minimax import InputError
from minimax.formats import table
from minimax.formats.bit_files import read_bits
from minimax.formats.claimed_values import read_value_table
from minimax.formats.matrices import read_matrix
from minimax.formats.phi_tables import read_phi_table
from minimax.formats.strategies import read_strategy

READERS = {
    "matrix": (lambda p: read_matrix(p).rows, "name,r1,r2\nZoë,0.25,1\nbob,0,0.5\ncy,1,0.5\n"),
    "bare matrix": (lambda p: read_matrix(p).rows, "0.25,1\n0,0.5\n1,0.5\n"),
    "phi": (read_phi_table, "sequence,phi\n00,0.25\n01,0.5\n10,1\n11,0\n"),
    "phi by count": (read_phi_table, "count,phi\n0,0.25\n1,0.5\n2,1\n"),
    "strategy": (
        lambda p: [(row.history, row.prediction) for row in read_strategy(p)],
        "history,prediction\nb,0.5\nb0,0.25\nb1,1\n",
    ),
    "values": (
        lambda p: [(row.game, row.n, row.value) for row in read_value_table(p)],
        "game,n,value\nconstant,1,0.5\nconstant,2,0.25\n",
    ),
    "bits": (read_bits, "t,y\n1,0\n2,1\n3,1\n"),
}
FORMS = {
    "BOM": lambda t: "\ufeff" + t,
    "CRLF": lambda t: t.replace("\n", "\r\n"),
    "CR": lambda t: t.replace("\n", "\r"),
    "no last newline": str.rstrip,
    "decimal commas": lambda t: t.replace(",", ";").replace(".", ","),
    "sep line": lambda t: "sep=|\n" + t.replace(",", "|"),
    "tabs": lambda t: t.replace(",", "\t"),
    "spaces": lambda t: t.replace(",", "   "),
    "padding": lambda t: t.replace(",", " , "),
    "quotes": lambda t: re.sub(r"[^,\n]+", r'"\g<0>"', t),
    "blank rows": lambda t: "\n" + t.replace("\n", "\n,,\n\n"),
    "trailing separators": lambda t: t.replace("\n", ",,\n"),
    "title": lambda t: "Results of run 3\n\n" + t,
    "comment": lambda t: "# made in 2024, by us\n" + t,
    "fractions": lambda t: t.replace("0.25", "1/4"),
    "percent": lambda t: t.replace("0.25", "25%"),
    "exponent": lambda t: t.replace("0.25", "2.5E-01"),
}
each_reader = pytest.mark.parametrize(("read", "text"), READERS.values(), ids=READERS)


@each_reader
@pytest.mark.parametrize("form", FORMS)
def test_same_result(read, text, form, saved):
    clean = read(saved(text))
    assert read(saved(FORMS[form](text))) == clean


@each_reader
@pytest.mark.parametrize("junk", ["1/0", "1e999999999", "NaN", "#DIV/0!", "2-Jan", "O.5", '"1'])
def test_a_bad_last_cell_is_named(read, text, junk, saved):
    with pytest.raises(InputError, match=f"row {text.count(chr(10))}"):
        read(saved(f"{text.rpartition(',')[0]},{junk}\n"))


@each_reader
@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_are_told_how_to_save(read, text, encoding, saved):
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        read(saved((text + "# é\n" * (encoding == "cp1252")).encode(encoding)))


@each_reader
def test_files_without_data(read, text, saved, tmp_path):
    for path in (tmp_path, tmp_path / "absent", "a\0b", saved(" \n")):
        with pytest.raises(InputError):
            read(path)


@each_reader
@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_LINES", "MAX_CELLS"])
def test_oversized_files(read, text, limit, saved, monkeypatch):
    monkeypatch.setattr(table, limit, 2)
    with pytest.raises(InputError, match="over the limit"):
        read(saved(text))
