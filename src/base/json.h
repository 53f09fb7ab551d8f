#pragma once

#include <atomic>
#include <compare>
#include <concepts>
#include <cstdint>
#include <memory>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace scrim::inline base {

/// A JSON value. A copy shares the tree with its source and costs a reference count. What is shared
/// never changes: a non-const accessor first copies the one list or map that it opens, so an edit
/// copies only the path to it. Any thread may read or copy a shared value.
///
/// A reference from a non-const accessor is good until its list or map gains or loses an entry, or
/// until the value that holds it is copied or decoded.
///
/// Initialize with `=` or parentheses: braces around a single value make a list of it.
class Json {
 public:
  /// In the order in which values of different types compare.
  enum class Type : std::uint8_t { kNull, kBool, kInt, kLargeInt, kFloat, kMap, kList, kString };
  using Elements = std::vector<Json>;
  using Members = std::vector<std::pair<std::string, Json>>;  // Sorted by key.
  class Literal;

  /// Thrown where a value is read or edited as a type that it does not have.
  struct TypeError : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  // NOLINTBEGIN(google-explicit-constructor): these spell values.
  Json() = default;
  Json(std::nullptr_t) {}
  Json(std::same_as<bool> auto value) : type_(Type::kBool), payload_{.integer = value} {}
  Json(std::floating_point auto value) : type_(Type::kFloat), payload_{.real = value} {}
  template <std::integral Integer>
    requires(!std::same_as<Integer, bool>)
  Json(Integer value)
      : type_(std::in_range<std::int64_t>(value) ? Type::kInt : Type::kLargeInt),
        payload_{.integer = static_cast<std::int64_t>(value)} {}
  Json(std::string text);
  Json(std::string_view text) : Json(std::string(text)) {}
  Json(const char* text) : Json(std::string(text)) {}
  Json(Elements elements);
  /// Sorts them. Of a repeated key the last counts.
  Json(Members members);
  /// A map if each item is `{"key", value}`, else a list.
  Json(std::initializer_list<Literal> items);

  /// A map from a std::map, and a list from any other container.
  template <typename Container>
    requires(std::ranges::range<Container> && !std::convertible_to<Container, std::string_view>)
  Json(const Container& container) {
    if constexpr (requires { typename Container::mapped_type; }) {
      *this = Members(container.begin(), container.end());
    } else {
      *this = Elements(container.begin(), container.end());
    }
  }
  // NOLINTEND(google-explicit-constructor)

  static Json object() { return Members(); }
  static Json array(std::initializer_list<Literal> items = {});

  Json(const Json& other) noexcept : type_(other.type_), payload_(other.payload_) {
    if (has_node()) payload_.node->references.fetch_add(1, std::memory_order_relaxed);
  }
  Json(Json&& other) noexcept
      : type_(std::exchange(other.type_, Type::kNull)), payload_(other.payload_) {}
  Json& operator=(Json other) noexcept {
    std::swap(type_, other.type_);
    std::swap(payload_, other.payload_);
    return *this;
  }
  ~Json() {
    if (has_node()) Release();
  }

  Type type() const { return type_; }
  /// As JSON Schema spells it, with `number` for every number.
  const char* type_name() const;
  bool is_null() const { return type_ == Type::kNull; }
  bool is_boolean() const { return type_ == Type::kBool; }
  bool is_integer() const { return type_ == Type::kInt || type_ == Type::kLargeInt; }
  bool is_number() const { return is_integer() || type_ == Type::kFloat; }
  bool is_string() const { return type_ == Type::kString; }
  bool is_empty_string() const { return is_string() && text().empty(); }
  bool is_array() const { return type_ == Type::kList; }
  bool is_object() const { return type_ == Type::kMap; }
  bool is_structured() const { return is_array() || is_object(); }

  /// Of a list or map. Null has none, and any other value one.
  std::size_t size() const;
  bool empty() const { return size() == 0; }

  /// A number, converted as by a cast.
  template <typename Number>
  Number number() const {
    Require(is_number(), "a number");
    if (type_ == Type::kFloat) return static_cast<Number>(payload_.real);
    if (type_ == Type::kInt) return static_cast<Number>(payload_.integer);
    return static_cast<Number>(static_cast<std::uint64_t>(payload_.integer));
  }

  /// The same, or `fallback` if this is no number.
  template <typename Number>
  Number number_or(Number fallback) const {
    return is_number() ? number<Number>() : fallback;
  }

  // Each of these is empty, or null, where the value has another type or lacks the entry.
  const std::string& text() const;
  const Elements& elements() const;
  const Members& members() const;
  const Json* find(std::string_view key) const;
  bool contains(std::string_view key) const { return find(key) != nullptr; }
  const Json& operator[](std::string_view key) const;
  const Json& operator[](std::size_t index) const;

  // These edit. Null becomes a map or list, and a missing entry is added as null.
  Json& operator[](std::string_view key);
  Json& operator[](std::size_t index);
  void push_back(Json element) { mutable_list().push_back(std::move(element)); }
  Elements& mutable_list();
  /// The keys must stay sorted and distinct.
  Members& mutable_map();
  /// Empty, and no edit, unless this is a list.
  std::span<Json> mutable_elements() { return is_array() ? mutable_list() : std::span<Json>(); }
  /// Applies a merge patch, as in RFC 7386.
  void Merge(const Json& patch);
  /// Does nothing if the map has that key.
  void SetIfMissing(std::string_view key, Json value) {
    if (!contains(key)) (*this)[key] = std::move(value);
  }
  /// Leaves the map shared if it already has an equal value there.
  void Set(std::string_view key, Json value);
  /// Does nothing unless this is a map with that key.
  void erase(std::string_view key);

  /// Whether both are one list, map or string in memory, which shows at once that they are equal.
  bool Shares(const Json& other) const {
    return has_node() && type_ == other.type_ && payload_.node == other.payload_.node;
  }

  /// What was attached to this list or map under `tag`, or null. Field::Shared keeps decodings
  /// here. Copies see an attachment, and an edit drops it.
  const std::shared_ptr<const void>* FindAttachment(const void* tag) const;
  /// Does nothing to a value that is neither. The attachment must not hold a copy of this value.
  void Attach(const void* tag, std::shared_ptr<const void> attachment) const;

  friend bool operator==(const Json& a, const Json& b) { return a.Shares(b) || a.Equals(b); }
  // A plain std::nullptr_t parameter would also take the literal 0.
  friend bool operator==(const Json& json, std::same_as<std::nullptr_t> auto) {
    return json.is_null();
  }
  template <std::convertible_to<std::string_view> Text>
    requires(!std::is_null_pointer_v<Text>)
  friend bool operator==(const Json& json, const Text& text) {
    return json.is_string() && json.text() == text;
  }
  friend std::partial_ordering operator<=>(const Json& a, const Json& b) { return a.Compare(b); }

 private:
  struct Attachment;
  struct Node {
    std::atomic<std::uint32_t> references = 1;
    std::atomic<Attachment*> attachments = nullptr;
  };
  template <typename Content>
  struct NodeOf : Node {
    explicit NodeOf(Content content) : content(std::move(content)) {}
    Content content;
  };
  union Payload {
    std::int64_t integer;
    double real;
    Node* node;
  };

  bool has_node() const { return type_ >= Type::kMap; }
  template <typename Content>
  Content& content() const {
    return static_cast<NodeOf<Content>*>(payload_.node)->content;
  }
  template <typename Content>
  Content& Unshare();
  void DropAttachments();
  void Release() noexcept;
  void Require(bool fits, const char* wanted) const;
  bool Equals(const Json& other) const;
  std::partial_ordering Compare(const Json& other) const;

  Type type_ = Type::kNull;
  Payload payload_{};
};

/// One item between the braces that spell a Json.
class Json::Literal {
 public:
  // NOLINTBEGIN(google-explicit-constructor, bugprone-forwarding-reference-overload)
  Literal() = default;
  Literal(const char* text) : text_(text) {}
  Literal(std::initializer_list<Literal> items) : items_(items) {}
  template <typename Value>
    requires(!std::same_as<std::remove_cvref_t<Value>, Literal> &&
             !std::convertible_to<Value, const char*> && std::convertible_to<Value, Json>)
  Literal(Value&& value) : value_(Json(std::forward<Value>(value))) {}
  Literal(std::nullptr_t) {}
  // NOLINTEND(google-explicit-constructor, bugprone-forwarding-reference-overload)

 private:
  friend class Json;
  bool IsMember() const;
  Json Take() const;

  mutable Json value_;
  const char* text_ = nullptr;
  std::initializer_list<Literal> items_;
};

inline const Json kNullJson;

inline const std::string& Json::text() const {
  if (is_string()) return content<std::string>();
  static const std::string kNone;
  return kNone;
}

inline const Json::Elements& Json::elements() const {
  static constinit const Elements kNone;
  return is_array() ? content<Elements>() : kNone;
}

inline const Json::Members& Json::members() const {
  static constinit const Members kNone;
  return is_object() ? content<Members>() : kNone;
}

inline const Json& Json::operator[](std::string_view key) const {
  const Json* member = find(key);
  return member != nullptr ? *member : kNullJson;
}

/// Parses a peer's JSON. Files go through ReadDocuments, which knows lines.
Result<Json> ParseJson(std::string_view text);

/// Keys are sorted, so equal values print as equal bytes. Bytes that are not UTF-8 are replaced. A
/// negative `indent` gives one line.
std::string Dump(const Json& json, int indent = -1);

/// The value under a chain of keys, or null. For code that handles objects of any kind; code that
/// knows the kind reads it into a struct with Field.
const Json& At(const Json& json, std::initializer_list<std::string_view> keys);

/// The same for a string; empty where there is none.
inline const std::string& StringAt(const Json& json, std::initializer_list<std::string_view> keys) {
  return At(json, keys).text();
}

}  // namespace scrim::inline base
