/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/* Prints the version of the headers, and then the library's. */
#include <HYPRE_ep_version.h>
#include <stdio.h>

int main(void) {
    HYPRE_Int major = -1;
    HYPRE_Int minor = -1;
    HYPRE_Int patch = -1;
    const HYPRE_Int error = HYPRE_EPVersion(&major, &minor, &patch);
    printf("%d.%d.%d %d.%d.%d\n", HYPRE_EP_VERSION_MAJOR, HYPRE_EP_VERSION_MINOR,
           HYPRE_EP_VERSION_PATCH, (int)major, (int)minor, (int)patch);
    return error != 0;
}
