# SPDX-License-Identifier: Apache-2.0 OR MIT
from pathlib import Path

from spack.package import *  # noqa: F403

# Spack looks for a package's builders in that package's own module. hypre has had them since
# spack-packages v2025.11.
from spack_repo.builtin.packages.hypre.package import *  # noqa: F403
from spack_repo.builtin.packages.hypre.package import Hypre as BuiltinHypre

# ruff: noqa: F405 (Spack's directives come from the star)


class Hypre(BuiltinHypre):
    """Spack's hypre, whose version 2.32.0 is preferred and gets hypre-ep's Struct solvers."""

    version(
        "2.32.0",
        sha256="2277b6f01de4a7d0b01cfe12615255d9640eaa02268565a7ce1a769beab25fa1",
        preferred=True,
    )
    variant("ep", default=True, when="@2.32.0", description="Apply hypre-ep's patches")

    depends_on("cxx", type="build", when="+ep")
    depends_on("git", type="build", when="+ep")

    for unpatched in ("@:2.31", "@2.32.0 ~ep", "@2.33:2"):
        conflicts("^cuda@13:", when=f"{unpatched} +cuda")

    @when("+ep")
    def patch(self) -> None:
        """This repository lies inside the project, whose script applies the series."""
        project = Path(self.package_dir).resolve().parents[4]
        Executable(str(project / "scripts/apply-patches"))(self.stage.source_path)


# The patches make 2.32.0 compile with CUDA 13, and no directive takes an inherited conflict back.
for condition, found in Hypre.conflicts.items():
    if condition.intersects("@2.32.0 +ep"):
        found[:] = [one for one in found if str(one[0]).strip() != "^cuda@13:"]
