"""Each statement is compiled once: SQLAlchemy's own way of running one outlasts most queries."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from sqlalchemy import ClauseElement, Dialect
from sqlalchemy.sql.compiler import ExpandedState, SQLCompiler

# Each engine has its own, but a second ledger on the same database needs no other SQL.
_DIALECTS: dict[str, Dialect] = {}


def bound(
    statement: ClauseElement, dialect: Dialect, values: Mapping[str, Any]
) -> tuple[str, tuple[object, ...]]:
    """The SQL and its values in order, for a dialect that binds by position. A list is an IN's."""
    shape = tuple(
        (name, len(value) if type(value) is list else None) for name, value in values.items()
    )
    compiled = _compiled(statement, _DIALECTS.setdefault(dialect.name, dialect), shape)
    every = {**compiled.parameters, **values}
    for name, members in compiled.parameter_expansion.items():
        every.update(zip(members, values[name], strict=True))
    return compiled.statement, tuple([every[name] for name in compiled.positiontup or ()])


@lru_cache(maxsize=128)
def _compiled(
    statement: ClauseElement, dialect: Dialect, shape: tuple[tuple[str, int | None], ...]
) -> ExpandedState:
    blanks = {name: None if size is None else [None] * size for name, size in shape}
    return _compiler(statement, dialect).construct_expanded_state(blanks)


@lru_cache(maxsize=64)
def _compiler(statement: ClauseElement, dialect: Dialect) -> SQLCompiler:
    return dialect.statement_compiler(dialect, statement)
