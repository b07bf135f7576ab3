"""Records shows how the backups stand, and sets their folder."""

from pathlib import Path

from playwright.sync_api import expect

from tests.serve.phones import LAPTOP, press, says, shot
from tests.serve.test_console import give


def test_the_gm_sees_the_last_backup_and_moves_them_to_a_synced_folder(a5e, own_server, join, home):
    gm = join(own_server(a5e).console(), **LAPTOP)
    panel, folder = gm.locator("#aside"), gm.get_by_placeholder("The folder's whole path")
    press(gm, "Records")
    expect(panel).to_contain_text("no backup of this campaign yet")
    give(gm, "Start the session")
    give(gm, "End the session")
    expect(panel).to_contain_text("It goes up to #6")
    assert len(list(home.rglob("*.db"))) == 1

    synced = Path("Zoë's drive").absolute()
    folder.fill(f'"{synced}"')
    give(gm, "Keep backups there")
    says(gm, "There is no folder")
    synced.mkdir()
    give(gm, "Keep backups there")
    says(gm, "Backed up")
    expect(panel).to_contain_text(str(synced))
    shot(gm, "35-backups")
    assert Path(a5e.play("session start\nsession end")["backup"]).parents[1] == synced

    synced.rename("unplugged")
    give(gm, "Start the session")
    give(gm, "End the session")
    says(gm, "No backup was made")
    expect(panel).to_contain_text("Session 3 has no backup. The backups are out of reach")
    shot(gm, "36-no-backup")
    Path("unplugged").rename(synced)
    a5e("backup")  # No entry tells the page of this.
    expect(panel).to_contain_text("It goes up to #10")

    give(gm, "Go back to the usual folder")
    expect(panel).to_contain_text(str(home))
    assert len(list(home.rglob("*.db"))) == 2
