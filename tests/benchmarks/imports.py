"""How an import's time and memory grow with its file."""

import json
import random
import sys

from ledger import Campaign
from tests.benchmarks.measuring import command, report
from tests.imports.test_chat_logs import die, inline, message, span


def _spreadsheet(n, face):
    header = "Episode,Time,Character,Type of Roll,Total Value,Natural Value\n" * (n == 0)
    return f"{header}E{n // 100},01:{n % 60:02}:00,Hero {n % 7},Stealth,{face + 5},{face}"


def _foundry(n, face):
    prose = random.Random(n).randbytes(100).hex() + "x" * 300
    return json.dumps(message(f"id{n}", face + 5, die(20, face), content=prose))


def _roll20(n, face):
    roll = inline("1d20+5", f"({span(face)})+5", face + 5)
    return f'<div data-messageid="-NsxyQW-{n:012}"><span class="by">A:</span>{roll}</div>'


def _lines(path, lines):
    path.write_text("\n".join(lines))


def _array(path, lines):
    path.write_text(f"[{','.join(lines)}]")


def _leveldb(path, lines):
    import plyvel

    with plyvel.DB(str(path), create_if_missing=True) as db:
        for n, line in enumerate(lines):
            db.put(f"!messages!id{n}".encode(), line.encode())


FORMATS = [
    ("spreadsheet", _spreadsheet, _lines),
    ("Foundry", _foundry, _lines),
    ("Foundry array", _foundry, _array),
    *([("Foundry LevelDB", _foundry, _leveldb)] if sys.platform == "linux" else []),
    ("Roll20", _roll20, _lines),
]


def measure(scratch):
    rng = random.Random(1)
    for name, line, save in FORMATS:
        runs = []
        for rolls in (12_000, 120_000):
            file, db = scratch / f"{name}{rolls}", scratch / f"{name}{rolls}.db"
            save(file, (line(n, rng.randint(1, 20)) for n in range(rolls)))
            Campaign.create(db, "Imports", "a5e").close()
            runs.append(command("--db", db, "import", file))
            with Campaign.open(db) as campaign:
                assert campaign._history().upto == rolls + 1
        times, peaks = zip(*runs, strict=True)
        value = f"time {times[1] / times[0]:.1f}, memory {peaks[1] / peaks[0]:.1f}"
        detail = f"{times[1]:.1f} s and {peaks[1]:.0f} MB for the larger"
        report(f"import, {name}: 120,000 rolls over 12,000", value, "at most 10", detail)
        if line is _foundry:
            report(f"import, {name}: peak memory at 120,000", f"{peaks[1]:.0f} MB", "300 MB")
