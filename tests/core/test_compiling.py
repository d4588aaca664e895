import subprocess
import sys

from sheliak.core.compiling import uncompiled_modules
from tests.support.matches import open_match


def test_kernels_count_as_uncompiled_only_until_a_match_has_used_them(tmp_path):
    probe = "from sheliak.core.compiling import *; print(uncompiled_modules('physics'))"
    fresh = subprocess.run(
        [sys.executable, "-c", probe], env={"SHELIAK_CACHE": str(tmp_path)}, capture_output=True
    )
    assert b"sheliak.physics.kernels.mover" in fresh.stdout
    open_match().close()
    assert uncompiled_modules("physics") == uncompiled_modules("ai.navigation") == []
