"""The ways in which the ledger says no."""


class Refused(Exception):
    """Nothing was written. The message names the cause and the way out."""


class StoreFailed(Refused):
    """The database is at fault, not the request."""


class Damaged(StoreFailed):
    def __init__(self, n: int, cause: str) -> None:
        super().__init__(
            f"Entry {n} is damaged ({cause}). `verify` lists all the damage"
            + (f"; `--at {n - 1}` reads or exports the history before it." if n > 1 else ".")
        )
        self.n, self.cause = n, cause
