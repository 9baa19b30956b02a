#pragma once

// celm's own models. They adapt to the shape and number of the images, and to trials on the training data.

#include <algorithm>
#include <array>
#include <string_view>

#include <celm/models/architecture.hpp>
#include <celm/models/elm.hpp>
#include <celm/models/survey.hpp>

namespace celm {

namespace detail {

inline void list_common_options(Fields& list, Index& size, Flip& flip) {
  list.option("size", size, {24, 256}, "larger images shrink to the area of a square of this side");

  list.option("flip", flip, "treat an image and its mirror image alike; auto finds out by a trial");
}

inline void list_landmarks_option(Fields& list, Index& landmarks) {
  list.option("landmarks", landmarks, {1, 1e6}, "most landmarks, and so features");
}

inline void list_filters_option(Fields& list, Index& filters) {
  list.option("filters", filters, {0, 1024},
              "in the first stage, which the later ones follow; 0 goes by the channels");
}

inline void list_coarse_option(Fields& list, Choice& coarse) {
  list.option("coarse", coarse, "pool over larger cells; auto tries that on photographs");
}

}  // namespace detail

struct Fast {
  static constexpr std::string_view name = "fast";
  static constexpr std::string_view summary =
      "gradient directions and an RBF kernel, for shapes more than textures";

  Index size = 32;
  Index landmarks = 2048;
  Flip flip = Flip::no;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    detail::list_landmarks_option(list, landmarks);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const detail::Survey survey{name, data, size, context};
    return survey.assemble({.landmarks = landmarks, .gamma = 2, .hardest = 0.1, .flip = survey.flips(flip)});
  }
};

struct Auto {
  static constexpr std::string_view name = "auto";
  static constexpr std::string_view summary =
      "the default: fast, joined by two stages of k-means filters; kernel-elm for a table";

  Index size = 32;
  Index landmarks = 0;
  Index filters = 0;
  Flip flip = Flip::by_trial;
  Choice coarse = Choice::by_trial;
  Choice shifts = Choice::by_trial;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    list.option("landmarks", landmarks, {0, 1e6},
                "most landmarks, and so features; 0 takes all of up to 8192 rows, or else 4096");
    detail::list_filters_option(list, filters);
    detail::list_coarse_option(list, coarse);
    list.option("shifts", shifts, "train on shifted copies too; auto tries that on photographs");
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    if (data.shape().rank() == 1) return KernelElm{.landmarks = landmarks}.assemble(data, context);
    const detail::Survey survey{name, data, size, context};
    const Index usual = survey.has_colour() ? 48 : 32;
    const Index width = filters > 0 ? filters : usual;
    KernelNetwork network{.filters = width,
                          .deep_filters = (survey.has_colour() ? 5 : 3) * width,
                          .learned_components = (survey.has_colour() ? 10 : 8) * width,
                          .hardest = 0.15,
                          .flip = survey.flips(flip)};
    network.is_coarse = survey.pools_coarsely(coarse, network.flip);
    const Augment augment = survey.shifts(shifts, network);
    // With every row a landmark there is no Gram matrix to form, so twice as many cost no more.
    const Index affordable = data.size() * (1 + augment.copies) <= 8192 ? 8192 : 4096;
    network.landmarks = landmarks > 0 ? landmarks : affordable;
    return survey.assemble(network, augment);
  }
};

struct Best {
  static constexpr std::string_view name = "best";
  static constexpr std::string_view summary = "a wider auto, trained on warped copies too";

  Index size = 32;
  Index landmarks = 12288;
  Index filters = 0;
  Flip flip = Flip::by_trial;
  Index rows = 120'000;
  Choice coarse = Choice::by_trial;

  void fields(Fields& list) {
    detail::list_common_options(list, size, flip);
    detail::list_landmarks_option(list, landmarks);
    detail::list_filters_option(list, filters);
    list.option("rows", rows, {1, 1e9}, "most images and warped copies together");
    detail::list_coarse_option(list, coarse);
  }

  Layer assemble(const Dataset& data, const Context& context) const {
    const detail::Survey survey{name, data, size, context};
    const Index usual = survey.has_colour() ? 128 : 64;
    const Index width = filters > 0 ? filters : usual;
    KernelNetwork network{.edge_components = 256,
                          .filters = width,
                          .deep_filters = 6 * width,
                          .learned_components = 16 * width,
                          .landmarks = landmarks,
                          .hardest = 0.1,
                          .flip = survey.flips(flip)};
    network.is_coarse = survey.pools_coarsely(coarse, network.flip);
    const Index copies = std::min<Index>(rows / data.size() - 1, 15);
    if (copies < 1) return survey.assemble(network);
    const std::array warps{Augment{.copies = copies, .shift = 1}, Augment{.copies = copies, .shift = 2.5},
                           Augment{.copies = copies, .shift = 1, .rotation = 10, .stretch = 0.1, .elastic = 0.7}};
    return survey.assemble(network, survey.best_of(warps, network.flip));
  }
};

extern template Assembler assembler_of(const Fast&);
extern template Assembler assembler_of(const Auto&);
extern template Assembler assembler_of(const Best&);

}  // namespace celm
