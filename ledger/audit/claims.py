"""Holding a history to what the players kept: their receipts and their words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ledger import topics
from ledger.audit.findings import Findings
from ledger.dice.faces import reduced
from ledger.events import Called, DiceFell, WordGiven
from ledger.proof import chain, kept
from ledger.proof.receipts import Receipt
from ledger.reading.history import History, readable
from ledger.requests import texts


@dataclass(frozen=True)
class Answered:
    """The nonces that a device has a word for, and the entry after which it would have one."""

    nonces: set[int]
    since: int

    def lacks(self, nonce: int, answer: int) -> bool:
        return answer > self.since and nonce not in self.nonces


@dataclass(frozen=True)
class Claims:
    receipts: list[Receipt]
    words: list[kept.KeptWord]
    seats: dict[int, int]
    """The characters whose players gave a file that says so, and since when each was kept."""
    archives: list[Receipt]

    @classmethod
    def of(cls, receipts: Sequence[str], files: Sequence[str | Path]) -> "Claims":
        held = [kept.read(Path(path)) for path in files]
        words = [word for claim in held for word in claim.words]
        given = [*texts(receipts), *(text for claim in held for text in claim.receipts)]
        given += [word.receipt for word in words]
        longest_last = sorted(held, key=lambda claim: -claim.since)
        return cls(
            list(map(Receipt.parse, dict.fromkeys(given))),
            words,
            {claim.character: claim.since for claim in longest_last if claim.character},
            [Receipt.parse(text) for claim in held for text in claim.archives],
        )

    def as_of(self, history: History) -> tuple["Claims", int]:
        """Play goes on after a download. Also says how many receipts are that much newer."""
        if not any(
            archive.n == history.upto and not _receipt_fault(history, archive)
            for archive in self.archives
        ):
            return self, 0
        receipts = [receipt for receipt in self.receipts if receipt.n <= history.upto]
        answered = [
            word
            for word in self.words
            if history.rows.on([topics.about(word.nonce_entry)], history.upto)
        ]
        return replace(self, receipts=receipts, words=answered), len(self.receipts) - len(receipts)

    def answered(self, history: History) -> dict[int, Answered]:
        """For each character whose player gave a file."""
        nonces, seats = {word.nonce_entry for word in self.words}, set(self.seats)
        # A word that may never have arrived vouches only for dice that were rolled with it.
        unsure = (word for word in self.words if not word.delivered)
        doubtful = {word.nonce_entry for word in unsure if _word_fault(history, word)}
        if not seats:  # An older file shows whose it is only by the calls that it answered.
            later = readable(history.rows.on([topics.about(n) for n in nonces], history.upto))
            calls = history.fetch({word.roll for word in self.words})
            seats = {entry.event.character for entry in later if isinstance(entry.event, DiceFell)}
            for call in (entry.event for entry in calls if isinstance(entry.event, Called)):
                seats.update(each.character for each in call.attempts if each.nonce_entry in nonces)
        return {seat: Answered(nonces - doubtful, self.seats.get(seat, 0)) for seat in seats}

    def check(self, history: History, found: Findings) -> int | None:
        """Returns the last entry that a receipt vouches for."""
        for word in () if found.newer else (word for word in self.words if word.delivered):
            found.report(word.roll, _word_fault(history, word))
        faults = {receipt: _receipt_fault(history, receipt) for receipt in self.receipts}
        for receipt, fault in faults.items():
            found.report(receipt.n, fault)
        return max((receipt.n for receipt, fault in faults.items() if not fault), default=None)


def _receipt_fault(history: History, receipt: Receipt) -> str | None:
    if any(
        chain.envelope(row).id not in ("", receipt.campaign) for row in history.rows.numbered([1])
    ):
        return f"the receipt is for another campaign ({receipt.campaign})"
    if receipt.n > history.upto:
        return f"this history is shorter than the receipt: it ends at entry {history.upto}"
    rows = history.rows.numbered([receipt.n])
    if not rows or rows[0].hash != receipt.hash:
        return "this history differs from the receipt, at this entry or before it"
    return None


def _word_fault(history: History, word: kept.KeptWord) -> str | None:
    pinned = Receipt.parse(word.receipt).n
    later = readable(history.rows.on([topics.about(word.nonce_entry)], history.upto))
    for entry in later:
        if isinstance(entry.event, DiceFell | WordGiven) and entry.event.call == word.roll:
            if entry.event.word != reduced(word.word):
                return f"it was rolled with the word '{entry.event.word}', not the player's"
            # The nonce and the call are one command, and the receipt must take in all of it.
            in_time = history.command_end(word.nonce_entry) <= pinned < entry.n
            return None if in_time else "the player's receipt does not cover the call"
    return "the player sent a word for it, but no dice in this history were rolled with that word"
