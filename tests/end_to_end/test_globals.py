# SPDX-License-Identifier: Apache-2.0 OR MIT
"""Threads share a writable global, so each one in the library needs a reason to be harmless."""

import re

from helpers import PATCHED, run

# By object file and symbol.
HARMLESS = {
    "an attached thread uses its endpoint's": (
        r"error\.o hypre__global_error",
        r"general\.obj _hypre_handle",
        r"timing\.o hypre_global_timing",
        r"ep_runtime_context\.o process",
    ),
    "written only by HYPRE_Initialize and HYPRE_Finalize, which an endpoint skips": (
        r"state\.o hypre__global_state",
    ),
    "written only as the program starts": (r"ep_capture_folder\.o program_start",),
    "written once, before the first endpoint exists": (r"error\.o hypre__has_endpoints",),
    "never written": (r"par_lr_restr\.o AIR_(MAX|TOT)_SOL_SIZE|par_vardifconv_rs\.o rs_l",),
    "only pilut's debugging code writes it": (r"debug\.o numChk",),
    "Euclid's, which endpoints refuse": (r"(\w+_dh|MatGenFD|globalObjects)\.o \w+",),
    "made for sharing: atomic, a lock, or behind one": (
        r"ep_(adapter_)?endpoints_\w+\.o (a_set_was_made|handles_made)",
        r"ep_endpoints_mpi_access\.o funnel",
        r"ep_endpoints_mpi_facts\.o record",
        r"ep_endpoints_datatypes_own_types\.o definitions",
        r"ep_endpoints_plain_communicators\.o claims",
        r"ep_endpoints_registry\.o sets",
        r"ep_loops_parallel_for\.o starting_team",
        r"ep_adapter_runtime_hooks\.o creating_handle",
        r"ep_runtime_report\.o printed",
        r"ep_adapter_grid_grid_state\.o grids",
        r"ep_capture_call_counts\.o (all|mutex)",
        r"ep_capture_numbering\.o counts",
        r"ep_runtime_summary\.o table",
        r"ep_runtime_context\.o (environment_(read|is_bad)|names_checked)",
        r"ep_runtime_context\.o hypre_ep_summary_was_asked_for",
    ),
}


def writable_globals(library):
    """Thread-local ones have a type of their own, and are left out."""
    found = set()
    for line in run("nm", "--format=sysv", "--demangle", "-A", library).stdout.splitlines():
        fields = [field.strip() for field in line.split("|")]
        is_object = len(fields) == 7 and fields[3] == "OBJECT"
        if is_object and re.match(r"\.(bss|data(?!\.rel\.ro))|\*COM\*", fields[6]):
            _, file, symbol = fields[0].split(":", 2)
            found.add(f"{file} {symbol.rpartition('::')[2].partition('.')[0]}")
    return found


def test_every_writable_global_is_known_and_every_known_one_exists():
    found = writable_globals(PATCHED / "lib/libHYPRE.a")
    known = [pattern for patterns in HARMLESS.values() for pattern in patterns]
    assert [name for name in found if not any(re.fullmatch(one, name) for one in known)] == []
    assert [one for one in known if not any(re.fullmatch(one, name) for name in found)] == []
