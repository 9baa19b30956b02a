// Pictures and pages about a model. Compiled into celm::io.

#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <celm/eval/metrics.hpp>
#include <celm/models/trained_model.hpp>

namespace celm {

/// An RGB sheet for each convolution that has a window of more than one pixel, with up to 256 of its filters. Each
/// filter has its own scale, with zero as grey. Of one that has neither 1 nor 3 channels, the strongest channel is
/// drawn.
std::vector<Tensor<float>> draw_filters(const Layer& layers);

/// An RGB sheet of the samples at the size at which the model works on them: up to 16 of each class, for up to 40
/// classes.
Tensor<float> draw_inputs(const TrainedModel& model, const Dataset& data);

/// RGB images below each other, on white.
Tensor<float> stack_images(const std::vector<Tensor<float>>& images);

/// One HTML page that needs no other file: the figures, the confusion matrix, the most confident mistakes, the
/// reliability plot and the filters. `evaluation` must be that of this model on this data.
std::string report_html(const TrainedModel& model, const Dataset& data, const Evaluation& evaluation);
void write_report(const std::filesystem::path& path, const TrainedModel& model, const Dataset& data,
                  const Evaluation& evaluation);

}  // namespace celm
