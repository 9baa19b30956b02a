#include <celm/models/automatic.hpp>
#include <celm/models/survey.hpp>

namespace celm {

Layer Fast::assemble(const Dataset& data, const Context& context) const {
  const detail::Survey survey{name, data, size, context};
  return survey.assemble({.landmarks = landmarks, .gamma = 2, .hardest = 0.1, .flip = survey.flips(flip)});
}

Layer Auto::assemble(const Dataset& data, const Context& context) const {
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

Layer Best::assemble(const Dataset& data, const Context& context) const {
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

}  // namespace celm
