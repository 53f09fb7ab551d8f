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
  const Json& json() const;

  Field operator[](std::string_view key) const;

  /// The same, but absence is an error.
  Field Required(std::string_view key) const;

  std::string String(std::string_view fallback = "") const;
  bool Bool(bool fallback = false) const;
  std::int64_t Int64(std::int64_t fallback, std::int64_t least, std::int64_t most) const;
  int Int(int fallback = 0, int least = 0, int most = std::numeric_limits<int>::max()) const;
  Duration Span(Duration fallback = {}) const;
  std::optional<Time> Moment() const;
  Strings StringList() const;
  StringMap Map() const;
  std::vector<Field> Items() const;
  Strings Keys() const;

  /// The enumerator that `names`, which is in the enum's order, spells; the first if absent.
  template <typename Enum>
  Enum Choice(const Strings& names) const {
    return static_cast<Enum>(IndexIn(names));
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
  Field Child(const Json* value) const;
  std::ptrdiff_t IndexIn(const Strings& names) const;
  bool Expect(bool fits, std::string_view wanted) const;

  /// The same without quoting the value. What was meant for text, or for a map or list of texts,
  /// may be a secret.
  bool ExpectUnquoted(bool fits, std::string_view wanted) const;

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

}  // namespace scrim::inline base
