"""The one file writer: a file is written whole or not at all."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from minimax.errors import InputError
from minimax.formats.table import FilePath, check_path


def write_whole(path: FilePath, chunks: str | bytes | Iterable[str]) -> None:
    """Write bytes, or text as UTF-8. On any error or Ctrl-C an old file stays as it was."""
    check_path(path)
    pieces = [chunks] if isinstance(chunks, str | bytes) else chunks
    try:
        if os.path.exists(path) and not os.path.isfile(path):
            # A pipe or a device must be written to, not replaced.
            _write(Path(path), "wb", pieces)
        elif not os.path.basename(path):
            raise InputError(f"cannot write {os.fspath(path)!r}: it does not end in a file name")
        else:
            _replace(Path(os.path.realpath(path)), pieces)
    except OSError as problem:
        raise InputError(f"cannot write {path}: {problem.strerror or problem}") from None


def _replace(target: Path, pieces: Iterable[str | bytes]) -> None:
    exists = target.exists()
    if exists and not os.access(target, os.W_OK):
        raise PermissionError("the file is read-only")
    # Not tempfile, whose files are private to their owner whatever the umask.
    draft = target.with_name(f".minimax-{os.urandom(8).hex()}.tmp")
    try:
        _write(draft, "xb", pieces)
        if exists:
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write(path: Path, mode: str, pieces: Iterable[str | bytes]) -> None:
    with path.open(mode) as file:
        for piece in pieces:
            file.write(piece.encode(errors="backslashreplace") if isinstance(piece, str) else piece)
