#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <celm/layers/augment.hpp>
#include <celm/models/kernel_network.hpp>
#include <celm/models/trial.hpp>

namespace celm {

/// Whether an image and its mirror image are to count as the same.
enum class Flip { by_trial, yes, no };
constexpr auto names_of(Flip) { return std::to_array<std::string_view>({"auto", "true", "false"}); }

namespace detail {

/// The training images at their working size, and what a small network finds out about them.
class Survey {
 public:
  Survey(std::string_view model, const Dataset& data, Index size, Context context) : context_(std::move(context)) {
    require_image(data.shape(), model);
    const Resize resize = working_size(data.shape(), size);
    if (resize.output_shape(data.shape()) != data.shape()) layers_ = {resize};
    images_ = layers_.output_for(data);
  }

  bool has_colour() const { return images_.shape().channels() >= 3; }

  /// A model that never saw mirror images gains by consulting them only if the classes are symmetric.
  bool flips(Flip choice) const {
    if (choice != Flip::by_trial) return choice == Flip::yes;
    const Trial trial{images_, 4500, context_};
    if (!trial.is_possible()) return false;
    const Sequential scorer = trial.scorer(probe(trial, {.edge_components = 64, .landmarks = 384}));
    return Trial::is_clearly_better(trial.losses(Average{.layers = scorer, .flip = true}), trial.losses(scorer));
  }

  /// The best of the candidates, unless it clearly does harm. A large network gains more by warps than the probe.
  Augment best_of(std::span<const Augment> candidates, bool flip) const {
    const Trial trial{images_, 9000, context_};
    if (!trial.is_possible()) return {.copies = 0};
    const Sequential network = probe(trial, {.landmarks = 3000, .flip = flip});
    std::vector<Trial::Losses> results;
    for (Augment few : candidates) {
      few.copies = std::min<Index>(few.copies, 3);
      results.push_back(trial.losses(trial.scorer({with_warps(few, network)})));
    }
    const auto best =
        std::ranges::min_element(results, {}, [](const auto& all) { return map(std::span{all}).sum(); });
    const bool harms = Trial::is_clearly_better(trial.losses(trial.scorer(network)), *best);
    return harms ? Augment{.copies = 0} : candidates[best - results.begin()];
  }

  Sequential assemble(const KernelNetwork& network, const Augment& augment = {.copies = 0}) const {
    const Sequential net = network.assemble(images_.shape(), images_.size() * (1 + augment.copies), context_);
    Sequential all = layers_;
    if (augment.copies == 0) {
      all.layers.insert(all.layers.end(), net.layers.begin(), net.layers.end());
    } else {
      all.layers.emplace_back(with_warps(augment, net));
    }
    return all;
  }

 private:
  /// Trains on the copies, and predicts from shifted views.
  static Average with_warps(const Augment& augment, const Sequential& network) {
    return {.layers = {augment, network}, .shift = augment.shift / 2, .in_training = false};
  }

  Sequential probe(const Trial& trial, const KernelNetwork& network) const {
    return network.assemble(images_.shape(), trial.fitted_samples(), context_);
  }

  Context context_;
  Sequential layers_;
  Dataset images_;
};

}  // namespace detail
}  // namespace celm
