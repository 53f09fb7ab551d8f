#include "scenarios/local/run_scoped_api.h"

#include "kube/meta.h"

namespace scrim::scenarios {

using kube::Verb;

void RunScopedApi::AddRunSelector(kube::Selectors& selectors) const {
  selectors.labels +=
      fmt::format("{}{}={}", selectors.labels.empty() ? "" : ",", kRunLabel, run_id_);
}

void RunScopedApi::AddRunLabel(kube::Request& request, const Json& live) const {
  Json& body = request.body;
  const auto label = [this](Json& object) {
    if (!At(object, {"metadata"}).is_object()) return;
    Json& labels = object["metadata"]["labels"];
    if (labels.is_object() || labels.is_null()) labels[kRunLabel] = run_id_;
  };
  if (request.verb == Verb::kDelete) {
    if (At(body, {"preconditions", "uid"}).is_null())
      body["preconditions"]["uid"] = kube::UidOf(live);
    return;
  }
  // A patch that removes all labels is rewritten to remove them one by one, to keep the run's.
  if ((request.verb == Verb::kMergePatch || request.verb == Verb::kStrategicPatch) &&
      At(body, {"metadata"}).contains("labels") && body["metadata"]["labels"].is_null()) {
    for (const auto& [name, value] : kube::LabelsOf(live))
      body["metadata"]["labels"][name] = nullptr;
  }
  label(body);  // A JSON patch is unchanged: one that sets the labels has read them first.
  if ((request.resource.group == "apps" || request.resource.Is(kube::kJobs)) &&
      At(body, {"spec", "template"}).is_object()) {
    Json& pod = body["spec"]["template"];
    if (!pod.contains("metadata")) pod["metadata"] = Json::object();  // A Job's needs none.
    label(pod);
  }
}

Handle RunScopedApi::Send(kube::Request request, ReplyCallback done) {
  if (request.verb == Verb::kList) AddRunSelector(request.selectors);
  if (!kube::IsWrite(request.verb)) return api_.Send(std::move(request), std::move(done));
  if (request.verb == Verb::kCreate && request.subresource.empty()) {
    created_resources_[request.resource.Name()] = request.resource;
    AddRunLabel(request, Json());
    auto callback = std::make_shared<ReplyCallback>(std::move(done));
    const std::uint64_t id = next_create_id_++;
    pending_creates_[id] = api_.Send(std::move(request),
                                     [this, id, weak = std::weak_ptr(callback)](kube::Reply reply) {
                                       pending_creates_.erase(id);
                                       if (const auto waiting = weak.lock())
                                         (*waiting)(std::move(reply));
                                     });
    return Handle(std::move(callback));
  }
  const auto write_if_ours = [this,
                              request](const kube::Reply& live) mutable -> Future<kube::Reply> {
    if (!live) return live;
    if (StringAt(*live, {"metadata", "labels", kRunLabel}) != run_id_) {
      return tl::unexpected(kube::Status{
          403, "Forbidden",
          fmt::format("{} {} was not made by this run, and --cluster changes nothing else",
                      request.resource.kind, request.key.ToString())});
    }
    AddRunLabel(request, *live);
    return kube::Call(api_, std::move(request));
  };
  return kube::Call(api_, {.resource = request.resource, .key = request.key})
      .Then<kube::Reply>(write_if_ours)
      .Await(runtime_, std::move(done));
}

Handle RunScopedApi::Watch(kube::WatchRequest request, kube::WatchCallbacks callbacks) {
  AddRunSelector(request.selectors);
  return api_.Watch(std::move(request), std::move(callbacks));
}

}  // namespace scrim::scenarios
