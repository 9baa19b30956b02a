#pragma once

#include <algorithm>
#include <string_view>

#include <celm/core/error.hpp>
#include <celm/core/spelling.hpp>

namespace celm {

/// An enumeration with a `names_of` overload beside it, which lists a name for each value in order.
template <class E>
concept NamedEnum = std::is_enum_v<E> && requires(E value) { names_of(value); };

template <NamedEnum E>
std::string_view name_of(E value) {
  return names_of(value).at(static_cast<std::size_t>(value));
}

/// The value called `name`. `setting` says, in the error, what was being read.
template <NamedEnum E>
E parse_name(std::string_view name, std::string_view setting) {
  const auto names = names_of(E{});
  const auto found = std::ranges::find(names, name);
  if (found == names.end())
    throw UsageError(setting, " is '", name, "' but must be one of ", join(names), suggestion(name, names));
  return static_cast<E>(found - names.begin());
}

}  // namespace celm
