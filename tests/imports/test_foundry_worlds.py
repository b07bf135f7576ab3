import json
import random
import shutil
import threading
import zipfile
from pathlib import Path

import pytest

from ledger.errors import Refused
from ledger.imports import readers
from ledger.imports.foundry.journal import Tail
from ledger.imports.source import Source
from tests.imports.test_chat_logs import die, message

plyvel = pytest.importorskip("plyvel")


def database(path, **options):
    path.mkdir(parents=True, exist_ok=True)
    return plyvel.DB(str(path), create_if_missing=True, **options)


def put(db, id, total=7, **more):
    said = message(id, total, die(20, 7), **more)
    db.put(f"!messages!{id}".encode(), json.dumps(said).encode())


def held(db):
    return {key.decode().removeprefix("!messages!"): json.loads(value) for key, value in db}


def news(tail):
    return {id: it and it["content"] for _, id, it in tail.changes()}


def test_a_tail_agrees_with_the_real_library_through_compaction_and_restarts(tmp_path):
    rng, db = random.Random(1), database(tmp_path, write_buffer_size=1)
    tail, seen = Tail(source := Source(tmp_path)), {}
    for step in range(60):
        for _ in range(rng.choice((0, 1, 40))):
            id = f"m{rng.randrange(150)}"
            if rng.random() < 0.3:
                db.delete(f"!messages!{id}".encode())
            else:
                put(db, id, content=rng.randbytes(rng.choice((9, 9, 900, 20_000))).hex())
        if step % 7 == 0:
            db.compact_range()
        if step % 11 == 0:
            db.close()
            db = database(tmp_path, write_buffer_size=1)
        for _, id, it in tail.changes():
            assert it is None or it["content"] != seen.get(id)
            seen[id] = it and it["content"]
        real = {id: it["content"] for id, it in held(db).items()}
        assert {id: it for id, it in seen.items() if it} == real
    db.close()
    assert not source.skipped


def test_a_tail_follows_an_old_worlds_file_through_rewriting(tmp_path):
    def line(id, content="x"):
        return json.dumps(message(id, 7, die(20, 7), content=content)) + "\n"

    file, spare = tmp_path / "messages.db", tmp_path / "messages.db~"
    file.write_text(line("a") + line("b") + line("c") + '{"$$deleted":true,"_id":"c"}\n')
    tail = Tail(source := Source(file))
    assert news(tail) == {"a": "x", "b": "x", "c": None}
    for part, expected in ((line("a", "y")[:30], {}), (line("a", "y")[30:], {"a": "y"})):
        with file.open("a") as end:
            end.write(part)
        assert news(tail) == expected
    spare.write_text(line("a", "y") + line("d"))
    file.unlink()
    assert news(tail) == {}
    spare.rename(file)
    assert news(tail) == {"d": "x", "b": None}
    file.write_text("")
    assert news(tail) == {}
    file.write_text(line("a", "y") + line("d"))
    assert news(tail) == news(tail) == {}
    assert not source.skipped
