"""No page of a shared file is written from a stale cache, as a trace of the system calls shows.

An NFS client may send a whole page for a write to a part of it, unless the write is synchronous.
Whorl makes the ranks' writes to a shared file synchronous there. So every other write to that file
must have been closed before any rank opens it for its share.
"""

import re
import shutil
import subprocess
from collections import defaultdict

import pytest

# Makes every file system pass for NFS.
AS_NFS = """
#include <linux/magic.h>
#include <sys/vfs.h>
int statfs(const char *path, struct statfs *facts) {
    *facts = (struct statfs){.f_type = NFS_SUPER_MAGIC};
    return path == 0;
}
"""
CALL = re.compile(r"^([0-9.]+) (openat|pwrite64|write|ftruncate)\((.*)\) += (\d+)(?:<(.*)>)?$")
POISSON = """\
equation: poisson
grid: {points: [10, 12, 9]}
poisson: {source: sin(x)*cos(y), exact: -sin(x)*cos(y)/2, gradient: true}
"""


def writes_by_file(traces):
    """The time of each write to an HDF5 file, its process, and whether it was synchronous."""
    writes = defaultdict(list)
    for trace in traces:
        flags = {}
        for match in filter(None, map(CALL.match, trace.read_text().splitlines())):
            moment, call, arguments, result, _ = match.groups()
            if call == "openat":
                flags[result] = arguments
            elif target := re.match(r"(\d+)<([^>]*\.h5)\.partial>", arguments):
                writes[target[2]].append((float(moment), trace.name, "O_DSYNC" in flags[target[1]]))
    return writes


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
@pytest.mark.parametrize("equation", ["flow", "poisson"])
def test_no_cached_write_follows_another_ranks(whorl, equation):
    folder = whorl.folder
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-o", folder / "nfs.so", "-"],
                   input=AS_NFS, text=True, check=True)  # fmt: skip
    settings = {"output.snapshots": "[{every: 1}, {name: cut, every: 1, plane: {z: pi/2}}]"}
    if equation == "poisson":
        (folder / "case.yaml").write_text(POISSON)
        settings = {}
    traced = "-e trace=openat,pwrite64,write,ftruncate -y -ttt -ff -s0 -o trace"
    subprocess.run(
        [whorl.launcher, "-n", "4", "strace", *traced.split(), "-E", f"LD_PRELOAD={folder}/nfs.so",
         *whorl.command("run", "case.yaml", "-o", "out", settings=settings)],
        cwd=folder, env=whorl.environment, check=True, capture_output=True,
    )  # fmt: skip

    writes = writes_by_file(folder.glob("trace.*"))
    assert len(writes) >= (1 if equation == "poisson" else 6)
    for path, found in writes.items():
        cached = [(moment, writer) for moment, writer, is_direct in found if not is_direct]
        direct = [(moment, writer) for moment, writer, is_direct in found if is_direct]
        assert len({writer for _, writer in cached}) == 1, path
        assert max(cached)[0] < min(direct)[0], path
    assert any(len({writer for _, writer, _ in found}) > 2 for found in writes.values())
