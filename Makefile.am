# SPDX-License-Identifier: Apache-2.0 OR MIT
# hypre's installed header defines the PACKAGE_* macros too.
DEFS = -DHYPRE_EP_VERSION='"$(VERSION)"'
AM_CPPFLAGS = -I$(srcdir) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX
AM_CXXFLAGS = -std=c++17 -pthread -Wall -Wextra

EXTRA_DIST = .clang-format .clang-tidy LICENSE-APACHE LICENSE-MIT README.md pyproject.toml \
	docs examples hypre-overlay patches results scripts
CLEANFILES =

include hypre-overlay.am
include miniapp/fragment.am
include tests/fragment.am

bin_SCRIPTS = scripts/hypre-compare

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
