"""Finds the lines of a script that a string of CUDA C++ was written on, also if it was formatted or joined."""

import re
import sys
from difflib import SequenceMatcher
from pathlib import Path

from warpglass.front_ends import sources
from warpglass.front_ends.sources import Source

# With less of its text in a file, a string was made in some other way.
_LEAST_SHARE = 0.3
_MARK = "\n// From the script\n"


def _key(line: str) -> str:
    """What a line has in common with the same line inside a literal."""
    line = re.sub(r"""^\s*[rfb]*["']+|\\n|[\s"'\\]""", "", line)
    return re.sub(r"([{}%$])\1+", r"\1", line)


def _candidates() -> list[tuple[Source, int]]:
    """With the line that is running in each: the files on the stack, the user's modules, and CUDA files beside them."""
    found = list(sources.users_frames())
    files = [getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values())]
    for folder in {Path(source.filename).parent for source, _ in found} | {Path.cwd()}:
        files += map(str, sorted([*folder.glob("*.cu"), *folder.glob("*.cuh")]))
    found += [(source, 0) for file in files if isinstance(file, str) and (source := sources.users_source(file))]
    return list({source.filename: (source, line) for source, line in reversed(found)}.values())[::-1]


def _match(keys: list[str], source: Source, running: int) -> dict[int, int]:
    """From the string's lines to the file's, both counted from 0."""
    theirs = [_key(line) for line in source.text.split("\n")]
    blocks = SequenceMatcher(None, keys, theirs, autojunk=False).get_matching_blocks()
    # A brace or a blank line by itself could be anywhere.
    blocks = [block for block in blocks if len("".join(keys[block.a : block.a + block.size])) > 2]
    places = {a + nth: b + nth for a, b, size in blocks for nth in range(size)}
    for ours, key in enumerate(keys):  # A line that shares the file's line with Python code.
        if ours in places or len(key) <= 2:
            continue
        first = max((place for line, place in places.items() if line < ours), default=0)
        last = min((place for line, place in places.items() if line > ours), default=len(theirs) - 1)
        if holders := [place for place in range(first, last + 1) if key in theirs[place]]:
            near = first if first else last if places else running
            places[ours] = min(holders, key=lambda place: abs(place - near))
    return places


def _fill_gaps(places: dict[int, int], count: int) -> list[int]:
    """A line that formatting has changed follows the one before it."""
    first = min(places)
    lines = [max(places[first] - first + ours, 0) for ours in range(first)]
    for ours in range(first, count):
        following = min((place for line, place in places.items() if line >= ours), default=sys.maxsize)
        lines.append(places[ours] if ours in places else min(lines[-1] + 1, following))
    return lines


def find_lines(text: str) -> tuple[Source, list[int]]:
    """The user's file that has this text, and the line there of each of its lines.

    A text that no file has becomes a file of its own, named after the line that is running.
    """
    keys = [_key(line) for line in text.split("\n")]
    matches = [(source, _match(keys, source, line)) for source, line in _candidates()]

    def length(match: tuple[Source, dict[int, int]]) -> int:
        return sum(len(keys[line]) for line in match[1])

    best = max(matches, key=length, default=None)
    if best and length(best) > _LEAST_SHARE * len("".join(keys)):
        return best[0], [line + 1 for line in _fill_gaps(best[1], len(keys))]
    maker = next((f" from {Path(source.path).name}:{line}" for source, line in sources.users_frames()), "")
    source = sources.add(Source(f"/string/{hash(text) & 0xFFFFFFFF:x}.cu", f"<string{maker}>", text))
    return source, list(range(1, len(keys) + 1))


def line_directive(source: Source, line: int) -> str:
    return f'#line {line} "{source.name}"'


def marked(text: str) -> str:
    """Of CUDA C++ that has such directives. What comes after it counts as a library's."""
    return f'{_MARK}{text}#line 1 "<string>"\n'


def with_lines(text: str) -> str:
    """The text with the directives that lead to the user's file."""
    if not text.strip() or is_marked(text):
        return text
    source, numbers = find_lines(text)
    lines = [""]
    expected = 0
    for line, number in zip(text.split("\n"), numbers, strict=True):
        if number != expected and not lines[-1].rstrip().endswith("\\"):
            lines.append(line_directive(source, number))
            expected = number
        lines.append(line)
        expected += 1
    return marked("\n".join([*lines, ""]))


def is_marked(text: str) -> bool:
    return _MARK in text


def with_users_paths(log: str) -> str:
    """A compiler's messages about such a text, with its files as the user spells them."""

    def spell(name: re.Match[str]) -> str:
        source = sources.users_source(name[0])
        return source.path if source else name[0]

    return re.sub(r"(?m)^/[\w./-]+", spell, log)
