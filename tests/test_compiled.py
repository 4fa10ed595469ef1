"""The kernels' cache."""

import numpy as np

from minimax.compiled import kernel


def total(items):
    return items.sum()


def test_code_cached_under_the_wrong_types_is_not_run(tmp_path, monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    whole, real = np.arange(4), np.arange(4.0)
    assert kernel(total)(whole) == kernel(total)(real) == 6
    warm = kernel(total)
    assert (warm(whole), warm.stats.cache_hits.total()) == (6, 1)
    first, second = sorted(tmp_path.rglob("*.nbc"))
    first.write_bytes(second.read_bytes())
    assert kernel(total)(whole) == 6
