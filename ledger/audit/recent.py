"""The audit mostly looks back only a few entries, which need no query."""

from collections.abc import Collection

from ledger.proof.chain import Row
from ledger.reading.history import Rows


class Recent:
    """Rows that keep the last two pages that were read, and give those again from memory."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._page: list[Row] = []
        self._kept: dict[int, Row] = {}
        self.unchecked, self.on, self.under = rows.unchecked, rows.on, rows.under
        self.latest, self.topics_under = rows.latest, rows.topics_under
        self.head, self.texts = rows.head, rows.texts

    def between(self, first: int, last: int, limit: int) -> list[Row]:
        before, self._page = self._page, self._rows.between(first, last, limit)
        self._kept = {row.n: row for row in before + self._page}
        return self._page

    def numbered(self, numbers: Collection[int]) -> list[Row]:
        if all(n in self._kept for n in numbers):
            return [self._kept[n] for n in sorted(set(numbers))]
        return self._rows.numbered(numbers)
