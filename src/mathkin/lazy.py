"""Public names that are imported when first used, so that grading never waits for ONNX Runtime."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_names(package: str, modules: Mapping[str, tuple[str, ...]]) -> Callable[[str], object]:
    """Return a package's `__getattr__`, given the names that each of its modules supplies."""

    def find(name: str) -> object:
        for module, names in modules.items():
            if name in names:
                found = getattr(import_module(f"{package}.{module}"), name)
                setattr(sys.modules[package], name, found)
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
