#include "apiserver/view.h"

#include "kube/selector.h"

namespace scrim::apiserver {
namespace {

Json As(const kube::Resource& resource, Json object) {
  object["apiVersion"] = resource.ApiVersion();
  object["kind"] = resource.kind;
  return object;
}

}  // namespace

Json ShowObject(const Converter& converter, Json stored) {
  return As(converter.shown(), converter.Show(std::move(stored)));
}

Json StoreObject(const Converter& converter, Json shown, const Json& old) {
  return As(converter.stored(), converter.Store(std::move(shown), old));
}

// It has no short names, which would compete with the stored kind's.
Endpoint View::endpoint() {
  return {.resource = converter_.shown(),
          .verbs = {"create", "delete", "get", "list", "patch", "update", "watch"},
          .schema = converter_.Schema(),
          .columns = converter_.Columns(),
          .storage = this};
}

Handle View::Send(kube::Request request, ReplyCallback done) {
  if (const std::optional<kube::Status> refusal = Convert(request.selectors))
    return runtime_.After(0s,
                          [refusal, done = std::move(done)] { done(tl::unexpected(*refusal)); });
  request.resource = converter_.stored();
  const ReplyCallback show = [this, writes = kube::IsWrite(request.verb),
                              done = std::move(done)](kube::Reply reply) {
    // It may have been committed, and a 503 would have the client send it again.
    if (writes && kube::Failed(reply, kube::Status::kNoReply))
      return done(tl::unexpected(kube::Status{504, "Timeout", reply.error().message}));
    done(ShowReply(std::move(reply)));
  };
  if (request.verb == kube::Verb::kUpdate) return Update(std::move(request), show);
  if (request.verb == kube::Verb::kCreate)
    request.body = StoreObject(converter_, std::move(request.body), Json());
  return api_.Send(std::move(request), show);
}

// The client's resourceVersion stays in the object, so what it has not seen is a conflict.
Handle View::Update(kube::Request request, ReplyCallback done) {
  auto pending = std::make_shared<Handle>();
  const kube::Request read{.resource = request.resource, .key = request.key};
  *pending = api_.Send(read, [this, slot = pending.get(), request = std::move(request),
                              done = std::move(done)](const kube::Reply& old) mutable {
    if (!old) return done(old);
    request.body = StoreObject(converter_, std::move(request.body), *old);
    *slot = api_.Send(std::move(request), std::move(done));
  });
  return Handle(std::move(pending));
}

kube::Reply View::ShowReply(kube::Reply reply) const {
  // It is Scrim that lacks credentials or a right here, and not the caller.
  if (kube::Failed(reply, 401) || (!reply && reply.error().LacksRight()))
    return tl::unexpected(kube::Status{500, "InternalError", reply.error().message});
  if (!reply || StringAt(*reply, {"kind"}) == "Status") return reply;
  if (!reply->contains("items")) return ShowObject(converter_, std::move(*reply));
  for (Json& item : (*reply)["items"]) item = ShowObject(converter_, std::move(item));
  reply->update({{"apiVersion", converter_.shown().ApiVersion()},
                 {"kind", converter_.shown().kind + "List"}});
  return reply;
}

Handle View::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  if (const std::optional<kube::Status> refusal = Convert(request.selectors))
    return runtime_.After(0s, [refusal, end = std::move(callbacks.on_end)] { end(refusal); });
  request.resource = converter_.stored();
  callbacks.on_event = [this, next = std::move(callbacks.on_event)](const kube::WatchEvent& event) {
    next({event.type, std::make_shared<const Json>(ShowObject(converter_, *event.object))});
  };
  return api_.Watch(std::move(request), std::move(callbacks));
}

std::optional<kube::Status> View::Convert(kube::Selectors& selectors) const {
  Result<kube::Selector> selector = kube::Selector::Parse(selectors.labels);
  if (!selector)
    return kube::Status{kube::Status::kBadRequest, "BadRequest", selector.error().message};
  for (kube::Selector::Requirement& requirement : selector->requirements)
    requirement.key = converter_.StoredLabelKey(requirement.key);
  selectors.labels = selector->ToString();
  return std::nullopt;
}

}  // namespace scrim::apiserver
