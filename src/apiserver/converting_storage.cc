#include "apiserver/converting_storage.h"

#include "kube/selector.h"

namespace scrim::apiserver {
namespace {

Json WithTypeMeta(const kube::Resource& resource, Json object) {
  object["apiVersion"] = resource.ApiVersion();
  object["kind"] = resource.kind;
  return object;
}

}  // namespace

Json ToServedObject(const VersionConverter& converter, Json stored) {
  return WithTypeMeta(converter.served(), converter.ToServed(std::move(stored)));
}

Json ToStoredObject(const VersionConverter& converter, Json served, const Json& old) {
  return WithTypeMeta(converter.stored(), converter.ToStored(std::move(served), old));
}

// The served version has no short names, since they would collide with the stored version's.
ServedResource ConvertingStorage::served_resource() {
  return {.resource = converter_.served(),
          .verbs = {"create", "delete", "get", "list", "patch", "update", "watch"},
          .schema = converter_.Schema(),
          .columns = converter_.Columns(),
          .storage = this};
}

Handle ConvertingStorage::Send(kube::Request request, ReplyCallback done) {
  const auto convert = [this,
                        writes = kube::IsWrite(request.verb)](kube::Reply reply) -> kube::Reply {
    // The write may have been committed, and a 503 would make the client send it again.
    if (writes && kube::Failed(reply, kube::Status::kNoReply))
      return tl::unexpected(kube::Status{504, "Timeout", reply.error().message});
    return ToServedReply(std::move(reply));
  };
  return SendAsStored(std::move(request))
      .Then<kube::Reply>(convert)
      .Await(runtime_, std::move(done));
}

Future<kube::Reply> ConvertingStorage::SendAsStored(kube::Request request) {
  if (const std::optional<kube::Status> error = ConvertSelectors(request.selectors))
    return tl::unexpected(*error);
  request.resource = converter_.stored();
  if (request.verb == kube::Verb::kCreate)
    request.body = ToStoredObject(converter_, std::move(request.body), Json());
  if (request.verb != kube::Verb::kUpdate) return kube::Call(api_, std::move(request));
  // The client's resourceVersion stays in the object, so a change that it has not seen is a
  // conflict.
  return kube::Call(api_, {.resource = request.resource, .key = request.key})
      .Then<kube::Reply>([this, request](const kube::Reply& old) mutable -> Future<kube::Reply> {
        if (!old) return old;
        request.body = ToStoredObject(converter_, std::move(request.body), *old);
        return kube::Call(api_, std::move(request));
      });
}

kube::Reply ConvertingStorage::ToServedReply(kube::Reply reply) const {
  // Scrim lacks credentials or a permission, not the caller, so the reply is 500.
  if (kube::Failed(reply, 401) || (!reply && reply.error().IsAuthorizationFailure()))
    return tl::unexpected(kube::Status{500, "InternalError", reply.error().message});
  if (!reply || StringAt(*reply, {"kind"}) == "Status") return reply;
  if (!reply->contains("items")) return ToServedObject(converter_, std::move(*reply));
  for (Json& item : (*reply)["items"].mutable_elements())
    item = ToServedObject(converter_, std::move(item));
  reply->Merge({{"apiVersion", converter_.served().ApiVersion()},
                {"kind", converter_.served().kind + "List"}});
  return reply;
}

Handle ConvertingStorage::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  if (const std::optional<kube::Status> error = ConvertSelectors(request.selectors))
    return runtime_.After(0s, [error, end = std::move(callbacks.on_end)] { end(error); });
  request.resource = converter_.stored();
  callbacks.on_event = [this, next = std::move(callbacks.on_event)](const kube::WatchEvent& event) {
    next({event.type, ToServedObject(converter_, event.object)});
  };
  return api_.Watch(std::move(request), std::move(callbacks));
}

std::optional<kube::Status> ConvertingStorage::ConvertSelectors(kube::Selectors& selectors) const {
  Result<kube::Selector> selector = kube::Selector::Parse(selectors.labels);
  if (!selector)
    return kube::Status{kube::Status::kBadRequest, "BadRequest", selector.error().message};
  for (kube::Selector::Requirement& requirement : selector->requirements)
    requirement.key = converter_.StoredLabelKey(requirement.key);
  selectors.labels = selector->ToString();
  return std::nullopt;
}

}  // namespace scrim::apiserver
