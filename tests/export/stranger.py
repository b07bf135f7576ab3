"""A verifier written from docs/archive-format.md, with the standard library alone."""

import hashlib
import hmac
import itertools
import json


def joint_faces(nonce, word, sides):
    draws = (
        int.from_bytes(
            hmac.digest(nonce, i.to_bytes(4, "big") + word.encode(), "sha256")[:8], "big"
        )
        for i in itertools.count()
    )
    return [next(d for d in draws if d < 2**64 - 2**64 % each) % each + 1 for each in sides]


def verify(path):
    """Returns the last receipt, and how many joint rolls were checked."""
    previous, events, joint = bytes(32), {}, 0
    with open(path, encoding="utf-8") as archive:  # noqa: PTH123
        for n, text in enumerate(archive, 1):
            line = json.loads(text)
            previous = hashlib.sha256(previous + line["entry"].encode()).digest()
            assert (line["n"], line["hash"]) == (n, previous.hex())
            event = events[n] = json.loads(line["entry"], parse_float=_no_floats)
            assert {"type", "at", "cmd"} <= event.keys()
            if opening := line.get("opening"):
                salt = bytes.fromhex(opening["salt"])
                assert len(salt) == 32
                assert hashlib.sha256(salt + opening["event"].encode()).hexdigest() == event["seal"]
                events[n] = json.loads(opening["event"], parse_float=_no_floats)
            if event.get("origin") == "joint":
                nonce = bytes.fromhex(events[event["nonce_entry"]]["nonce"])
                sides, faces = zip(*((d["sides"], d["face"]) for d in event["dice"]), strict=True)
                assert joint_faces(nonce, event["word"], sides) == list(faces)
                joint += 1
    return f"{events[1]['id']}:{n}:{previous.hex()}", joint


def _no_floats(text):
    raise AssertionError(f"an event holds the float {text}")
