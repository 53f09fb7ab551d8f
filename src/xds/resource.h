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

/// Listed in the order in which a client must receive new resources.
enum class ResourceType { kClusters, kEndpoints, kListeners, kRoutes };

inline constexpr std::array kResourceTypes{ResourceType::kClusters, ResourceType::kEndpoints,
                                           ResourceType::kListeners, ResourceType::kRoutes};

/// `clusters`, `endpoints`, `listeners` or `routes`.
const std::string& NameOf(ResourceType type);
const std::string& UrlOf(ResourceType type);
std::optional<ResourceType> TypeWithUrl(std::string_view url);

/// Whether a client may ask for all of the type. These are also the types of which a
/// state-of-the-world response lists everything, so that leaving one out deletes it.
constexpr bool HasWildcard(ResourceType type) {
  return type == ResourceType::kClusters || type == ResourceType::kListeners;
}

/// One `T` for each ResourceType.
template <typename T>
class PerType {
 public:
  T& operator[](ResourceType type) { return values_[static_cast<std::size_t>(type)]; }
  const T& operator[](ResourceType type) const { return values_[static_cast<std::size_t>(type)]; }

 private:
  std::array<T, kResourceTypes.size()> values_{};
};

struct ResourceId {
  ResourceType type = ResourceType::kClusters;
  std::string name;

  auto operator<=>(const ResourceId&) const = default;
};

/// A resource is encoded once and shared by all streams.
struct EncodedResource {
  ResourceId id;
  std::string bytes;

  /// Sorted names: the assignment of a cluster, or the clusters of a route table or listener.
  Strings dependencies;

  /// Left out of wildcard subscriptions, because only gRPC's clients can use it.
  bool only_by_name = false;

  /// The version. MakeVersioned sets it.
  std::uint64_t hash = 0;
};

using ResourcePtr = std::shared_ptr<const EncodedResource>;

/// Versions a resource by its bytes. An assignment passes the hash of its cluster as `salt`: a
/// changed cluster waits for a fresh assignment, and a delta client that reconnects in between gets
/// one only if the version differs.
ResourcePtr MakeVersioned(EncodedResource resource, std::uint64_t salt = 0);

/// Deterministic: equal messages give equal bytes, which matters because Envoy compares the bytes.
std::string Encode(const google::protobuf::MessageLite& message);
void Pack(const google::protobuf::MessageLite& message, google::protobuf::Any& any);

}  // namespace scrim::xds
