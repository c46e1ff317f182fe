# SPDX-License-Identifier: Apache-2.0 OR MIT
repo:
  namespace: hypre_ep
  api: v2.0
