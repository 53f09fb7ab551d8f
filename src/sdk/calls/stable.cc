#include "kube/names.h"
#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

constexpr std::int64_t kMaxReserveSeconds = 10 * 365 * 24h / 1s;

StatusOr<stable::Empty> RequestStateFrom(GameServerStore& store, model::GameServerState state,
                                         Duration reserve_duration = {}) {
  RETURN_IF_ERROR(store.RequestState(state, reserve_duration));
  return {};
}

// Kubernetes validates the key with its prefix, which allows no slash and at most 59 characters.
StatusOr<std::string> StoredKey(std::string_view noun, const std::string& key) {
  std::string stored = std::string(kSdkKeyPrefix) + key;
  if (kube::IsQualifiedName(stored)) return stored;
  return rpc::Refuse(rpc::Code::kInvalidArgument,
                     "invalid {} key {}: it takes up to 59 letters, digits and \"-_.\", and ends "
                     "in a letter or digit",
                     noun, Quote(key));
}

}  // namespace

StatusOr<stable::Empty> Ready(GameServerStore& store, const stable::Empty& /*request*/) {
  return RequestStateFrom(store, model::GameServerState::kRequestReady);
}

StatusOr<stable::Empty> Reserve(GameServerStore& store, const stable::Duration& request) {
  return RequestStateFrom(store, model::GameServerState::kReserved,
                          1s * std::clamp<std::int64_t>(request.seconds(), 0, kMaxReserveSeconds));
}

StatusOr<stable::Empty> Allocate(GameServerStore& store, const stable::Empty& /*request*/) {
  return RequestStateFrom(store, model::GameServerState::kAllocated);
}

StatusOr<stable::Empty> Shutdown(GameServerStore& store, const stable::Empty& /*request*/) {
  return RequestStateFrom(store, model::GameServerState::kShutdown);
}

StatusOr<stable::Empty> SetLabel(GameServerStore& store, const stable::KeyValue& request) {
  ASSIGN_OR_RETURN(const std::string key, StoredKey("label", request.key()));
  if (!kube::IsLabelValue(request.value())) {
    return rpc::Refuse(rpc::Code::kInvalidArgument,
                       "invalid label value {}: it takes up to 63 letters, digits and \"-_.\", and "
                       "starts and ends with a letter or digit",
                       Quote(request.value()));
  }
  RETURN_IF_ERROR(store.Edit({.labels = {{key, request.value()}}}));
  return {};
}

StatusOr<stable::Empty> SetAnnotation(GameServerStore& store, const stable::KeyValue& request) {
  ASSIGN_OR_RETURN(const std::string key, StoredKey("annotation", request.key()));
  RETURN_IF_ERROR(store.Edit({.annotations = {{key, request.value()}}}));
  return {};
}

}  // namespace scrim::sdk
