"""A real Slurm controller and node on this machine's loopback address, with fake GPUs."""

import os
import shutil
import signal
import stat
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

SYSTEM = Path("/etc/slurm")
"""Slurm's own place. The executor drops SLURM_CONF before a job's inner srun, so no other will do."""
MARK = "# Written by textkin's tests, and removed when they end.\n"
CONFIGURATION = """\
ClusterName=textkin
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket={folder}/munge.sock
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
GresTypes=gpu
NodeName=localhost NodeAddr=127.0.0.1 CPUs=6 RealMemory=32000 Gres=gpu:fake:2,gpu:a100-80gb:1
PartitionName=cpu Nodes=localhost Default=YES
PartitionName=gpu Nodes=localhost
"""
GPUS = """\
Name=gpu Type=fake File={folder}/gpu[0-1]
Name=gpu Type=a100-80gb File={folder}/gpu2
"""


class Refused(Exception):
    pass


def check_untouched(system=SYSTEM, environment=os.environ):
    """Refuse a machine that has a Slurm of its own, whether configured by file, by variable or from a controller."""
    own = [path for path in (system / "slurm.conf", system / "gres.conf") if os.path.lexists(path)]
    own = [path for path in own if not (path.is_file() and path.read_text().startswith(MARK))]
    own += [path for path in (Path("/run/slurm/conf"), Path("/etc/slurm-llnl/slurm.conf")) if path.exists()]
    own += [name for name in ("SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JOB_ID") if name in environment]
    own += [name for name in ("slurmctld", "slurmd") if run("pgrep", "-x", name, check=False)]
    if own:
        raise Refused(f"This machine has a Slurm of its own ({own[0]}). Run this test on a disposable one.")


def run(*command, check=True):
    return subprocess.run(command, capture_output=True, text=True, check=check).stdout


def wait_for(condition, seconds, what):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Waited in vain for {what}"
        time.sleep(0.1)
    return found


def jobs():
    """What the controller says of each job that it has seen."""
    lines = run("scontrol", "--oneliner", "show", "job").splitlines()
    return [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines if "JobId=" in line]


@contextmanager
def cluster(folder):
    """`folder` must be one that all users may enter, or munge will not put its socket there."""
    check_untouched()
    if os.geteuid() or not all(map(shutil.which, ("slurmctld", "slurmd", "munged"))):
        raise Refused("This test needs root, and: apt-get install --no-install-recommends slurm-wlm munge")
    for name in ("state", "spool"):
        (folder / name).mkdir()
    for name in ("gpu0", "gpu1", "gpu2"):
        os.mknod(folder / name, stat.S_IFCHR | 0o666, os.makedev(1, 3))  # A further null device.
    files = {"slurm.conf": CONFIGURATION, "gres.conf": GPUS}
    try:
        for name, content in files.items():
            (SYSTEM / name).write_text(MARK + content.format(folder=folder))
        run("mungekey", "-c", "-k", f"{folder}/munge.key")
        paths = {"socket": "sock", "key-file": "key", "pid-file": "pid", "log-file": "log", "seed-file": "seed"}
        run("munged", *(f"--{option}={folder}/munge.{suffix}" for option, suffix in paths.items()))
        run("slurmctld")
        run("slurmd", "-N", "localhost")
        wait_for(lambda: "idle" in run("sinfo", check=False), 30, "an idle node")
        try:
            yield
        finally:
            run("scancel", "--user=root", check=False)
            wait_for(lambda: not run("squeue", "--noheader", check=False), 60, "the last jobs to end")
    finally:
        for path in sorted(folder.glob("*.pid"), reverse=True):
            with suppress(ProcessLookupError, FileNotFoundError):
                os.kill(int(path.read_text()), signal.SIGTERM)
        for name in files:
            (SYSTEM / name).unlink(missing_ok=True)
