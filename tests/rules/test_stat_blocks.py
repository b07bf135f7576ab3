import csv
import json
import shlex

from tests.real_files import real_file


def test_every_creature_gets_its_printed_passive_perception(a5e):
    with real_file("a5e-monsters.csv").open(encoding="utf-8") as file:
        creatures = list(csv.DictReader(file))
    a5e("character rename Ogre Bystander")
    lines = []
    for it in creatures:
        sheet = [f"--{key} {it[key]}" for key in ("cr", "str", "dex", "con", "int", "wis", "cha")]
        sheet += ["--skill perception"] * int(it["perception_proficient"])
        sheet += [f"--expertise-die perception={it['expertise_die']}"] * bool(it["expertise_die"])
        name = shlex.quote(it["name"])
        lines += [f"character add {name} --npc {' '.join(sheet)}", f"passive {name} perception"]

    done = a5e.process("--json", "shell", input="\n".join(lines))

    totals = [json.loads(line)["total"] for line in done.stdout.splitlines()[1::2]]
    assert totals == [int(it["printed_passive_perception"]) for it in creatures], done.stderr
    assert len(totals) == 527
