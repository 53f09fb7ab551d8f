#pragma once

#include "apiserver/endpoint.h"
#include "base/runtime.h"

namespace scrim::apiserver {

/// Translates one kind between a version that is shown and the one that is stored. Objects may be
/// of any shape, and the View sets their apiVersion.
class Converter : Pinned {
 public:
  virtual ~Converter() = default;

  virtual const kube::Resource& shown() const = 0;
  virtual const kube::Resource& stored() const = 0;

  /// The shown version's schema, and its printer columns.
  virtual Json Schema() const = 0;
  virtual Json Columns() const = 0;

  virtual Json Show(Json stored) const = 0;

  /// What the shown version cannot say comes from `old`, which is null for a new object.
  virtual Json Store(Json shown, const Json& old) const = 0;

  virtual std::string StoredLabelKey(const std::string& shown) const = 0;
};

/// Storage that holds nothing itself, and shows another resource through a Converter.
class View final : public kube::Api {
 public:
  /// The arguments outlive it.
  View(Runtime& runtime, kube::Api& api, const Converter& converter)
      : runtime_(runtime), api_(api), converter_(converter) {}

  Endpoint endpoint();

  Handle Send(kube::Request request, ReplyCallback done) override;
  Handle Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) override;

 private:
  Handle Update(kube::Request request, ReplyCallback done);
  kube::Reply ShowReply(kube::Reply reply) const;
  std::optional<kube::Status> Convert(kube::Selectors& selectors) const;

  Runtime& runtime_;
  kube::Api& api_;
  const Converter& converter_;
};

/// Whole objects, with their apiVersion and kind.
Json ShowObject(const Converter& converter, Json stored);
Json StoreObject(const Converter& converter, Json shown, const Json& old);

}  // namespace scrim::apiserver
