// NumPy's .npy format: a header that is a Python dictionary, then the values. Errors give the cause, and callers
// add the path.

#pragma once

#include <string>
#include <vector>

#include "io/arrays.hpp"
#include "io/byte_stream.hpp"

namespace celm::io {

/// Types that an `Array` lacks become the narrower of float and double that holds them.
Array read_npy_numbers(ByteStream& file);

/// The numbers as they are stored, without any scaling.
Tensor<double> read_npy_doubles(ByteStream& file);

/// Whole numbers, one-hot rows or strings.
std::vector<std::string> read_npy_labels(ByteStream& file);

}  // namespace celm::io
