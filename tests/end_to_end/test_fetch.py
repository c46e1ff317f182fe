# SPDX-License-Identifier: Apache-2.0 OR MIT
"""apt-get and curl are stand-ins here, so nothing leaves the machine."""

import shutil

import pytest
from helpers import SCRIPTS, TARBALL, fails, run

FETCH = SCRIPTS / "fetch-hypre"
APT_GOOD = f"""case "$*" in
    index*) echo file:/mirror/;;
    *source*--download-only*) cp "{TARBALL}" hypre_2.32.0.orig.tar.gz;;
esac"""
APT_CORRUPT = APT_GOOD.replace(str(TARBALL), "/dev/null")
CURL_GOOD = f'while [ "$1" != -o ]; do shift; done; cp "{TARBALL}" "$2"'


@pytest.fixture
def machine(tmp_path):
    def with_tools(apt="exit 1", curl="exit 1"):
        for name, body in (("apt-get", apt), ("curl", curl)):
            (tmp_path / name).write_text(f'#!/bin/sh\necho {name} >>"{tmp_path}/calls"\n{body}\n')
            (tmp_path / name).chmod(0o755)
        return {
            "PATH": f"{tmp_path}:/usr/bin:/bin",
            "HYPRE_TARBALL": "",
            "HYPRE_EP_CACHE": str(tmp_path / "cache"),
        }

    return with_tools


def test_a_given_path_comes_first_and_is_checked(machine, tmp_path):
    environment = machine(APT_GOOD, CURL_GOOD)
    assert run(FETCH, TARBALL, env=environment).stdout.strip() == str(TARBALL)
    (tmp_path / "other.tar.gz").write_text("not hypre")
    assert "sha256" in fails(FETCH, tmp_path / "other.tar.gz", env=environment)
    assert not (tmp_path / "calls").exists()


def test_the_cache_comes_before_any_download(machine, tmp_path):
    (tmp_path / "cache").mkdir()
    cached = shutil.copy(TARBALL, tmp_path / "cache/hypre-2.32.0.tar.gz")
    assert run(FETCH, env=machine(APT_GOOD)).stdout.strip() == str(cached)
    assert not (tmp_path / "calls").exists()


@pytest.mark.parametrize(
    ("apt", "last_tool"), [(APT_GOOD, "apt-get"), (APT_CORRUPT, "curl"), ("exit 1", "curl")]
)
def test_a_corrupt_cache_is_refilled_from_debian_or_else_upstream(
    machine, tmp_path, apt, last_tool
):
    cached = tmp_path / "cache/hypre-2.32.0.tar.gz"
    cached.parent.mkdir()
    cached.write_text("cut short")
    run(FETCH, env=machine(apt, CURL_GOOD))
    assert cached.read_bytes() == TARBALL.read_bytes()
    assert (tmp_path / "calls").read_text().split()[-1] == last_tool


def test_with_no_source_it_says_what_to_do_and_leaves_nothing(machine, tmp_path):
    assert "HYPRE_TARBALL" in fails(FETCH, env=machine(APT_CORRUPT))
    assert not list((tmp_path / "cache").iterdir())
