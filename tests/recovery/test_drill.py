"""The drill in small, with real processes; then the commands that must work beside a running service."""

from bench import workload
from bench.drill import drill, failures_in, wait_for
from bench.load import call


def test_every_accepted_write_finishes_once_whatever_dies_and_a_restore_pauses_the_service(tmp_path):
    with drill() as ready:
        outcome = ready.run(runs=140, documents=7, clients=16)
        assert (failures_in(outcome, 147), len(outcome.faults)) == ([], 7)

        installation, client = ready.installation, ready.neighbour
        installation.run("backup", str(tmp_path)).check_returncode()
        client.observe(workload.episode("later", workload.firms(1, seed=1)))
        assert "No faults found." in installation.run("restore", str(tmp_path), "--replace").stdout
        wait_for(lambda: call(installation.port, "", "GET", "/healthz")[0] == 200)
        statuses = [f"/learning-runs/{run_id}/status" for run_id in ("first", "later")]
        assert [call(installation.port, client.key, "GET", path)[0] for path in statuses] == [200, 404]
