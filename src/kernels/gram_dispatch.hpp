#pragma once

#include <celm/backend/symmetric.hpp>

#include "kernels/gram_strip.hpp"

namespace celm::backend::gram {

/// The integer kernel of the active instruction set, or null if floats are as fast there.
Kernel* active_kernel();

/// Cuts the matrix into strips and runs the kernel on them, on celm's threads.
void add_strips(Kernel* kernel, const Panels& vectors, Size lines, SymmetricMatrix<float>& matrix);

}  // namespace celm::backend::gram
