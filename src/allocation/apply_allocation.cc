#include "allocation/apply_allocation.h"

#include "base/hash.h"

namespace scrim::allocation {
namespace {

void ApplyAction(const CounterAction& action, model::CounterState& counter) {
  counter.capacity = action.capacity.value_or(counter.capacity);
  counter.count = std::min(counter.count, counter.capacity);
  counter.count += std::clamp(action.change, -counter.count, counter.capacity - counter.count);
}

void ApplyAction(const ListAction& action, model::ListState& list) {
  list.capacity = std::min(action.capacity.value_or(list.capacity), model::kMaxListCapacity);
  Strings& values = list.values;
  values.resize(std::min(std::ssize(values), list.capacity));
  for (const std::string& value : action.add) {
    if (std::ssize(values) < list.capacity && std::ranges::count(values, value) == 0)
      values.push_back(value);
  }
  for (const std::string& value : action.remove) std::erase(values, value);
}

/// `tokens` are the server's tokens before this allocation.
void AddToken(const AllocationRequest& request, const std::string& token, Strings tokens,
              model::GameServer& server) {
  const std::size_t kept =
      server.status.state == model::GameServerState::kAllocated ? kMaxTokensPerServer - 1 : 0;
  if (tokens.size() > kept)
    tokens.erase(tokens.begin(), tokens.end() - static_cast<std::ptrdiff_t>(kept));
  // This also removes the claims of other keys, which a crash may have left.
  std::erase_if(server.labels, [&tokens](const auto& label) {
    const std::string_view prefix = model::kAllocationTokenLabelPrefix;
    return label.first.starts_with(prefix) &&
           std::ranges::count(tokens, label.first.substr(prefix.size())) == 0;
  });
  tokens.push_back(token);
  server.annotations[model::kAllocationTokensAnnotation] = Join(tokens, ",");
  if (!request.idempotency_key.empty()) server.labels[LabelOfToken(token)] = "";
}

}  // namespace

std::string TokenOfIdempotencyKey(const std::string& key) { return Hex(Hash(key)); }
std::string LabelOfToken(const std::string& token) {
  return model::kAllocationTokenLabelPrefix + token;
}

Strings TokensOf(const model::GameServer& server) {
  Strings tokens = Split(ValueOf(server.annotations, model::kAllocationTokensAnnotation), ',');
  std::erase(tokens, "");
  return tokens;
}

bool IsAllocatedWithToken(const model::GameServer& server, const std::string& token) {
  return server.status.state == model::GameServerState::kAllocated && !server.meta.deleting &&
         std::ranges::count(TokensOf(server), token) > 0;
}

std::vector<kube::Event> ApplyAllocation(const AllocationRequest& request, const std::string& token,
                                         Time now, model::GameServer& server) {
  Strings tokens = TokensOf(server);
  // The sidecar distinguishes allocations by this time, and two replicas may pick the same one.
  if (ValueOf(server.annotations, model::kLastAllocatedAnnotation) == FormatMicroTime(now))
    now += 1us;
  request.patch.ApplyTo(server);
  server.annotations[model::kLastAllocatedAnnotation] = FormatMicroTime(now);
  AddToken(request, token, std::move(tokens), server);
  server.status.state = model::GameServerState::kAllocated;

  std::vector<kube::Event> missing;
  const auto act = [&missing](const auto& actions, auto& targets, const char* noun) {
    for (const auto& [name, action] : actions) {
      if (const auto target = targets.find(name); target != targets.end()) {
        ApplyAction(action, target->second);
      } else {
        missing.push_back(
            {fmt::format("{}ActionError", noun),
             fmt::format("An allocation acted on {}, which the server lacks", Quote(name))});
      }
    }
  };
  act(request.counters, server.status.counters, "Counter");
  act(request.lists, server.status.lists, "List");
  return missing;
}

}  // namespace scrim::allocation
