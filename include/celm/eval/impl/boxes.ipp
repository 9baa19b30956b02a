#include <celm/eval/boxes.hpp>

namespace celm {

std::vector<Object> suppress_overlaps(std::vector<Object> objects, double most) {
  std::ranges::stable_sort(objects, std::greater{}, &Object::probability);
  std::vector<Object> kept;
  for (const Object& object : objects) {
    if (std::ranges::none_of(kept, [&](const Object& other) { return overlap(object.box, other.box) > most; }))
      kept.push_back(object);
  }
  return kept;
}

void Detections::add(std::vector<Object> found, const std::vector<Object>& truth, double least) {
  for (const Object& object : truth) ++classes_[object.label].objects;
  std::ranges::stable_sort(found, std::greater{}, &Object::probability);
  std::vector<bool> is_taken(truth.size());
  for (const Object& object : found) {
    const auto shared = [&](const Object& other) {
      return other.label == object.label ? overlap(object.box, other.box) : -1;
    };
    const auto best = std::ranges::max_element(truth, {}, shared);
    const bool is_right = best != truth.end() && shared(*best) >= least && !is_taken[best - truth.begin()];
    if (is_right) is_taken[best - truth.begin()] = true;
    classes_[object.label].guesses.emplace_back(object.probability, is_right);
  }
}

double Detections::average_precision(Index label) const {
  const auto found = classes_.find(label);
  if (found == classes_.end() || found->second.objects == 0) return 0;
  auto guesses = found->second.guesses;
  std::ranges::stable_sort(guesses, std::greater{}, &Guess::first);
  Index right = std::ranges::count(guesses, true, &Guess::second);
  double best = 0;
  double total = 0;
  for (Index count = std::ssize(guesses); count > 0; --count) {
    if (!guesses[count - 1].second) continue;
    best = std::max(best, static_cast<double>(right--) / static_cast<double>(count));
    total += best;
  }
  return total / static_cast<double>(found->second.objects);
}

double Detections::mean_average_precision() const {
  double total = 0;
  double count = 0;
  for (const auto& [label, tally] : classes_) {
    total += average_precision(label);
    count += tally.objects > 0 ? 1 : 0;
  }
  return total / std::max(count, 1.0);
}

}  // namespace celm
