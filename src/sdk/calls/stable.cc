#include "kube/names.h"
#include "sdk/calls/calls.h"

namespace scrim::sdk {
namespace {

/// Kubernetes takes 256 KiB. The rest is room for what the sidecar and the controller add.
constexpr std::size_t kMaxAnnotationBytes = 255 << 10;

constexpr std::int64_t kLongestReserveSeconds = 10 * 365 * 24h / 1s;

Outcome<stable::Empty> Ask(Record& record, model::State state, Duration span = {}) {
  RETURN_IF_ERROR(record.Request(state, span));
  return {};
}

// Kubernetes judges the key with its prefix, so a slash is out and 59 characters are the most.
Outcome<std::string> StoredKey(std::string_view noun, const std::string& key) {
  std::string stored = std::string(kSdkKeyPrefix) + key;
  if (kube::IsQualifiedName(stored)) return stored;
  return rpc::Refuse(rpc::Code::kInvalidArgument,
                     "invalid {} key {}: it takes up to 59 letters, digits and \"-_.\", and ends "
                     "in a letter or digit",
                     noun, Quote(key));
}

}  // namespace

Outcome<void> Submit(Record& record, const Edits& edits) {
  const model::GameServer& before = record.expected();
  model::GameServer after = before;
  edits.ApplyTo(after);
  if (after.AnnotationBytes() > std::max(kMaxAnnotationBytes, before.AnnotationBytes()))
    return rpc::Refuse(rpc::Code::kInvalidArgument, "the annotations would take more than 255 KiB");
  if (WeightOf(after) > std::max(kMaxServerBytes, WeightOf(before)))
    return rpc::Refuse(rpc::Code::kResourceExhausted, "the GameServer would take more than 1 MiB");
  return record.Edit(edits);
}

Outcome<stable::Empty> Ready(Record& record, const stable::Empty& /*request*/) {
  return Ask(record, model::State::kRequestReady);
}

Outcome<stable::Empty> Reserve(Record& record, const stable::Duration& request) {
  return Ask(record, model::State::kReserved,
             1s * std::clamp<std::int64_t>(request.seconds(), 0, kLongestReserveSeconds));
}

Outcome<stable::Empty> Allocate(Record& record, const stable::Empty& /*request*/) {
  return Ask(record, model::State::kAllocated);
}

Outcome<stable::Empty> Shutdown(Record& record, const stable::Empty& /*request*/) {
  return Ask(record, model::State::kShutdown);
}

Outcome<stable::Empty> SetLabel(Record& record, const stable::KeyValue& request) {
  ASSIGN_OR_RETURN(const std::string key, StoredKey("label", request.key()));
  if (!kube::IsLabelValue(request.value())) {
    return rpc::Refuse(rpc::Code::kInvalidArgument,
                       "invalid label value {}: it takes up to 63 letters, digits and \"-_.\", and "
                       "starts and ends with a letter or digit",
                       Quote(request.value()));
  }
  RETURN_IF_ERROR(Submit(record, {.labels = {{key, request.value()}}}));
  return {};
}

Outcome<stable::Empty> SetAnnotation(Record& record, const stable::KeyValue& request) {
  ASSIGN_OR_RETURN(const std::string key, StoredKey("annotation", request.key()));
  RETURN_IF_ERROR(Submit(record, {.annotations = {{key, request.value()}}}));
  return {};
}

}  // namespace scrim::sdk
