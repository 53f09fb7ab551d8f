#pragma once

#include "apiserver/served_resource.h"
#include "base/runtime.h"

namespace scrim::apiserver {

/// Converts one kind between a served version and the stored version. Objects may have any shape,
/// and the caller sets their apiVersion.
class VersionConverter : NonCopyable {
 public:
  virtual ~VersionConverter() = default;

  virtual const kube::Resource& served() const = 0;
  virtual const kube::Resource& stored() const = 0;

  /// The served version's schema, and its printer columns.
  virtual Json Schema() const = 0;
  virtual Json Columns() const = 0;

  virtual Json ToServed(Json stored) const = 0;

  /// Fields that the served version lacks come from `old`, which is null for a new object.
  virtual Json ToStored(Json served, const Json& old) const = 0;

  virtual std::string StoredLabelKey(const std::string& served) const = 0;
};

/// Storage that holds nothing itself, and serves another resource through a VersionConverter.
class ConvertingStorage final : public kube::Api {
 public:
  /// The arguments outlive it.
  ConvertingStorage(Runtime& runtime, kube::Api& api, const VersionConverter& converter)
      : runtime_(runtime), api_(api), converter_(converter) {}

  ServedResource served_resource();

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Future<kube::Reply> SendAsStored(kube::Request request);
  kube::Reply ToServedReply(kube::Reply reply) const;
  std::optional<kube::Status> ConvertSelectors(kube::Selectors& selectors) const;

  Runtime& runtime_;
  kube::Api& api_;
  const VersionConverter& converter_;
};

/// These also set the object's apiVersion and kind.
Json ToServedObject(const VersionConverter& converter, Json stored);
Json ToStoredObject(const VersionConverter& converter, Json served, const Json& old);

}  // namespace scrim::apiserver
