"""How an import's time and memory grow with its file."""

import json
import random

from ledger import Campaign
from tests.benchmarks.measuring import command, report
from tests.imports.test_chat_logs import die, inline, message, span


def _spreadsheet(n, face):
    header = "Episode,Time,Character,Type of Roll,Total Value,Natural Value\n" * (n == 0)
    return f"{header}E{n // 100},01:{n % 60:02}:00,Hero {n % 7},Stealth,{face + 5},{face}"


def _foundry(n, face):
    return json.dumps(message(f"id{n}", face + 5, die(20, face), content="x" * 500))


def _roll20(n, face):
    roll = inline("1d20+5", f"({span(face)})+5", face + 5)
    return f'<div data-messageid="-NsxyQW-{n:012}"><span class="by">A:</span>{roll}</div>'


def measure(scratch):
    rng = random.Random(1)
    for name, line in (("spreadsheet", _spreadsheet), ("Foundry", _foundry), ("Roll20", _roll20)):
        runs = []
        for rolls in (12_000, 120_000):
            file, db = scratch / f"{name}{rolls}", scratch / f"{name}{rolls}.db"
            file.write_text("\n".join(line(n, rng.randint(1, 20)) for n in range(rolls)))
            Campaign.create(db, "Imports", "a5e").close()
            runs.append(command("--db", db, "import", file))
            with Campaign.open(db) as campaign:
                assert campaign._history().upto == rolls + 1
        times, peaks = zip(*runs, strict=True)
        value = f"time {times[1] / times[0]:.1f}, memory {peaks[1] / peaks[0]:.1f}"
        detail = f"{times[1]:.1f} s and {peaks[1]:.0f} MB for the larger"
        report(f"import, {name}: 120,000 rolls over 12,000", value, "at most 10", detail)
