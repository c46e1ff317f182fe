// SPDX-License-Identifier: Apache-2.0 OR MIT
// Gives an input the equation of its Uintah component, and that component's ways of calling hypre.
#pragma once

#include "miniapp/input/input.hpp"
#include "miniapp/input/xml/xml_file.hpp"

namespace miniapp {

// It changes nothing unless the solver is for the pressure of Arches, Wasatch or ICE.
// `solver_block` is the <Parameters> that apply, or empty. Throws an InputError.
void read_component(Node root, Node solver_block, Input &input);

} // namespace miniapp
