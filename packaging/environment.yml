# SPDX-License-Identifier: Apache-2.0 OR MIT
# All that the build and 'make check' need, with no root. On a cluster, prefer the site's MPI: leave
# out the compilers and openmpi, and set MPICC.
name: hypre-ep
channels:
  - conda-forge
  - nodefaults
dependencies:
  - autoconf
  - automake
  - c-compiler
  - cxx-compiler
  - git
  - make
  - pkg-config
  - openmpi
  - cli11
  - libhwloc
  - libxml2-devel # hwloc.pc asks for it
  - nlohmann_json
  - pugixml
  - python >=3.9
  - matplotlib-base
  - catch2
  - pytest
