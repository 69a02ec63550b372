import pytest

from hyperstruck import files, vault
from hyperstruck.errors import CannotStart, Refusal
from hyperstruck.launcher.database import prepare_database
from hyperstruck.launcher.services import close_connections
from tests.recovery.machine import Killed, quote_of
from tests.steps import ASHGROVE, crm


def test_a_rotation_that_is_killed_at_any_write_is_finished_by_the_next(machine, monkeypatch):
    agent = machine.set_up()
    agent.report(crm({"city": "Perth"}), run_id="waiting")
    names = ["any/kind/of/key", "erasures/key"]
    keys, rename, master = list(map(vault.make_key, names)), files.rename, machine.secret_file("master_key")
    machine.back_up()
    used = {master.read_text()}
    for writes in range(1, 20):

        def rename_and_die(*paths, left=iter(range(writes - 1))):  # noqa: B008
            rename(*paths)
            if next(left, None) is None:
                raise Killed

        with monkeypatch.context() as patch:
            patch.setattr(files, "rename", rename_and_die)
            patch.setattr("hyperstruck.backups.rotation.in_parallel", map)
            try:
                machine.run("rotatekey")
                break
            except Killed:
                pass
        if master.read_text() in used:
            with pytest.raises(CannotStart, match="`hyperstruck rotatekey`"):
                prepare_database()
        assert "keys are wrapped by the new master key" in machine.run("rotatekey")
        assert master.read_text() not in used
        used.add(master.read_text())
        assert list(map(vault.fetch_key, names)) == keys
    assert writes == 9  # the label twice, five keys and the master key's file
    stored = {
        str(each.relative_to(machine.keys)): each.read_bytes() for each in machine.keys.rglob("*") if each.is_file()
    }
    assert not any(vault.key_from(old).opens(key, name=name) for old in used for name, key in stored.items())

    # The backup is from before, and the copy of the keys from after.
    machine.back_up("--keys-only")
    machine.lose()
    machine.restore()
    agent.work()
    assert ("Albany" in quote_of(agent, "home port"), agent.status("waiting")["claim_count"]) == (True, 1)


def test_a_master_key_in_the_environment_is_replaced_by_one_that_is_given(machine, settings, monkeypatch):
    settings.MASTER_KEY, new = "old", "n" * 32
    agent = machine.set_up()
    refusals = {"": "give the new one in", "short": "needs 32 random characters", new: "Stop `hyperstruck up` first"}
    for given, refusal in refusals.items():
        monkeypatch.setenv("HYPERSTRUCK_NEW_MASTER_KEY", given)
        with pytest.raises(Refusal, match=refusal):
            machine.run("rotatekey")
    monkeypatch.setattr("hyperstruck.management.commands.rotatekey.is_served", lambda: False)
    assert "Set HYPERSTRUCK_MASTER_KEY" in machine.run("rotatekey")
    with pytest.raises(CannotStart, match="HYPERSTRUCK_MASTER_KEY has been replaced"):
        prepare_database()
    settings.MASTER_KEY = new
    prepare_database()
    assert ("Albany" in quote_of(agent, "home port"), list(machine.folder.glob("*master_key"))) == (True, [])


def test_it_is_not_rotated_while_another_machine_uses_the_database(machine, monkeypatch):
    machine.set_up()
    monkeypatch.setattr("hyperstruck.launcher.services.close_connections", lambda: None)
    monkeypatch.setattr("hyperstruck.launcher.admin._SECONDS_TO_DISCONNECT", 0)
    machine.run("verify")
    with pytest.raises(CannotStart, match="Another Hyperstruck process"):
        machine.run("rotatekey")
    close_connections()


def test_a_wrong_or_missing_master_key_or_key_store_is_a_refusal_and_never_a_withdrawal(machine):
    agent, master = machine.set_up(), machine.secret_file("master_key")
    citation, right = agent.line("home port")["current"]["citation"], master.read_text()
    agent.report(crm({"city": "Perth"}), run_id="r")
    faults = {
        "is wrong": (lambda: master.write_text("another"), lambda: master.write_text(right)),
        "master key is missing": (master.unlink, lambda: master.write_text(right)),
        "key store is missing": (
            lambda: machine.keys.rename(machine.folder / "away"),
            lambda: (machine.folder / "away").rename(machine.keys),
        ),
    }
    for cause, (cause_it, mend_it) in faults.items():
        cause_it()
        with pytest.raises(CannotStart, match=cause):
            prepare_database()
        read = agent.post(f"{agent.path}/documents/citations:resolve", {"citation": citation})
        for answer in (read, agent.put("more", "Words.")):
            assert (answer.status_code, cause in answer.json()["detail"]) == (503, True)
        for _ in range(5):
            agent.wake()
        assert (agent.status("r")["state"], cause in agent.status("r")["reason"]) == ("queued", True)
        assert "export limit: 100" in agent.told(ASHGROVE)
        mend_it()
    agent.wake()
    assert (agent.cite(citation)["outcome"], agent.status("r")["state"]) == ("resolved", "finished")
