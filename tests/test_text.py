import io

import pytest

from pipeline.core.text import read_text
from pipeline.read.source import Source


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_table_whose_first_accent_comes_after_a_megabyte_keeps_it(encoding):
    table = "model,mmlu\n" + "plain,50.0\n" * 100_000 + "Modèle-é,51.0\n"
    saved = table.encode(encoding)
    assert read_text(io.BytesIO(saved)).splitlines()[-1] == "Modèle-é,51.0"
    assert Source(io.BytesIO(saved), "scores.csv").text.splitlines()[-1] == "Modèle-é,51.0"
