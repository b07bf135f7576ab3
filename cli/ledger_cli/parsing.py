"""How a command reads its arguments."""

import re
from copy import copy
from functools import cached_property

import click
from click.core import ParameterSource


def refuse_repeats(command: click.Command, ctx: click.Context, args: list[str]) -> None:
    """click would keep an option's last value, and drop the others in silence."""
    keeping = copy(command)
    keeping.params = list(map(copy, command.params))
    options = (param for param in keeping.params if isinstance(param, click.Option))
    single = [option for option in options if not (option.multiple or option.count)]
    for option in single:
        option.multiple = True
    given = keeping.make_parser(ctx).parse_args(list(args))[0]
    for option in single:
        if len(set(given.get(option.name or "", ()))) > 1 and not ctx.resilient_parsing:
            flags = " or ".join([option.opts[0], *option.secondary_opts])
            ctx.fail(f"Give {flags} once: it cannot have two values.")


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
        flags = [word.partition("=")[0] for word in args if word.startswith("-")]
        said = set(map(self._names.get, flags))
        if None in said or len(said) < len(flags):
            refuse_repeats(self, ctx, args)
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
