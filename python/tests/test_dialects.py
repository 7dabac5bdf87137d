"""A dialect replaces phrases of the findings, so it goes silent if their wording changes."""

import re
from pathlib import Path

import pytest

from warpglass.front_ends.cupy.dialect import JIT_DIALECT
from warpglass.front_ends.numba.dialect import DIALECT as NUMBA
from warpglass.front_ends.pycuda.dialect import DIALECT as PYCUDA

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("dialect", [NUMBA, JIT_DIALECT, PYCUDA], ids=lambda dialect: dialect.name)
def test_each_phrase_is_in_the_code_that_words_findings(dialect):
    files = [*ROOT.glob("engine/analysis/**/*.cpp"), *ROOT.glob("runtime/**/*.cpp")]
    words = re.sub(r'"\s*\n\s*"', "", "".join(file.read_text() for file in files))
    assert [phrase for phrase in dialect.phrases if phrase.strip() not in words] == []
