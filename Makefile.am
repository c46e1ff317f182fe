# SPDX-License-Identifier: Apache-2.0 OR MIT
# hypre's installed header defines the PACKAGE_* macros too.
DEFS = -DHYPRE_EP_VERSION='"$(VERSION)"' -DHYPRE_EP_FLAGS='"$(subst ",\",$(CFLAGS))"'
AM_CPPFLAGS = -I$(srcdir) -DOMPI_SKIP_MPICXX -DMPICH_SKIP_MPICXX
AM_CXXFLAGS = -std=c++17 -pthread -Wall -Wextra

EXTRA_DIST = .clang-format .clang-tidy LICENSE-APACHE LICENSE-MIT README.md pyproject.toml \
	docs examples hypre-overlay patches results scripts
CLEANFILES =

include hypre-overlay.am
include miniapp/fragment.am
include tests/fragment.am

# One file, so that an installation can be moved.
bin_SCRIPTS = hypre-compare
CLEANFILES += hypre-compare
compare_modules = $(addprefix $(srcdir)/scripts/lib/,__init__.py figures.py) \
	$(wildcard $(srcdir)/scripts/lib/compare/*.py)

hypre-compare: $(compare_modules)
	$(AM_V_GEN)rm -rf $@.parts && for module in $(compare_modules:$(srcdir)/scripts/%=%); do \
		$(MKDIR_P) $@.parts/$${module%/*} && $(INSTALL_DATA) $(srcdir)/scripts/$$module $@.parts/$$module || exit; \
	done && $(PYTHON) -m zipapp $@.parts -m lib.compare.main:main -p '/usr/bin/env python3' -o $@ && \
	rm -rf $@.parts

dist-hook:
	find $(distdir) -name __pycache__ -prune -exec rm -rf {} +
