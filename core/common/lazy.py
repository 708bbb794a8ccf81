"""Attributes and methods that are computed when first asked for, and then kept."""

import functools
import sys
from collections.abc import Callable
from typing import Any, Generic, TypeVar, cast

Value = TypeVar("Value")
Method = TypeVar("Method", bound=Callable[..., Any])

if sys.version_info >= (3, 12):
    from functools import cached_property as lazy
else:

    class lazy(Generic[Value]):
        """Python 3.11's own has one lock for all instances, so one visitor would block the rest."""

        def __init__(self, compute: Callable[[Any], Value]) -> None:
            self.compute, self.__doc__ = compute, compute.__doc__

        def __get__(self, instance: object, owner: type | None = None) -> Value:
            if instance is None:
                return self  # type: ignore[return-value]
            value = instance.__dict__[self.compute.__name__] = self.compute(instance)
            return value


def kept(method: Method) -> Method:
    """Answers stay on the instance and go with it. `functools.cache` would keep it alive."""

    @functools.wraps(method)
    def keeping(self: object, *arguments: object) -> Any:
        answers = self.__dict__.setdefault(f"_{method.__name__}_answers", {})
        if arguments not in answers:
            answers[arguments] = method(self, *arguments)
        return answers[arguments]

    return cast(Method, keeping)


__all__ = ["kept", "lazy"]
