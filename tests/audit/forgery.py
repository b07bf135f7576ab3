"""What a GM could do to an archive with a text editor and a hash function."""

import hashlib
import json
from pathlib import Path

import ledger


class Forgery:
    def __init__(self, table, view="gm"):
        text = table.text(f"export --format jsonl --view {view}")
        self.lines = [json.loads(line) for line in text.splitlines()]

    @classmethod
    def of(cls, archive):
        forged = cls.__new__(cls)
        forged.lines = [json.loads(line) for line in archive.splitlines()]
        return forged

    def event(self, n):
        line = self.lines[n - 1]
        return json.loads(line["opening"]["event"] if "opening" in line else line["entry"])

    def find(self, kind):
        return [n for n in range(1, len(self.lines) + 1) if self.event(n)["type"] == kind]

    def put(self, n, event, sealed=None, cmd=None):
        """Replace entry `n`, or add one after the last."""
        if n > len(self.lines):
            self.lines.append(
                {"entry": json.dumps({"at": "2031-01-01T00:00:00Z", "cmd": cmd or n})}
            )
        old = self.lines[n - 1]
        envelope = {key: json.loads(old["entry"])[key] for key in ("at", "cmd")}
        line = {"n": n, "hash": old.get("hash", ""), "entry": json.dumps(event | envelope)}
        if "opening" in old if sealed is None else sealed:
            text = json.dumps({key: event[key] for key in event.keys() - envelope.keys()})
            seal = hashlib.sha256(bytes(32) + text.encode()).hexdigest()
            line["entry"] = json.dumps({"type": "sealed", "seal": seal} | envelope)
            line["opening"] = {"salt": bytes(32).hex(), "event": text}
        self.lines[n - 1] = line

    def add(self, *events, sealed=False):
        cmd = len(self.lines) + 1
        for event in events:
            self.put(len(self.lines) + 1, event, sealed, cmd)

    def edit(self, n, change):
        event = self.event(n)
        change(event)
        self.put(n, event)

    def rechain(self):
        previous = bytes(32)
        for n, line in enumerate(self.lines, 1):
            previous = hashlib.sha256(previous + line["entry"].encode()).digest()
            line.update(n=n, hash=previous.hex())
        return self

    def save(self):
        Path("forged.jsonl").write_text("".join(json.dumps(line) + "\n" for line in self.lines))
        return "forged.jsonl"

    def problems(self, *receipts):
        found = ledger.verify_archive(self.save(), receipts).problems
        return "\n".join(f"#{problem.entry} {problem.message}" for problem in found)
