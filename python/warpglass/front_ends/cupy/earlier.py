"""Kernels that were made before `warpglass.watch()` began, and so are of CuPy's own classes."""

import gc

import cupy

from warpglass.front_ends import sources, strings

_texts: set[str] = set()


def find() -> None:
    """Comes before those classes are replaced."""
    members = {cupy.RawKernel: "code", cupy.RawModule: "code", cupy.ElementwiseKernel: "operation"}
    for each in () if sources.script() else gc.get_objects():
        if type(each) in members and (text := getattr(each, members[type(each)])):
            _texts.add(text)


def with_lines(source: str) -> str:
    """A text that none of the user's files has is one of CuPy's."""
    for text in _texts:
        is_whole = source == text or f"{text};" in source
        if is_whole and not strings.is_marked(source) and not strings.find_lines(text)[0].path.startswith("<string"):
            return source.replace(text, strings.with_lines(text))
    return source
