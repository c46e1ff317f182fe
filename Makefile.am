# SPDX-License-Identifier: Apache-2.0 OR MIT
# hypre's installed header defines the PACKAGE_* macros too.
DEFS = -DHYPRE_EP_VERSION='"$(VERSION)"' -DHYPRE_EP_FLAGS='"$(subst ",\",$(CFLAGS))"'
AM_CPPFLAGS = -I$(srcdir) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX
AM_CXXFLAGS = -std=c++17 -pthread -Wall -Wextra

EXTRA_DIST = .clang-format .clang-tidy CHANGELOG.md CITATION.cff CONTRIBUTING.md LICENSE-APACHE \
	LICENSE-MIT README.md pyproject.toml \
	docs examples hypre-overlay packaging patches results scripts shim tests/cluster tests/end_to_end \
	tests/.clang-tidy tests/mpi-environment.sh tests/programs tests/run-under-mpi
CLEANFILES =
TEST_EXTENSIONS = .py

include hypre-overlay.am
include packaging/fragment.am
if MINIAPP
include miniapp/fragment.am
include scripts/fragment.am
include tests/fragment.am
else
include tests/library.am
endif

# Folders are packed whole. A packed test log would pass for that test's result.
dist-hook:
	find $(distdir) \( -name __pycache__ -o -name '*.log' -o -name '*.trs' \) -prune -exec rm -rf {} +
