// SPDX-License-Identifier: Apache-2.0 OR MIT
// Across an odd period, stock's red-black sweep from zero reads what x held. The reference is stock
// with x cleared first, which changes nothing elsewhere.
#include <_hypre_struct_ls.h>

namespace {
thread_local bool from_zero = false;
} // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {
decltype(hypre_StructVectorSetConstantValues) stock_hypre_StructVectorSetConstantValues;
decltype(hypre_PFMGRelaxSetZeroGuess) __real_stock_hypre_PFMGRelaxSetZeroGuess;
decltype(hypre_PFMGRelax) __real_stock_hypre_PFMGRelax;

int __wrap_stock_hypre_PFMGRelaxSetZeroGuess(void *relax, int zero_guess) {
    from_zero = zero_guess != 0;
    return __real_stock_hypre_PFMGRelaxSetZeroGuess(relax, zero_guess);
}

int __wrap_stock_hypre_PFMGRelax(void *relax, hypre_StructMatrix *a, hypre_StructVector *b,
                                 hypre_StructVector *x) {
    if (from_zero) {
        stock_hypre_StructVectorSetConstantValues(x, 0);
    }
    return __real_stock_hypre_PFMGRelax(relax, a, b, x);
}
}
// NOLINTEND(bugprone-reserved-identifier)
