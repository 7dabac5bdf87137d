"""Calls a function straight after a module is imported, without importing it."""

import sys
from collections.abc import Callable, Collection, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

Hook = Callable[[str, ModuleType], None]


class _HookedLoader(Loader):
    def __init__(self, spec: ModuleSpec, hook: Hook) -> None:
        self._spec = spec
        self._loader: Any = spec.loader
        self._hook = hook

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def create_module(self, spec: ModuleSpec) -> Any:
        return self._loader.create_module(spec)

    def exec_module(self, module: ModuleType) -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        self._hook(self._spec.name, module)


class _Finder(MetaPathFinder):
    def __init__(self, names: Collection[str], hook: Hook) -> None:
        self._names = names
        self._hook = hook

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in self._names:
            return None
        for finder in sys.meta_path:
            if finder is not self and (spec := finder.find_spec(name, path, target)):
                if spec.loader and not isinstance(spec.loader, _HookedLoader):  # A finder may have asked us.
                    spec.loader = _HookedLoader(spec, self._hook)
                return spec
        return None


def after_each(names: Collection[str], hook: Hook) -> None:
    """For a module that is imported already, the hook is called now."""
    imported = [name for name in names if name in sys.modules]
    sys.meta_path.insert(0, _Finder(names, hook))
    for name in imported:
        hook(name, sys.modules[name])
