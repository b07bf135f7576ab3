import gc
import os
import shutil
import uuid
from functools import cache

import pytest

# SQLModel's classes must not be first imported while freezegun has replaced datetime.
import ledger.campaign  # noqa: F401
from tests.table import Table

A5E = """
init "The Sunken Crown" --rules a5e
character add Mira --level 5 --dex 16 --int 12 --wis 14 --skill stealth --skill perception \
    --save dex --tool "thieves' tools" --specialty stealth:shadows --language draconic
character add Tor --level 5 --str 18 --skill athletics
character add Ogre --npc --cr 2 --str 19 --dex 8
"""
TARGET21 = """
init Queendom --rules target21
skill add "ancient history" --ability int --modifier -2
skill add swimming --ability str
character add Richard --str 13 --int 16 --cha 10
character add Ilse --int 14 --str 1 --skill "ancient history"
character add Sam --npc --open --cha 12
character add Dave --npc --str 9
"""


# No test may post to a real channel, not even from a fixture that outlives one test.
os.environ.pop("CAMPAIGN_DISCORD_WEBHOOK", None)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Copies of one ledger would otherwise meet among the backups.
    monkeypatch.setenv("CAMPAIGN_BACKUPS", os.environ["CAMPAIGN_BACKUPS"] + f"/{uuid.uuid4().hex}")
    monkeypatch.delenv("CAMPAIGN_DB", raising=False)
    monkeypatch.delenv("CAMPAIGN_GM", raising=False)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user who has set nothing."""
    (home := tmp_path / "home").mkdir()
    monkeypatch.delenv("CAMPAIGN_BACKUPS")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home))
    return home


@pytest.fixture
def new_table(tmp_path):
    tables = []

    def make(db=None):
        tables.append(Table(db or tmp_path / f"table{len(tables)}.db"))
        return tables[-1]

    yield make
    for table in tables:
        table.desk.close()


@pytest.fixture(scope="session")
def ledger_after(tmp_path_factory):
    """The ledger that a script leaves. It is played once, since most tests begin with the same."""

    @cache
    def play(script):
        table = Table(tmp_path_factory.mktemp("played") / "played.db")
        table.play(script)
        table.desk.close()
        return table.db

    return play


@pytest.fixture
def table_after(new_table, ledger_after):
    def make(script):
        table = new_table()
        shutil.copy(ledger_after(script), table.db)
        return table

    return make


@pytest.fixture
def postgres():
    """Makes the URLs of empty schemas."""
    server = os.environ.get("CAMPAIGN_TEST_POSTGRES")
    if not server:
        pytest.skip("set CAMPAIGN_TEST_POSTGRES to the URL of a PostgreSQL database for tests")
    import psycopg

    schemas = []
    with psycopg.connect(server, autocommit=True) as admin:

        def make():
            schemas.append(f"test_{uuid.uuid4().hex}")
            admin.execute(f"CREATE SCHEMA {schemas[-1]}")
            return f"{server}?application_name={schemas[-1]}&options=-csearch_path%3D{schemas[-1]}"

        make.admin = admin
        yield make
        for schema in schemas:
            admin.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def empty(request, new_table):
    """A place for a ledger, in each database in turn."""
    return new_table(request.getfixturevalue("postgres")() if request.param == "postgres" else None)


@pytest.fixture
def either(empty):
    """The a5e table, in each database in turn."""
    empty.play(A5E)
    return empty


@pytest.fixture
def a5e(table_after):
    """Mira has +6 stealth and +5 perception, Tor +7 athletics. The Ogre, with +4 str, is sealed."""
    return table_after(A5E)


@pytest.fixture
def target21(table_after):
    return table_after(TARGET21)


def chromium():
    """The headless shell is the same engine, and takes two thirds of the time."""
    found = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    return os.environ.get("CAMPAIGN_TEST_BROWSER") or found


@pytest.fixture(scope="session")
def browser():
    program = chromium()
    if not program:
        pytest.skip("needs chromium on PATH, or its path in CAMPAIGN_TEST_BROWSER")
    from playwright.sync_api import sync_playwright

    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=quiet)


def pytest_collection_modifyitems(items):
    """The long tests go first, so that no worker is left with one at the end."""
    gc.freeze()  # Or each full collection goes through every test and library.
    items.sort(key=lambda test: test.path.parent.name not in ("serve", "store"))
