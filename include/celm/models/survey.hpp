#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <celm/layers/augment.hpp>
#include <celm/models/automatic.hpp>
#include <celm/models/kernel_network.hpp>
#include <celm/models/trial.hpp>

namespace celm::detail {

/// The training images at their working size, and what a small network finds out about them.
class Survey {
 public:
  Survey(std::string_view model, const Dataset& data, Index size, Context context) : context_(std::move(context)) {
    if (data.shape().rank() != 3)
      throw Error(model, " needs images, but the samples are rows of ", data.shape(),
                  " values: give their shape, or use the model auto");
    const Resize resize = working_size(data.shape(), size);
    if (resize.output_shape(data.shape()) != data.shape()) layers_ = {resize};
    images_ = layers_.output_for(data);
    is_shrunk_ = images_.shape().size() < data.shape().size();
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

  /// Whether the objects' places vary so much that coarser pooling clearly does better. It is tried on photographs,
  /// which are known by having been shrunk.
  bool pools_coarsely(Choice choice, bool flip) const {
    if (choice != Choice::by_trial || !is_shrunk_) return choice == Choice::yes;
    const Trial trial{images_, 3000, context_};
    const auto losses = [&](bool is_coarse) {
      return trial.losses(trial.scorer(
          probe(trial, {.edge_components = 64, .landmarks = 512, .flip = flip, .is_coarse = is_coarse})));
    };
    return trial.is_possible() && Trial::is_clearly_better(losses(true), losses(false));
  }

  /// Shifted copies, if they clearly help. They are tried on photographs too, while there are few enough to need
  /// them.
  Augment shifts(Choice choice, const KernelNetwork& network) const {
    constexpr Index max_images = 2700;
    const Augment shifted{.copies = std::clamp<Index>(2048 / images_.size() - 1, 2, 7), .shift = 3};
    const Augment none{.copies = 0};
    if (choice != Choice::by_trial || !is_shrunk_ || images_.size() > max_images)
      return choice == Choice::yes ? shifted : none;
    const Trial trial{images_, 750, context_};
    if (!trial.is_possible()) return none;
    const KernelNetwork small{.edge_components = 64, .flip = network.flip, .is_coarse = network.is_coarse};
    const Sequential copied = small.assemble(images_.shape(), 4 * trial.fitted_samples(), context_);
    const Trial::Losses with =
        trial.losses(trial.scorer({with_warps({.copies = 3, .shift = shifted.shift}, copied)}));
    return Trial::is_clearly_better(with, trial.losses(trial.scorer(probe(trial, small)))) ? shifted : none;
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
    const Index rows = images_.size() * (1 + augment.copies);
    const Sequential net = network.shrunk_to_fit(images_.shape(), rows, std::ssize(images_.classes), context_)
                               .assemble(images_.shape(), rows, context_);
    Sequential all = layers_;
    if (augment.copies == 0) {
      all.layers.append_range(net.layers);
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
  bool is_shrunk_ = false;
};

}  // namespace celm::detail
