#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/duration.h"
#include "base/json.h"
#include "base/text.h"

namespace scrim::inline base {

/// The keys and list indexes that lead to a value.
using JsonPath = Strings;

struct FieldError {
  JsonPath path;
  std::string message;
  /// The two halves of the message, as in `spec.ports[0]` and `must be a map`. The first may be
  /// empty.
  std::string place;
  std::string problem;
};

/// A place in a JSON value that is being read into a struct. A reader takes field after field
/// without checking each: a wrong one yields its fallback, and Decode reports the first of them.
/// Null counts as absent.
class Field {
 public:
  /// `root` and `error` must outlive this Field and all that come from it.
  Field(const Json& root, std::optional<FieldError>& error)
      : root_(&root), error_(&error), nearest_(&root), value_(&root) {}

  bool present() const { return !json().is_null(); }
  const Json& json() const { return value_ != nullptr ? *value_ : kNullJson; }

  Field operator[](std::string_view key) const {
    if (json().is_object()) return Child(value_->find(key));
    if (present()) ReportUnquoted("a map");
    return Child(nullptr);
  }

  /// The same, but absence is an error.
  Field Required(std::string_view key) const;

  std::string String(std::string_view fallback = "") const;
  bool Bool(bool fallback = false) const;
  std::int64_t Int64(std::int64_t fallback, std::int64_t least, std::int64_t most) const;
  int Int(int fallback = 0, int least = 0, int most = std::numeric_limits<int>::max()) const;
  Duration AsDuration(Duration fallback = {}) const;
  std::optional<Time> AsTime() const;
  Strings StringList() const;
  StringMap Map() const;
  std::vector<Field> Items() const;
  Strings Keys() const;

  /// What `read` makes of this value. It is kept with the value, so one version of an object, or a
  /// part that several versions share, is decoded once for all readers. `read` must depend on
  /// nothing else, and its result must not hold this whole value.
  template <typename T>
  std::shared_ptr<const T> Shared(T (*read)(const Field&)) const {
    const auto* tag = reinterpret_cast<const void*>(read);
    if (const auto* kept = json().FindAttachment(tag))
      return std::static_pointer_cast<const T>(*kept);
    auto value = std::make_shared<const T>(read(*this));
    if (!error_->has_value()) json().Attach(tag, value);
    return value;
  }

  /// The enumerator that `names`, which is in the enum's order, spells; the first if absent.
  template <typename Enum>
  Enum Choice(const Strings& names) const {
    return static_cast<Enum>(IndexIn(names));
  }
  template <typename Enum>
  Enum Choice(std::initializer_list<std::string_view> names) const {
    if (!present()) return Enum();
    const auto* found = std::find(names.begin(), names.end(), json());
    return found != names.end() ? static_cast<Enum>(found - names.begin())
                                : Choice<Enum>(Strings(names.begin(), names.end()));
  }

  /// Makes any other key an error. `noun` is what the message calls a key.
  void AllowOnly(const Strings& keys, std::string_view noun = "key") const;

  /// Reports `<path>: <problem>`.
  void Invalid(std::string_view problem) const;

  /// Reports a message that needs no path before it.
  void Refuse(std::string message) const;

  /// Where it is, or, if it is absent, where the nearest value above it is. Takes a search.
  JsonPath Path() const;

 private:
  Field Child(const Json* value) const {
    Field child = *this;
    child.value_ = value;
    if (value != nullptr) child.nearest_ = value;
    return child;
  }
  std::ptrdiff_t IndexIn(const Strings& names) const;
  /// Returns `fits`. A value that is present and does not fit is reported as not being `wanted`.
  bool Expect(bool fits, std::string_view wanted) const {
    if (!fits && present()) Report(wanted);
    return fits;
  }
  /// The same without quoting the value. What was meant for text, or for a map or list of texts,
  /// may be a secret.
  bool ExpectUnquoted(bool fits, std::string_view wanted) const {
    if (!fits && present()) ReportUnquoted(wanted);
    return fits;
  }
  void Report(std::string_view wanted) const;
  void ReportUnquoted(std::string_view wanted) const;

  const Json* root_;
  std::optional<FieldError>* error_;
  const Json* nearest_;
  const Json* value_;  // Null if the key is not there.
};

/// Runs `read`, a function from Field to a struct, on `json`.
template <typename Read, typename T = std::invoke_result_t<Read, const Field&>>
tl::expected<T, FieldError> Decode(const Json& json, Read&& read) {
  std::optional<FieldError> error;
  if constexpr (std::is_void_v<T>) {
    read(Field(json, error));
    if (!error) return {};
  } else {
    T value = read(Field(json, error));
    if (!error) return value;
  }
  return tl::unexpected(std::move(*error));
}

/// The same through Field::Shared.
template <typename T>
tl::expected<std::shared_ptr<const T>, FieldError> DecodeShared(const Json& json,
                                                                T (*read)(const Field&)) {
  return Decode(json, [read](const Field& field) { return field.Shared(read); });
}

/// The same, but null for a null value and for one that cannot be read.
template <typename T>
std::shared_ptr<const T> TryDecode(const Json& json, T (*read)(const Field&)) {
  return json.is_null() ? nullptr : DecodeShared(json, read).value_or(nullptr);
}

/// The same, but a default `T` in place of null. It is good for as long as `json` is unchanged.
template <typename T>
const T& DecodeOrDefault(const Json& json, T (*read)(const Field&)) {
  static const T kDefault{};
  const T* typed = json.is_structured() ? TryDecode(json, read).get() : nullptr;
  return typed != nullptr ? *typed : kDefault;
}

}  // namespace scrim::inline base
