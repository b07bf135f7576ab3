import atexit
import os
import shutil
import tempfile

import pytest

pytest.register_assert_rewrite("tests.table")

# Neither a test nor a benchmark may leave anything in the user's folders.
os.environ["CAMPAIGN_BACKUPS"] = tempfile.mkdtemp(prefix="campaign-backups-")
atexit.register(shutil.rmtree, os.environ["CAMPAIGN_BACKUPS"], ignore_errors=True)
