#include "scenarios/local/fenced_api.h"

#include "kube/meta.h"

namespace scrim::scenarios {

using kube::Verb;

void FencedApi::Narrow(kube::Selectors& selectors) const {
  selectors.labels += fmt::format("{}{}={}", selectors.labels.empty() ? "" : ",", kRunLabel, run_);
}

void FencedApi::Label(kube::Request& request, const Json& live) const {
  Json& body = request.body;
  const auto label = [this](Json& object) {
    if (!At(object, {"metadata"}).is_object()) return;
    Json& labels = object["metadata"]["labels"];
    if (labels.is_object() || labels.is_null()) labels[kRunLabel] = run_;
  };
  if (request.verb == Verb::kDelete) {
    if (At(body, {"preconditions", "uid"}).is_null())
      body["preconditions"]["uid"] = kube::UidOf(live);
    return;
  }
  // A patch that drops all labels drops them one by one instead, and so spares ours.
  if (request.verb == Verb::kMergePatch && At(body, {"metadata"}).contains("labels") &&
      body["metadata"]["labels"].is_null()) {
    for (const auto& [name, value] : kube::LabelsOf(live))
      body["metadata"]["labels"][name] = nullptr;
  }
  label(body);  // This leaves a JSON patch alone, which has read the labels if it sets them.
  if (request.resource.group == "apps" && At(body, {"spec", "template"}).is_object())
    label(body["spec"]["template"]);
}

Handle FencedApi::Send(kube::Request request, ReplyCallback done) {
  if (request.verb == Verb::kList) Narrow(request.selectors);
  if (!kube::IsWrite(request.verb)) return api_.Send(std::move(request), std::move(done));
  if (request.verb == Verb::kCreate && request.subresource.empty()) {
    written_[request.resource.Name()] = request.resource;
    Label(request, Json());
    auto callback = std::make_shared<ReplyCallback>(std::move(done));
    const std::uint64_t id = next_creation_++;
    creations_[id] = api_.Send(std::move(request),
                               [this, id, weak = std::weak_ptr(callback)](kube::Reply reply) {
                                 creations_.erase(id);
                                 if (const auto waiting = weak.lock()) (*waiting)(std::move(reply));
                               });
    return Handle(std::move(callback));
  }
  auto pending = std::make_shared<Handle>();
  const kube::Request look{.resource = request.resource, .key = request.key};
  *pending = api_.Send(look, [this, slot = pending.get(), request = std::move(request),
                              done = std::move(done)](const kube::Reply& live) mutable {
    if (!live) return done(live);
    if (StringAt(*live, {"metadata", "labels", kRunLabel}) != run_) {
      return done(tl::unexpected(kube::Status{
          403, "Forbidden",
          fmt::format("{} {} was not made by this run, and --cluster changes nothing else",
                      request.resource.kind, request.key.ToString())}));
    }
    Label(request, *live);
    *slot = api_.Send(std::move(request), std::move(done));
  });
  return Handle(std::move(pending));
}

Handle FencedApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  Narrow(request.selectors);
  return api_.Watch(std::move(request), std::move(callbacks));
}

}  // namespace scrim::scenarios
