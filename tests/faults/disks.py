"""Small disks that a test can fill. Where mounting is not allowed, a limit on the size of files stands in."""

import os
import resource
import subprocess
from contextlib import contextmanager, suppress

import pytest


@contextmanager
def small_disk(folder):
    folder.mkdir(parents=True)
    is_mounted = False
    with suppress(FileNotFoundError):
        mount = ["mount", "-t", "tmpfs", "-o", "size=96m,mode=700", "tmpfs", folder]
        is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder, writers):
    """Leaves no room in a `small_disk` for the processes `writers`."""
    with _no_room(folder) if os.path.ismount(folder) else _no_writes(writers):
        yield


@contextmanager
def _no_room(folder):
    with suppress(OSError), (folder / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(2**20)):
            pass
    try:
        yield
    finally:
        (folder / "filler").unlink(missing_ok=True)


@contextmanager
def _no_writes(writers):
    if not hasattr(resource, "prlimit"):
        pytest.skip("Needs Linux, to fill a disk.")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in writers:
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        for pid in writers:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, usual)
