"""How a command reads its arguments."""

import re
from copy import copy
from functools import cached_property

import click
from click.core import ParameterSource


class Command(click.Command):
    """It remembers its defaults, since click works through each of a roll's forty options."""

    @cached_property
    def _names(self) -> dict[str, str | None]:
        return {
            flag: param.name
            for param in self.params
            for flag in (*param.opts, *param.secondary_opts)
        }

    @cached_property
    def _defaults(self) -> dict[str, object]:
        return {}

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        said = {self._names.get(word.partition("=")[0]) for word in args if word.startswith("-")}
        if None in said or ctx.resilient_parsing:  # Such as --help, a typo, or -sd for -s -d.
            return super().parse_args(ctx, args)
        unsaid = {
            name: default for name, default in self._defaults.copy().items() if name not in said
        }
        lean = copy(self)
        lean.params = [param for param in self.params if param.name not in unsaid]
        lean.add_help_option = False
        rest = click.Command.parse_args(lean, ctx, args)
        for param in lean.params:
            fixed = isinstance(param, click.Option) and not (
                param.envvar or callable(param.default)
            )
            if (
                fixed
                and param.name
                and ctx.get_parameter_source(param.name) is ParameterSource.DEFAULT
            ):
                self._defaults[param.name] = ctx.params[param.name]
        ctx.params.update(unsaid)
        return rest


class Signed(Command):
    """An argument such as -1+d20 is no flag."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(
            ctx, [re.sub(r"^(?=-([0-9(]|d[0-9]+[-+*/]))", " ", word) for word in args]
        )
