# SPDX-License-Identifier: Apache-2.0 OR MIT
import re
from pathlib import Path

from spack.package import *  # noqa: F403
from spack_repo.builtin.build_systems.autotools import AutotoolsPackage

# ruff: noqa: F405 (Spack's directives come from the star)

HEADER = Path(__file__).resolve().parents[5] / "hypre-overlay/include/HYPRE_ep_version.h"


class HypreEp(AutotoolsPackage):
    """hypre 2.32.0 with faster Struct solvers, and a mini-app that measures them."""

    # There is no public download: use 'spack dev-build hypre-ep@VERSION' in a copy of the project.
    has_code = False
    version(".".join(re.findall(r"define HYPRE_EP_VERSION_\w+ (\d+)", HEADER.read_text())))
    license("Apache-2.0 OR MIT")

    variant("miniapp", default=True, description="Build the mini-app and hypre-compare")
    variant("int64", default=False, description="Use 64-bit integers")

    depends_on("mpi")
    for tool in ("c", "cxx", "autoconf", "automake", "git", "libtool", "pkgconfig"):
        depends_on(tool, type="build")
    with when("+miniapp"):
        depends_on("cli11")
        depends_on("hwloc@2:")
        depends_on("nlohmann-json")
        depends_on("pugixml")
        depends_on("python@3.9:", type=("build", "run"))
        depends_on("py-matplotlib", type="run")

    def configure_args(self) -> list:
        """hypre's source is fetched by the project's own script, which checks its sha256."""
        mpi = self.spec["mpi"]
        arguments = [f"MPICC={mpi.mpicc}", f"MPICXX={mpi.mpicxx}"]
        arguments += self.enable_or_disable("miniapp")
        if self.spec.satisfies("+int64"):
            arguments.append("--with-hypre-options=--enable-bigint")
        return arguments
