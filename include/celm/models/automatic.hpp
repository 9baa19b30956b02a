#pragma once

// celm's own models. They adapt to the shape and number of the images, and to trials on the training data.

#include <algorithm>
#include <array>
#include <string_view>

#include <celm/layers/augment.hpp>
#include <celm/models/architecture.hpp>
#include <celm/models/kernel_network.hpp>
#include <celm/models/trial.hpp>

namespace celm {

/// Whether an image and its mirror image are to count as the same.
enum class Flip { by_trial, yes, no };
constexpr auto names_of(Flip) { return std::to_array<std::string_view>({"auto", "true", "false"}); }

namespace detail {

inline void list_common_options(Fields& list, Index& size, Index& landmarks, Flip& flip) {
  list.option("size", size, {24, 256}, "larger images shrink to the area of a square of this side");
  list.option("landmarks", landmarks, {1, 1e6}, "most landmarks, and so features");
  list.option("flip", flip, "treat an image and its mirror image alike; auto finds out by a trial");
}

inline void list_filters_option(Fields& list, Index& filters) {
  list.option("filters", filters, {0, 1024},
              "in the first stage, which the later ones follow; 0 goes by the channels");
}

/// The training images at their working size, and what a small network finds out about them.
class Survey {
 public:
  Survey(std::string_view model, const Dataset& data, Index size, const Context& context) : context_(context) {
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

struct Fast {
  static constexpr std::string_view name = "fast";
  static constexpr std::string_view summary =
      "gradient directions and an RBF kernel, for shapes more than textures";

  Index size = 32;
  Index landmarks = 2048;
  Flip flip = Flip::no;

  void fields(Fields& list) { detail::list_common_options(list, size, landmarks, flip); }

  Layer assemble(const Dataset& data, const Context& context) const {
    const detail::Survey survey{name, data, size, context};
    return survey.assemble({.landmarks = landmarks, .gamma = 2, .hardest = 0.1, .flip = survey.flips(flip)});
  }
};

struct Auto {
  static constexpr std::string_view name = "auto";
  static constexpr std::string_view summary = "the default: fast, joined by two stages of k-means filters";

  Index size = 32;
  Index landmarks = 4096;
  Index filters = 0;
  Flip flip = Flip::by_trial;

  void fields(Fields& list) {
    detail::list_common_options(list, size, landmarks, flip);
    detail::list_filters_option(list, filters);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const detail::Survey survey{name, data, size, context};
    const Index width = filters > 0 ? filters : (survey.has_colour() ? 48 : 32);
    return survey.assemble({.filters = width,
                            .deep_filters = (survey.has_colour() ? 5 : 3) * width,
                            .learned_components = (survey.has_colour() ? 10 : 8) * width,
                            .landmarks = landmarks,
                            .hardest = 0.15,
                            .flip = survey.flips(flip)});
  }
};

struct Best {
  static constexpr std::string_view name = "best";
  static constexpr std::string_view summary = "a wider auto, trained on warped copies too";

  Index size = 32;
  Index landmarks = 12288;
  Index filters = 0;
  Flip flip = Flip::by_trial;
  Index rows = 0;

  void fields(Fields& list) {
    detail::list_common_options(list, size, landmarks, flip);
    detail::list_filters_option(list, filters);
    list.option("rows", rows, {0, 1e9}, "most images and warped copies together; 0 goes by the channels");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const detail::Survey survey{name, data, size, context};
    const Index width = filters > 0 ? filters : (survey.has_colour() ? 128 : 64);
    const KernelNetwork network{.edge_components = 384,
                                .filters = width,
                                .deep_filters = (survey.has_colour() ? 8 : 5) * width,
                                .learned_components = 12 * width,
                                .landmarks = landmarks,
                                .hardest = 0.1,
                                .flip = survey.flips(flip)};
    const Index room = rows > 0 ? rows : (survey.has_colour() ? 150'000 : 240'000);
    const Index copies = std::min<Index>(room / data.size() - 1, 15);
    if (copies < 1) return survey.assemble(network);
    const std::array warps{Augment{.copies = copies, .shift = 1}, Augment{.copies = copies, .shift = 2.5},
                           Augment{.copies = copies, .shift = 1, .rotation = 10, .stretch = 0.1, .elastic = 0.7}};
    return survey.assemble(network, survey.best_of(warps, network.flip));
  }
};

}  // namespace celm
