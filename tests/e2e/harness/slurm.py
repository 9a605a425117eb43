"""A real slurmctld, with no slurmd and no munge."""

import re
import subprocess
import tempfile
from pathlib import Path

from .ibsim import wait_until
from .needs import need, skip
from .place import Place

SETTINGS = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthType=auth/none
CredType=cred/none
MpiDefault=none
MailProg=/bin/true
SlurmdTimeout=0
StateSaveLocation={folder}
SlurmctldPidFile={folder}/pid
"""

# Slurm resolves no address unless the machine has one besides 127.0.0.1.
NETWORK = "hostname localhost && ip link set lo up && ip address add 127.0.0.2/8 dev lo"
UNSHARE = ["unshare", "--net", "--uts"]


class Slurm(Place):
    """
    It trusts every client, so it has a network of its own, with only loopback. run() and ours() run in that network,
    where squeue, sbatch and scontrol reach it. Its nodes are the names in a hostlist, all in one partition.
    """

    def __init__(self, nodes, topology=None, plugin="tree", settings=""):
        program = need("slurmctld")
        need("scontrol")
        self._folder = tempfile.TemporaryDirectory(prefix="rdmascope-")
        folder = Path(self._folder.name)
        super().__init__({"SLURM_CONF": str(folder / "slurm.conf")}, folder)
        if super().run(*UNSHARE, "sh", "-c", NETWORK).status:
            skip("only root may give slurmctld a network of its own")
        lines = [SETTINGS.format(folder=folder)]
        (folder / "slurm.conf").write_text(lines[0])
        # A node without an address costs a look-up that takes ten seconds to fail.
        names = super().run("scontrol", "show", "hostnames", nodes).ok().stdout.split()
        lines += [f"NodeName={name} NodeAddr=127.0.0.1" for name in names]
        lines.append("PartitionName=all Nodes=ALL Default=YES")
        if topology:
            (folder / "topology.conf").write_text(topology)
            lines.append(f"TopologyPlugin=topology/{plugin}")
        (folder / "slurm.conf").write_text("\n".join([*lines, settings, ""]))
        with open(folder / "log", "w") as log:
            argv = [*UNSHARE, "sh", "-c", f'{NETWORK} && exec "$0" -D -c', program]
            self.process = subprocess.Popen(argv, env=self.env, cwd=folder, stdout=log, stderr=log)
        try:
            wait_until(lambda: "Running as primary" in self.log() or self.process.poll() is not None, "slurmctld")
            if self.process.poll() is not None:
                raise AssertionError(f"slurmctld exited {self.process.returncode}: {self.log()}")
        except BaseException:
            self.close()
            raise

    def run(self, *argv, **options):
        enter = ["nsenter", f"--target={self.process.pid}", "--net", "--uts"]
        return super().run(*enter, *argv, **options)

    def log(self):
        return (self.cwd / "log").read_text(errors="replace")

    def complaints(self):
        """The lines of its log that object to the topology."""
        objection = re.compile(r"error|warning|fatal|TOPOLOGY:", re.I)
        subject = re.compile(r"topolog|switch|block|leaf|host ?name|node ?name", re.I)
        return [line for line in self.log().splitlines() if objection.search(line) and subject.search(line)]

    def close(self):
        self.process.kill()  # it has nothing to save, and takes seconds to stop in good order
        self.process.wait()
        self._folder.cleanup()
