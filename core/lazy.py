"""An attribute that is computed when first asked for, and then kept."""

import sys

if sys.version_info >= (3, 12):
    from functools import cached_property as lazy
else:
    from collections.abc import Callable
    from typing import Any, Generic, TypeVar

    Value = TypeVar("Value")

    class lazy(Generic[Value]):
        """Python 3.11's own has one lock for all instances, so one visitor would block the rest."""

        def __init__(self, compute: Callable[[Any], Value]) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Value:
            if instance is None:
                return self  # type: ignore[return-value]
            value = instance.__dict__[self.compute.__name__] = self.compute(instance)
            return value


__all__ = ["lazy"]
