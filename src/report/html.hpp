#pragma once

#include <string>
#include <string_view>

#include <celm/core/tensor.hpp>

namespace celm::report {

/// Text that stays text, in an element or a quoted attribute.
std::string escaped(std::string_view text);

/// An <img> that holds its own pixels.
std::string image_element(const Tensor<float>& image, std::string_view description);

/// A whole document, which may load nothing and run nothing. The title is text, and the body is HTML.
std::string page(std::string_view title, std::string_view body);

}  // namespace celm::report
