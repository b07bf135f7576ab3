"""Writes wait for the lock on a thread of their own, so that they cannot use up the readers'."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec, TypeVar

T = TypeVar("T")
P = ParamSpec("P")

_WRITER = ThreadPoolExecutor(1, "writer")


async def in_turn(give: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    return await asyncio.wrap_future(_WRITER.submit(give, *args, **kwargs))
