import random

from tests import faults


def test_killed_and_starved_commands_lose_nothing(tmp_path):
    chance = random.Random(0)
    steps = faults.prepare(tmp_path, ["load a dump", "load another", "train linear", "predict", "embed"])
    killed = [faults.kill_once(step, tmp_path, chance) for step in steps.values()]
    starved = [faults.fill_once(steps[name], tmp_path, room=4096) for name in ("load another", "predict")]
    assert any(killed)
    assert all(starved)
