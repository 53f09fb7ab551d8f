#include "scenarios/local/local_cluster.h"

#include "allocation/allocation_request.h"
#include "model/game_server.h"

namespace scrim::scenarios {
namespace {

constexpr const char* kLocalUser = "local";

Json LocalNode() {
  Json node = kube::NewObject(kube::kNodes, {.name = "localhost"});
  node["status"]["addresses"].push_back({{"type", "InternalIP"}, {"address", "127.0.0.1"}});
  fakes::AddKubeletLabels(node);
  return node;
}

}  // namespace

LocalCluster::LocalCluster(EventLoop& loop, Log& log, Files& files,
                           const app::ControllerConfig& config,
                           const std::optional<ProcessContainerRuntime::Options>& processes,
                           const std::string& token)
    : loop_(loop),
      log_(log),
      warnings_(log, Severity::kWarning),
      env_{loop, warnings_, metrics_},
      simulated_(loop, scripts_, trace_, [this]() -> kube::Api& { return api_; }),
      processes_(processes ? std::make_unique<ProcessContainerRuntime>(env_, *processes) : nullptr),
      cluster_(env_, {},
               processes ? static_cast<fakes::ContainerRuntime&>(*processes_) : simulated_),
      api_(loop, cluster_.server, kLocalUser),
      controller_({env_, api_, nullptr, files}, config, "scrim-up"),
      changes_(cluster_.server.store().OnChange(std::bind_front(&LocalCluster::LogChange, this))) {
  trace_.SetClock(loop, loop.Now());
  cluster_.server.Serve(
      {.verb = kube::Verb::kCreate, .resource = kube::kNodes, .body = LocalNode()}, kLocalUser);
  cluster_.server.AssumeServiceAccount(config.gameservers.sidecar.service_account);
  cluster_.RegisterWebhooks(controller_);
  while (!controller_.ready()) loop.RunOnce(Time::max());
  api_handler_.emplace(loop, api_, controller_.groups(), token);
}

Result<void> LocalCluster::Create(const Document& document) {
  if (const Result<void> served = cluster_.server.kinds().CheckServed(document.json); !served)
    return Fail("{}: {}", document.Location({"kind"}), served.error().message);
  const fakes::Kind* kind = cluster_.server.kinds().Of(document.json);
  if (kind == nullptr)
    return Fail("{}: this cluster has no kind {}", document.Location({"kind"}),
                Quote(StringAt(document.json, {"kind"})));

  if (kind->resource.Is(allocation::kAllocations))
    return Fail("{}: no server is Ready this early; allocate with kubectl create",
                document.Location());

  std::string ns = kube::KeyOf(document.json).ns;
  if (ns.empty()) ns = "default";
  cluster_.server.Serve({.verb = kube::Verb::kCreate,
                         .resource = kube::kNamespaces,
                         .body = kube::NewObject(kube::kNamespaces, {.name = ns})},
                        kLocalUser);

  // Through the HTTP handler, so that the object is validated as one from kubectl would be.
  const kube::Resource& resource = kind->resource;
  const http::Request request{
      .method = "POST",
      .path = fmt::format("{}/{}{}", resource.GroupPath(),
                          resource.namespaced ? "namespaces/" + ns + "/" : "", resource.plural),
      .query = "fieldValidation=Strict",
      .body = Dump(document.json)};
  std::optional<http::Response> response;
  const Handle call = api_handler_->ServeTrusted(request).Await(
      loop_, [&response](http::Response given) { response = std::move(given); });
  while (!response) loop_.RunOnce(Time::max());

  const Json reply = ParseJson(response->body).value_or(Json());
  const bool made_above =
      resource.Is(kube::kNamespaces) && response->status == kube::Status::kConflict;
  if (response->status / 100 == 2 || made_above) return {};
  return Fail("{}: {}", document.Location(), StringAt(reply, {"message"}));
}

void LocalCluster::Stop(Duration timeout) {
  if (processes_ == nullptr) return;
  changes_ = {};
  processes_->Close();
  const Time end = loop_.Now() + timeout;
  while (processes_->running() > 0 && loop_.Now() < end) loop_.RunOnce(end);
}

void LocalCluster::LogChange(const fakes::StoreChange& change) {
  if (change.after == nullptr) return;
  const Json& object = change.after;
  if (change.Is(kube::kEvents) && StringAt(object, {"type"}) == "Warning") {
    log_.Warn("{} {}/{}: {}", Lowercase(StringAt(object, {"involvedObject", "kind"})),
              change.key.ns, StringAt(object, {"involvedObject", "name"}),
              StringAt(object, {"message"}));
  }
  const std::string& state = StringAt(object, {"status", "state"});
  if (!change.Is(model::kGameServers) || change.before == nullptr ||
      state == StringAt(change.before, {"status", "state"}))
    return;
  const model::GameServerStatus status = DecodeOrDefault(object, model::ReadGameServer).status;
  if (status.state < model::GameServerState::kReady) return;
  log_.Info(
      "gameserver {} is {}{}", change.key.ToString(), state,
      status.ports.empty() ? "" : fmt::format(" at {}:{}", status.address, status.ports[0].number));
}

}  // namespace scrim::scenarios
