"""What is typed twice is used twice or refused, and never dropped."""

import click
import pytest

from ledger_cli.root import campaign
from tests.cli.test_command_line import every_command


def test_no_option_of_any_command_keeps_just_one_of_two_values(a5e):
    tried = 0
    for name, command in [("", campaign), *every_command()]:
        for option in command.params:
            if not isinstance(option, click.Option) or option.multiple or option.count:
                continue
            flag = option.opts[0]
            twice = f"{flag} 1 {option.opts[-1]} 2"
            if option.is_flag:
                twice = option.secondary_opts and f"{flag} {option.secondary_opts[0]}"
            if twice:
                assert a5e.run(f"{name} {twice}") == (2, "") and f"Give {flag} " in a5e.said
                tried += 1
    assert tried > 200


def test_the_same_value_twice_is_no_fault(a5e):
    assert a5e("check Tor str --dc 5 --dc=5 -s --secret")["target"] == 5
    assert "once" in a5e.refuses("log -l3 -l4")
    assert a5e("--view player log --view player") == a5e("log --view player")
    assert "once" in a5e.refuses("--view player log --view gm")


@pytest.mark.parametrize(
    "line",
    [
        "character set Tor --skill stealth=+6 --skill stealth=+4",
        "character set Tor --save dex=+1,dex=+2",
        "character set Tor --attack 'bow +5 1d8' --attack 'Bow +7 1d6'",
        "character set Tor --roll zap=1d6 --roll zap=2d6",
        "character set Tor --expertise-die stealth=d4 --expertise-die stealth=d6",
        "character set Tor --str 12 --score str=14",
        "settings retry-lock=off retry-lock=on",
        "import rolls.csv --map Bob=Mira --map bob=Tor",
    ],
)
def test_one_name_with_two_values_is_refused(a5e, line):
    assert "twice" in (said := a5e.refuses(line)) or "once" in said


def test_a_bonus_is_kept_beside_the_bare_skill(a5e):
    a5e("character set Tor --skill stealth --skill stealth=+9")
    assert a5e("character show Tor")["bonuses"]["stealth"] == 9
