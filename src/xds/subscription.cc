#include "xds/subscription.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/hash.h"

namespace scrim::xds {
namespace {

const std::string kWildcard = "*";

/// Stands for what a delta client brought from an earlier stream, of which we know only the
/// version.
ResourcePtr Remembered(const Id& id, const std::string& version) {
  Resource resource{id};
  std::from_chars(version.data(), version.data() + version.size(), resource.hash, 16);
  return std::make_shared<const Resource>(std::move(resource));
}

bool AnyNeeds(const Resources& resources, const std::string& name) {
  return std::ranges::any_of(resources, [&](const auto& entry) {
    return entry.second != nullptr && std::ranges::binary_search(entry.second->needs, name);
  });
}

}  // namespace

bool Subscription::OnRequest(const Request& request) {
  const bool first = !std::exchange(requested_, true);
  const bool current = responses_ == 0 || request.nonce == std::to_string(responses_);
  if (variant_ == Variant::kDelta) {
    Amend(request, first);
  } else if (current || in_flight_) {
    // A stale request gets no answer, but its names count: if they drop a resource and the next
    // request takes it back, the client has forgotten it.
    Replace(request.names, first);
  }
  if (!current || !std::exchange(in_flight_, false)) return false;
  if (request.rejection) return true;
  accepted_any_ = true;
  for (const std::string& name : last_sent_) replaced_.erase(name);
  return false;
}

void Subscription::Replace(const Strings& names, bool first) {
  // Each acknowledgement repeats all the names, in any order.
  std::uint64_t digest = 0;
  for (const std::string& name : names) digest += Hash(name);
  if (std::exchange(names_digest_, digest) == digest && !first) return;

  ever_named_ = ever_named_ || !names.empty();
  std::set<std::string> wanted(names.begin(), names.end());
  const bool wildcard = HasWildcard(type_) && (wanted.erase(kWildcard) > 0 || !ever_named_);
  const std::set<std::string> before = std::exchange(names_, std::move(wanted));
  if (first || wildcard != wildcard_) SetWildcard(wildcard);
  for (const std::string& name : before) {
    if (!names_.contains(name)) wildcard_ ? Touch(name) : Forget(name);
  }
  for (const std::string& name : names_) {
    if (!before.contains(name)) Owe(name);
  }
}

void Subscription::Amend(const Request& request, bool first) {
  const auto is_wildcard = [this](const std::string& name) {
    return HasWildcard(type_) && name == kWildcard;
  };
  for (const std::string& name : request.unsubscribe) {
    if (is_wildcard(name)) {
      SetWildcard(false);
    } else if (names_.contains(name)) {
      // The client cannot know whether the wildcard covers the name, so it must be told.
      wildcard_ ? Owe(name) : Forget(name);
      names_.erase(name);
    }
  }
  if (first && HasWildcard(type_) && request.names.empty()) SetWildcard(true);
  for (const std::string& name : request.names) {
    if (!is_wildcard(name)) {
      names_.insert(name);
      Owe(name);
      continue;
    }
    SetWildcard(true);
    for (const auto& [held, resource] : held_) owed_.insert(held);
  }
  if (!first) return;
  for (const auto& [name, version] : request.initial_versions) {
    if (!wildcard_ && !names_.contains(name)) continue;
    Hold(name, Remembered({type_, name}, version));
    owed_.erase(name);
    stale_.insert(name);
  }
}

void Subscription::SetWildcard(bool wildcard) {
  wildcard_ = wildcard;
  if (wildcard) {
    for (const auto& [name, resource] : store_.All(type_)) stale_.insert(stale_.end(), name);
    return;
  }
  Strings dropped;
  for (const auto& [name, resource] : held_) {
    if (!names_.contains(name)) dropped.push_back(name);
  }
  for (const std::string& name : dropped) Forget(name);
}

void Subscription::Touch(const std::string& name) {
  if (!wildcard_ && !names_.contains(name)) return;
  // Clusters come and go without end. One that did both unseen must not stay in a stuck client's
  // set.
  const bool unseen = type_ == Type::kClusters && !held_.contains(name) && !owed_.contains(name);
  if (unseen && store_.Find(type_, name) == nullptr) {
    stale_.erase(name);
  } else {
    stale_.insert(name);
  }
}

void Subscription::Owe(const std::string& name) {
  if (!names_.contains(name)) return;
  owed_.insert(name);
  stale_.insert(name);
}

void Subscription::OweAll() {
  for (const std::string& name : names_) Owe(name);
}

void Subscription::Forget(const std::string& name) {
  Hold(name, nullptr);
  stale_.erase(name);
  owed_.erase(name);
  offered_.erase(name);
  replaced_.erase(name);
}

ResourcePtr Subscription::Hold(const std::string& name, ResourcePtr resource) {
  const auto entry = held_.try_emplace(name).first;
  if (entry->second != nullptr) held_hash_ -= entry->second->hash;
  if (resource != nullptr) held_hash_ += resource->hash;
  ResourcePtr old = std::exchange(entry->second, std::move(resource));
  if (entry->second == nullptr) held_.erase(entry);
  return old;
}

bool Subscription::Wants(const Resource& resource) const {
  return names_.contains(resource.id.name) || (wildcard_ && !resource.only_by_name);
}

ResourcePtr Subscription::Held(const std::string& name) const {
  const auto found = held_.find(name);
  return found == held_.end() ? nullptr : found->second;
}

bool Subscription::Needs(const std::string& name) const {
  // Routes that the client brought from an earlier stream could need anything.
  if (type_ == Type::kRoutes && requested_ && !accepted_any_) return true;
  return AnyNeeds(held_, name) || AnyNeeds(replaced_, name) || AnyNeeds(offered_, name);
}

// Returns whether the client must be told.
bool Subscription::Settle(const std::string& name, ResourcePtr resource, Response& response,
                          std::vector<ResourcePtr>* changed) {
  if (resource != nullptr && !Wants(*resource)) resource = nullptr;
  const ResourcePtr held = Hold(name, resource);
  const bool owed = owed_.erase(name) > 0;
  const bool differs =
      held == nullptr || resource == nullptr ? held != resource : held->hash != resource->hash;
  if (!differs && !owed) return false;
  if (resource == nullptr && variant_ == Variant::kStateOfTheWorld && !HasWildcard(type_)) {
    return false;  // This variant has no way to say it.
  }
  if (held != nullptr && !held->needs.empty()) replaced_.try_emplace(name, held);
  last_sent_.push_back(name);
  if (resource == nullptr) {
    response.removed.push_back(name);
    return true;
  }
  if (differs && changed != nullptr) changed->push_back(resource);
  response.resources.push_back(std::move(resource));
  return true;
}

std::optional<Response> Subscription::Respond(std::vector<ResourcePtr>* changed) {
  if (!requested_ || in_flight_) return std::nullopt;
  Response response{.type = type_};
  last_sent_.clear();
  bool due = responses_ == 0;
  for (auto& [name, resource] : std::exchange(offered_, {})) {
    due = Settle(name, std::move(resource), response, changed) || due;
  }
  if (!due) return std::nullopt;
  if (variant_ == Variant::kStateOfTheWorld && HasWildcard(type_)) {
    response.resources.clear();
    for (const auto& [name, resource] : held_) response.resources.push_back(resource);
  }
  response.version = Hex(held_hash_);
  response.nonce = std::to_string(++responses_);
  in_flight_ = true;
  return response;
}

}  // namespace scrim::xds
