# SPDX-License-Identifier: Apache-2.0 OR MIT
# Included by every folder of hypre. The hooks' headers hold macros and structs, so a file that
# includes one is compiled again when it changes.

# The patterns are what those headers include in turn.
define ep_hook_rule
$(basename $(word 1,$(1))).o $(basename $(word 1,$(1))).obj: $(wildcard\
 $(addprefix ${HYPRE_SRC_TOP_DIR}/,$(word 2,$(1)) ep/endpoints/*.h ep/fused/krylov/*.h ep/adapter/watch/*.h))
endef

# These rules come before the folder's own, and must not become its default goal.
ep_goal := ${.DEFAULT_GOAL}
$(foreach hook,$(shell grep -soH 'ep/adapter/[a-z_/]*\.h' *.c *.cxx),\
 $(eval $(call ep_hook_rule,$(subst :, ,${hook}))))
.DEFAULT_GOAL := ${ep_goal}
