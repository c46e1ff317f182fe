/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * What struct_communication.c calls. A receiver learns its entries from the first message, so on
 * the host a package's first exchange takes the stock path. Most matrices never make a
 * second, so it is planned only then.
 */
#ifndef HYPRE_EP_HALO_HOOKS_H
#define HYPRE_EP_HALO_HOOKS_H

#include "_hypre_struct_mv.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Call as an exchange on the stock path ends. */
void hypre_EPCountStockExchange(hypre_CommHandle *handle);

void hypre_EPDestroyExchange(hypre_CommPkg *package);

/* Both return 0 if they leave the exchange to the stock path. The messages are the same. */
HYPRE_Int hypre_EPStartExchange(hypre_CommPkg *package, HYPRE_Complex *send_data,
                                HYPRE_Complex *recv_data, HYPRE_Int action, HYPRE_Int tag,
                                hypre_CommHandle **handle);
HYPRE_Int hypre_EPFinishExchange(hypre_CommHandle *handle);

#ifdef __cplusplus
}
#endif

#endif
