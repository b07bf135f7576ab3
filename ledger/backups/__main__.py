"""The process that backs up a long ledger. Its input names the ledger and the file to write."""

import json
import os
import sys
from contextlib import closing
from pathlib import Path

from ledger.backups.errand import Errand
from ledger.backups.making import cause_of, thin, write
from ledger.backups.shelf import Backup
from ledger.errors import Refused
from ledger.store.database import Database
from ledger.store.rows import Store

if __name__ == "__main__":
    if sys.platform != "win32":
        os.nice(19)
    location, path = json.load(sys.stdin)
    backup = Backup.at(Path(path))
    assert backup is not None
    try:
        with closing(Database(location)) as database:
            write(Store(database), backup)
    except Refused as refusal:
        Errand(backup.folder).fail(cause_of(refusal))
    else:
        thin(backup, lambda _: None)  # Nobody is listening, and nothing is lost.
