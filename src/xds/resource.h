#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "base/text.h"

namespace google::protobuf {
class Any;
class MessageLite;
}  // namespace google::protobuf

namespace scrim::xds {

/// In the order in which a client must learn of something new.
enum class Type { kClusters, kEndpoints, kListeners, kRoutes };

inline constexpr std::array kTypes{Type::kClusters, Type::kEndpoints, Type::kListeners,
                                   Type::kRoutes};

/// `clusters`, `endpoints`, `listeners` or `routes`.
const std::string& NameOf(Type type);
const std::string& UrlOf(Type type);
std::optional<Type> TypeWithUrl(std::string_view url);

/// Whether a client may ask for all of the type. These are also the types of which a
/// state-of-the-world response lists everything, so that leaving one out deletes it.
constexpr bool HasWildcard(Type type) {
  return type == Type::kClusters || type == Type::kListeners;
}

/// One `T` for each Type.
template <typename T>
class PerType {
 public:
  T& operator[](Type type) { return values_[static_cast<std::size_t>(type)]; }
  const T& operator[](Type type) const { return values_[static_cast<std::size_t>(type)]; }

 private:
  std::array<T, kTypes.size()> values_{};
};

struct Id {
  Type type = Type::kClusters;
  std::string name;

  auto operator<=>(const Id&) const = default;
};

/// A resource is encoded once and shared by all streams.
struct Resource {
  Id id;
  std::string bytes;

  /// Sorted: the assignment of a cluster, or the clusters of a route table or listener.
  Strings needs;

  /// Left out of wildcard subscriptions, because only gRPC's clients can use it.
  bool only_by_name = false;

  /// The version. Seal sets it.
  std::uint64_t hash = 0;
};

using ResourcePtr = std::shared_ptr<const Resource>;

/// Versions a resource by its bytes. An assignment passes the hash of its cluster as `salt`: a
/// changed cluster waits for a fresh assignment, and a delta client that reconnects in between gets
/// one only if the version differs.
ResourcePtr Seal(Resource resource, std::uint64_t salt = 0);

/// Equal messages give equal bytes; Envoy compares those.
std::string Encode(const google::protobuf::MessageLite& message);
void Pack(const google::protobuf::MessageLite& message, google::protobuf::Any& any);

}  // namespace scrim::xds
