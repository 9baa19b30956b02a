#include <cstring>
#include <map>

#include <nlohmann/json.hpp>

#include <celm/data/picture.hpp>
#include <celm/data/shares.hpp>

namespace celm {
namespace {

template <class T>
std::string to_message(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
std::vector<T> from_message(const std::string& bytes) {
  std::vector<T> values(bytes.size() / sizeof(T));
  bytes.copy(reinterpret_cast<char*>(values.data()), bytes.size());
  return values;
}

/// All of a share but its samples.
std::string description_of(const Dataset& share) {
  share.validate();
  std::vector<std::string> names;
  for (Index i = 0; i < share.size() && share.origin; ++i) names.push_back(share.origin(i));
  const Tensor<double> targets = share.has_targets() ? share.targets.gather<double>() : Tensor<double>{};
  std::string bytes;
  nlohmann::json::to_cbor({{"size", share.size()},
                           {"shape", share.shape().axes()},
                           {"classes", share.classes},
                           {"labels", share.labels.to_vector()},
                           {"weights", share.weights.to_vector()},
                           {"groups", number_alike(share.groups)},
                           {"targets", targets.values()},
                           {"columns", share.columns},
                           {"names", names}},
                          bytes);
  return bytes;
}

/// The shares' descriptions, joined.
struct Shares {
  Dataset all;
  Shape shape;
  std::vector<Index> starts{0};  ///< of each rank's samples, and their end

  explicit Shares(const std::vector<std::string>& descriptions) {
    std::vector<nlohmann::json> parts;
    for (const std::string& bytes : descriptions) {
      nlohmann::json part = nlohmann::json::from_cbor(bytes);
      all.homes.edit().resize(all.homes.size() + part["size"].get<std::size_t>(),
                              static_cast<int>(starts.size() - 1));
      starts.push_back(std::ssize(all.homes));
      if (part["size"] > 0) parts.push_back(std::move(part));
    }
    if (parts.empty()) throw Error("there are no training samples");
    join_kinds(parts);
    join_lists(parts);
  }

 private:
  /// A share of grey pictures may join one in colour.
  void join_kinds(const std::vector<nlohmann::json>& parts) {
    std::vector<std::string> names;
    all.classes = parts.front()["classes"];
    all.columns = parts.front()["columns"];
    shape = Shape{parts.front()["shape"].get<std::vector<Index>>()};
    for (const nlohmann::json& part : parts) {
      const Shape own{part["shape"].get<std::vector<Index>>()};
      const bool is_recoloured = own.rank() == 3 && shape.rank() == 3 && own[0] == shape[0] && own[1] == shape[1] &&
                                 own[2] * shape[2] == 3;
      if (own != shape && !is_recoloured) throw Error("one rank has samples of ", shape, ", and another of ", own);
      if (own.size() > shape.size()) shape = own;
      const bool has_targets = !part["targets"].empty();
      if (has_targets == parts.front()["targets"].empty() || (has_targets && part["classes"] != all.classes) ||
          part["columns"] != all.columns)
        throw Error("the ranks' samples differ in their targets or columns");
      names.insert(names.end(), part["classes"].begin(), part["classes"].end());
    }
    if (std::ranges::any_of(parts, [&](const nlohmann::json& part) { return part["classes"] != all.classes; }))
      all.classes = Dataset::named(Tensor<float>(std::ssize(names), 1), names).classes;
  }

  void join_lists(const std::vector<nlohmann::json>& parts) {
    const auto any_has = [&](const char* list) {
      return std::ranges::any_of(parts, [&](const nlohmann::json& part) { return !part[list].empty(); });
    };
    const auto append = [&](const char* list, auto& values, const auto& make) {
      for (const nlohmann::json& part : any_has(list) ? std::span{parts} : std::span<const nlohmann::json>{}) {
        const Index first = std::ssize(values);
        const nlohmann::json& own = part[list];
        for (Index i = 0, size = part["size"]; i < size; ++i)
          values.push_back(make(part, own.empty() ? nullptr : &own[i], first, i));
      }
    };
    std::map<std::string, Index> places;
    for (const std::string& name : all.classes) places.emplace(name, std::ssize(places));
    using Json = nlohmann::json;
    append("labels", all.labels, [&](const Json& part, const Json* label, Index, Index) {
      return places.at(part["classes"][label->get<Index>()]);
    });
    append("weights", all.weights, [](const Json&, const Json* weight, Index, Index) {
      return weight != nullptr ? weight->get<double>() : 1;
    });
    append("groups", all.groups, [](const Json&, const Json* group, Index first, Index i) {
      return first + (group != nullptr ? group->get<Index>() : i);
    });
    const auto names = std::make_shared<std::vector<std::string>>();
    append("names", *names, [](const Json&, const Json* name, Index first, Index i) {
      return name != nullptr ? name->get<std::string>() : concat("sample ", first + i);
    });
    if (!names->empty()) all.origin = [names](Index i) { return (*names)[i]; };
    if (!any_has("targets")) return;
    Tensor<double> targets(starts.back(), std::ssize(all.classes));
    double* next = targets.data();
    for (const Json& part : parts) next = std::copy(part["targets"].begin(), part["targets"].end(), next);
    all.targets = std::move(targets);
  }
};

Source in_shape(const Source& samples, const Shape& shape) {
  if (samples.size() == 0 || samples.shape() == shape) return samples;
  return samples.transformed(shape, [](auto grey, auto colour) {
    for (std::size_t i = 0; i < colour.values().size(); ++i) colour.data[i] = grey.data[i / 3];
  });
}

/// A request is the indices within the share, and then the size of a value.
std::string answer_from(const Source& own, const std::string& request) {
  const ThreadLimit limit{1};
  std::vector<Index> indices = from_message<Index>(request);
  const bool wants_doubles = indices.back() == sizeof(double);
  indices.pop_back();
  return wants_doubles ? to_message<double>(own.gather<double>(indices).values())
                       : to_message<float>(own.gather<float>(indices).values());
}

/// Asks each rank once for all that is wanted of it.
template <Scalar T>
void read_shares(const Shares& shares, const Source& own, int rank, const Team::Ask& ask, Indices indices,
                 Batch<T> out) {
  std::map<int, std::vector<Index>> places;
  for (Index i = 0; i < out.size; ++i) places[shares.all.homes[indices[i]]].push_back(i);
  for (const auto& [home, rows] : places) {
    std::vector<Index> wanted;
    for (const Index row : rows) wanted.push_back(indices[row] - shares.starts[home]);
    if (home == rank && places.size() == 1) return own.read(wanted, out);
    wanted.push_back(sizeof(T));
    const std::string bytes =
        home == rank ? answer_from(own, to_message<Index>(wanted)) : ask(home, to_message<Index>(wanted));
    for (std::size_t k = 0; k < rows.size(); ++k)
      std::memcpy(out.sample(rows[k]).data(), &bytes[k * out.sample(0).size_bytes()], out.sample(0).size_bytes());
  }
}

}  // namespace

void with_all_shares(const Team& team, const Dataset& share, const std::function<void(const Dataset&)>& work) {
  if (team.size() == 1) return work(share);
  std::optional<Shares> shares;
  team.together([&] { shares.emplace(team.exchange(description_of(share))); });
  const Source own = in_shape(share.samples, shares->shape);
  team.serving([&](const std::string& request) { return answer_from(own, request); },
               [&](const Team::Ask& ask) {
                 Dataset all = shares->all;
                 all.team = team;
                 all.samples = {shares->starts.back(), shares->shape, [&](Indices indices, auto out) {
                                  read_shares(*shares, own, team.rank(), ask, indices, out);
                                }};
                 work(all);
               });
}

}  // namespace celm
