// Makes a data set of arrays whose file does not say what their axes and values mean.

#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include <celm/data/packed.hpp>
#include <celm/data/readers.hpp>

namespace celm::io {

/// The first axis counts the samples.
using Array = PackedSamples::Values;

/// Rows whose length is a square, or three times one, are taken for images if their values look like pixels. Images
/// are scaled to [0, 1] from 0 ... 255 or -1 ... 1. docs/data.md has the rules.
Source samples_from(Array array, const ReadOptions& options);

/// A class's name for a label that is a number. Throws unless it is whole.
std::string whole_label(double value);

}  // namespace celm::io
