// SPDX-License-Identifier: Apache-2.0 OR MIT
#pragma once

#include "_hypre_utilities.h"
#include "utilities/fortran.h"

#define SUBROUTINE(name, NAME) extern "C" void hypre_F90_IFACE(name, NAME)
