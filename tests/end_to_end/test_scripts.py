# SPDX-License-Identifier: Apache-2.0 OR MIT
"""build-hypre and quickstart, without their long builds."""

import os
import shutil

import pytest
from helpers import BUILD, ELBOW, SCRIPTS, copy_project, run


@pytest.mark.parametrize(("default", "held"), [("gnu11", False), ("gnu2x", True)])
def test_hypre_is_kept_from_c23_and_keeps_its_own_flags(tmp_path, default, held):
    make = tmp_path / "make"
    make.write_text(
        '#!/bin/sh\n[ "$1" = -C ] || exec make "$@"\n'
        'mkdir -p "$2/hypre/include" "$2/hypre/lib"\n'
        'touch "$2/hypre/include/none" "$2/hypre/lib/none"\n'
        'exec make -C "$2/distributed_ls/pilut" -B debug.o\n'
    )
    make.chmod(0o755)
    arguments = [f"CC=mpicc -std={default}", "--disable-fortran"]
    for _ in range(2):
        run(SCRIPTS / "build-hypre", "stock", tmp_path, *arguments, env={"MAKE": str(make)})
    command = (tmp_path / "make.log").read_text()
    assert " -O2 " in command
    assert command.count("-std=gnu17") == held


def test_quickstart_takes_a_relative_path_from_any_folder(tmp_path):
    project = copy_project(tmp_path / "project")
    (project / "scripts/lib/set-up.sh").write_text(
        f"build='{BUILD}'\ninstall_build_packages() {{ :; }}\nbuild_programs() {{ :; }}\n"
    )
    (tmp_path / "my inputs").mkdir()
    shutil.copy(ELBOW, tmp_path / "my inputs/Mine.UPS")
    table = run(
        *["project/scripts/quickstart", "my inputs/Mine.UPS", "--rounds", 1, "--cores", 1],
        cwd=tmp_path,
        env={"CDPATH": os.curdir},
    ).stdout
    assert table.startswith("'my inputs/Mine.UPS': ")
    assert "solve speed-up" in table
