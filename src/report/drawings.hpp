#pragma once

#include <celm/models/report.hpp>

namespace celm::report {

/// The samples after any resizing that the model begins with.
Source as_seen(const TrainedModel& model, const Source& samples);

/// One image in RGB. A fourth channel, such as depth, is left out, any other number are averaged, and values
/// outside [0, 1] are brought into it.
Tensor<float> displayed(std::span<const float> values, const Shape& shape);

}  // namespace celm::report
