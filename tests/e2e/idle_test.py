"""An allocation after the API server has closed Scrim's idle connections, which takes it 90s."""

from pathlib import Path

from control_plane import ControlPlaneCase
from peers import eventually

CLOSE_WAIT = "08"


def has_closed_connection(replica, port):
    pid = replica.processes[0].process.pid
    own = {str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()}
    sockets = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()[1:]]
    return any(row[2].endswith(f":{port:04X}") and row[3] == CLOSE_WAIT and f"socket:[{row[9]}]" in own for row in sockets)


class Idle(ControlPlaneCase):
    def test_first_allocation_after_an_idle_spell_succeeds(self):
        self.start_controller()
        self.add_development_servers(4)
        replicas = self.runner.of("apiserver")
        for replica in replicas:
            self.assertEqual(self.allocate_at(replica)["status"]["state"], "Allocated")
        eventually(lambda: all(has_closed_connection(replica, self.cluster.port) for replica in replicas), every=1)
        for replica in replicas:
            self.assertEqual(self.allocate_at(replica)["status"]["state"], "Allocated")
