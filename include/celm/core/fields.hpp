#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <celm/core/names.hpp>
#include <celm/core/record.hpp>
#include <celm/core/registry.hpp>

namespace celm {

/// The values that a numeric option may take, both ends included.
struct Range {
  double low;
  double high;
};

/// Walks an object's fields. An object lists each one once, in `void fields(Fields&)`, and validation, help,
/// `--set`, architecture files and model files all follow from that list:
///
///     void fields(Fields& list) { list.option("radius", radius, {0, 512}, "reach of the window"); }
class Fields {
 public:
  /// Copies fields into a record.
  explicit Fields(std::string_view type) : record_{.type = std::string{type}} {}

  /// Sets fields from `source`; those that it lacks keep their values.
  Fields(const Record& source, const Registry& registry)
      : record_{.type = source.type}, source_(&source), registry_(&registry) {}

  template <class Number>
  void option(const std::string& name, Number& value, Range range, std::string_view help) {
    using Stored = std::conditional_t<std::integral<Number>, Index, double>;
    const std::string allowed = concat(static_cast<Stored>(range.low), " to ", static_cast<Stored>(range.high));
    Stored number = value;
    if (const Setting* given = find(name)) number = parse<Stored>(*given);
    if (!(static_cast<double>(number) >= range.low && static_cast<double>(number) <= range.high)) {
      throw UsageError(label(name), " is ", number, " but must be from ", allowed);
    }
    value = static_cast<Number>(number);
    record_.settings.push_back({name, number, allowed, std::string{help}});
  }

  void option(const std::string& name, bool& value, std::string_view help) {
    if (const Setting* given = find(name)) {
      const std::string text = given->text();
      if (text != "true" && text != "false") throw UsageError(label(name), " is '", text, "', not true or false");
      value = text == "true";
    }
    record_.settings.push_back({name, value, "true, false", std::string{help}});
  }

  void option(const std::string& name, std::string& value, std::string_view help) {
    if (const Setting* given = find(name)) value = given->text();
    record_.settings.push_back({name, value, "text", std::string{help}});
  }

  template <NamedEnum E>
  void option(const std::string& name, E& value, std::string_view help) {
    if (const Setting* given = find(name)) value = parse_name<E>(given->text(), label(name));
    record_.settings.push_back({name, std::string{name_of(value)}, join(names_of(value)), std::string{help}});
  }

  /// The path of a file. It is made absolute, so that it holds from any working folder.
  void file(const std::string& name, std::string& path, std::string_view help) {
    option(name, path, help);
    if (path.empty()) return;
    if (registry_ != nullptr && registry_->locate) path = registry_->locate(path);
    record_.settings.back().value = path = std::filesystem::absolute(path);
  }

  /// Fitted values.
  void state(const std::string& name, Weights& weights) {
    if (source_ != nullptr && source_->state.contains(name)) weights = source_->state.at(name);
    if (!weights.empty()) record_.state[name] = weights;
  }

  /// Nested layers or filter banks.
  template <class Part>
  void parts(const std::string& name, std::vector<Part>& parts) {
    auto& records = record_.parts[name];
    if (source_ == nullptr) {
      for (const Part& part : parts) records.push_back(part.record());
    } else if (source_->parts.contains(name)) {
      parts.clear();
      for (const Record& record : source_->parts.at(name)) parts.push_back(registry_->restore<Part>(record));
    }
  }

  /// The fields seen so far. Throws if the source has one that the object did not list.
  Record finish() && {
    if (source_ != nullptr) {
      std::vector<std::string> known;
      for (const Setting& setting : record_.settings) known.push_back(setting.name);
      for (const Setting& given : source_->settings) {
        if (!std::ranges::contains(known, given.name)) reject(given.name, known);
      }
      for (const auto& given : source_->state) {
        if (!record_.state.contains(given.first)) reject(given.first, known);
      }
      for (const auto& given : source_->parts) {
        if (!record_.parts.contains(given.first)) reject(given.first, known);
      }
    }
    return std::move(record_);
  }

 private:
  std::string label(const std::string& name) const { return concat(record_.type, ": ", name); }

  [[noreturn]] void reject(const std::string& name, const std::vector<std::string>& known) const {
    throw UsageError(record_.type, " has no option '", name, "'", suggestion(name, known), "; it has ",
                     known.empty() ? "none" : join(known));
  }

  /// The last setting of that name, so that a later `--set` overrides an earlier one.
  const Setting* find(const std::string& name) const {
    if (source_ == nullptr) return nullptr;
    const auto found =
        std::ranges::find(source_->settings.rbegin(), source_->settings.rend(), name, &Setting::name);
    return found == source_->settings.rend() ? nullptr : &*found;
  }

  template <class Number>
  Number parse(const Setting& given) const {
    if (const auto* exact = std::get_if<Number>(&given.value)) return *exact;
    if (const auto* real = std::get_if<double>(&given.value);
        real != nullptr && std::abs(*real) < 1e15 && *real == std::round(*real)) {
      return static_cast<Number>(*real);
    }
    const std::string text = given.text();
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size()) {
      throw UsageError(label(given.name), " is '", text, "', not a ", std::integral<Number> ? "whole " : "",
                       "number");
    }
    return number;
  }

  Record record_;
  const Record* source_ = nullptr;
  const Registry* registry_ = nullptr;
};

/// A type with a stable `name`, under which its `fields`, if it has any, are saved.
template <class T>
concept Recordable =
    std::convertible_to<decltype(T::name), std::string_view> && std::copyable<T> && std::default_initializable<T>;

namespace detail {

template <Recordable T>
Record walk(T& object, Fields list) {
  if constexpr (requires { object.fields(list); }) object.fields(list);
  return std::move(list).finish();
}

}  // namespace detail

/// The object as plain data. Throws `UsageError` if an option is out of range.
template <Recordable T>
Record to_record(T object) {
  return detail::walk(object, Fields{T::name});
}

/// A default object with the record's fields set.
template <Recordable T>
T from_record(const Record& record, const Registry& registry) {
  T object{};
  detail::walk(object, Fields{record, registry});
  return object;
}

}  // namespace celm
