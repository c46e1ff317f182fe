# SPDX-License-Identifier: Apache-2.0 OR MIT
"""The standard problems. Each changes METHOD only where it says so."""

METHOD = "--solver cg --preconditioner pfmg --tolerance 1e-8 --guess zero --timesteps 1"
WORKLOADS = {
    "paper-16": "--cells 128,128,128 --patches 8,8,8 --problem laplace",
    "paper-32": "--cells 128,128,128 --patches 4,4,4 --problem laplace",
    "paper-64": "--cells 128,128,128 --patches 2,2,2 --problem laplace",
    "one-box": "--cells 128,128,128 --patches auto --problem plume",
    "tuned": "--cells 128,128,128 --patches auto --problem plume --relax_type 2 --skip 1",
    "alone": "--cells 128,128,128 --patches auto --problem plume --relax_type 2 --skip 1"
    " --stencil full --solver pfmg --maxiterations 200",
    "helium": "--cells 150,150,150 --patches 4,4,4 --problem plume --skip 1",
    "coal": "--cells 170,60,60 --patches 20,6,6 --problem plume --skip 1",
    "wasatch": "--cells 128,128,128 --patches 4,4,4 --problem plume --skip 1"
    " --periodic 1,1,1 --stencil full --relax_type 2",
    "smg": "--cells 96,96,96 --patches auto --problem plume --solver smg",
    "flat": "--cells 1024,1024,1 --patches auto --problem plume",
    "furnace": "--cells 192,96,96 --patches 6,3,3 --problem furnace --skip 1 --tolerance 1e-10",
    "small": "--cells 32,32,32 --patches 2,2,2 --problem plume --skip 1 --tolerance 1e-10",
    "scattered": "--cells 64,64,64 --patches 8,8,8 --problem plume --assignment checkerboard",
}
