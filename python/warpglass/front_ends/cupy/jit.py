"""cupyx.jit turns a Python function into CUDA C++. This has it say from which line each statement comes."""

import ast
import functools
import inspect
from types import ModuleType
from typing import Any

from warpglass.front_ends import sources, strings


def install(jit: ModuleType) -> None:
    translator = jit._compile
    parse, translate_function = translator._parse_function_object, translator._transpile_function
    translate_statement = translator._transpile_stmt

    @functools.wraps(parse)
    def parse_with_lines(function: Any) -> Any:
        tree, text = parse(function)
        if source := sources.users_source(function.__code__.co_filename):
            # A lambda's tree is of the whole file, and a function's is of its own text.
            skipped = 0 if function.__name__ == "<lambda>" else inspect.getsourcelines(function)[1] - 1
            for node in ast.walk(tree):
                line = node.lineno + skipped if hasattr(node, "lineno") else function.__code__.co_firstlineno
                vars(node)["directive"] = strings.line_directive(source, line)
        return tree, text

    @functools.wraps(translate_function)
    def translate_function_with_line(tree: Any, *arguments: Any, **options: Any) -> Any:
        text, environment = translate_function(tree, *arguments, **options)
        return (strings.marked(f"{tree.directive}\n{text}\n") if hasattr(tree, "directive") else text), environment

    @functools.wraps(translate_statement)
    def translate_statement_with_line(statement: Any, *arguments: Any) -> Any:
        parts = translate_statement(statement, *arguments)
        return [each for part in parts for each in (getattr(statement, "directive", ""), part)]

    translator._parse_function_object = parse_with_lines
    translator._transpile_function = translate_function_with_line
    translator._transpile_stmt = translate_statement_with_line
