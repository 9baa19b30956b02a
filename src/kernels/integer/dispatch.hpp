#pragma once

#include <celm/backend/symmetric.hpp>

#include "kernels/integer/interface.hpp"

namespace celm::backend::integer {

/// The integer kernels of the active instruction set, or null if floats are as fast there.
const Kernels* active_kernels();

/// Cuts the matrix into strips and runs the kernel on them, on celm's threads.
void add_strips(const Kernels& kernels, const Panels& vectors, Size lines, SymmetricMatrix<float>& matrix);

}  // namespace celm::backend::integer
