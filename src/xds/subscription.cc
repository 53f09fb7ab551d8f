#include "xds/subscription.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/hash.h"

namespace scrim::xds {
namespace {

const std::string kWildcard = "*";

/// A placeholder for a resource that a delta client has from an earlier stream. We know only its
/// version.
ResourcePtr VersionOnlyResource(const ResourceId& id, const std::string& version) {
  EncodedResource resource{id};
  std::from_chars(version.data(), version.data() + version.size(), resource.hash, 16);
  return std::make_shared<const EncodedResource>(std::move(resource));
}

bool AnyDependsOn(const ResourcesByName& resources, const std::string& name) {
  return std::ranges::any_of(resources, [&](const auto& entry) {
    return entry.second != nullptr && std::ranges::binary_search(entry.second->dependencies, name);
  });
}

}  // namespace

bool Subscription::OnRequest(const DiscoveryRequest& request) {
  const bool first = !requested_;
  requested_ = true;
  const bool nonce_is_current =
      response_count_ == 0 || request.nonce == std::to_string(response_count_);
  if (variant_ == Variant::kDelta) {
    ApplyDeltaRequest(request, first);
  } else if (nonce_is_current || in_flight_) {
    // A stale request gets no response, but its names still apply: if it drops a resource and the
    // next request adds it again, the client no longer has that resource.
    ReplaceNames(request.names, first);
  }
  if (!nonce_is_current || !in_flight_) return false;
  in_flight_ = false;
  if (request.rejection) return true;
  accepted_any_ = true;
  for (const std::string& name : last_response_names_) superseded_.erase(name);
  return false;
}

void Subscription::ReplaceNames(const Strings& names, bool first) {
  // Each acknowledgement repeats all the names, in any order.
  std::uint64_t digest = 0;
  for (const std::string& name : names) digest += Hash(name);
  if (names_digest_ == digest && !first) return;
  names_digest_ = digest;

  ever_named_ = ever_named_ || !names.empty();
  std::set<std::string> wanted(names.begin(), names.end());
  const bool wildcard = HasWildcard(type_) && (wanted.erase(kWildcard) > 0 || !ever_named_);
  const std::set<std::string> before = std::exchange(names_, std::move(wanted));
  if (first || wildcard != wildcard_) SetWildcard(wildcard);
  for (const std::string& name : before) {
    if (names_.contains(name)) continue;
    if (wildcard_) {
      MarkChanged(name);
    } else {
      Forget(name);
    }
  }
  for (const std::string& name : names_) {
    if (!before.contains(name)) ForceResend(name);
  }
}

void Subscription::ApplyDeltaRequest(const DiscoveryRequest& request, bool first) {
  const auto is_wildcard = [this](const std::string& name) {
    return HasWildcard(type_) && name == kWildcard;
  };
  for (const std::string& name : request.unsubscribe) {
    if (is_wildcard(name)) {
      SetWildcard(false);
    } else if (names_.contains(name)) {
      // The client cannot know whether the wildcard covers the name, so it must be told.
      if (wildcard_) {
        ForceResend(name);
      } else {
        Forget(name);
      }
      names_.erase(name);
    }
  }
  if (first && HasWildcard(type_) && request.names.empty()) SetWildcard(true);
  for (const std::string& name : request.names) {
    if (!is_wildcard(name)) {
      names_.insert(name);
      ForceResend(name);
      continue;
    }
    SetWildcard(true);
    for (const auto& [sent_name, resource] : sent_) must_resend_.insert(sent_name);
  }
  if (!first) return;
  for (const auto& [name, version] : request.initial_versions) {
    if (!wildcard_ && !names_.contains(name)) continue;
    RecordSent(name, VersionOnlyResource({type_, name}, version));
    must_resend_.erase(name);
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
  for (const auto& [name, resource] : sent_) {
    if (!names_.contains(name)) dropped.push_back(name);
  }
  for (const std::string& name : dropped) Forget(name);
}

void Subscription::MarkChanged(const std::string& name) {
  if (!wildcard_ && !names_.contains(name)) return;
  // A cluster added and removed before it was sent must leave the stale set, or that set would grow
  // without bound for a stuck client. One that the client does not want need not enter it.
  const bool never_sent =
      type_ == ResourceType::kClusters && !sent_.contains(name) && !must_resend_.contains(name);
  const ResourcePtr cluster = never_sent ? store_.Find(type_, name) : nullptr;
  if (never_sent && (cluster == nullptr || !Wants(*cluster))) {
    stale_.erase(name);
  } else {
    stale_.insert(name);
  }
}

void Subscription::ForceResend(const std::string& name) {
  if (!names_.contains(name)) return;
  must_resend_.insert(name);
  stale_.insert(name);
}

void Subscription::ForceResendAll() {
  for (const std::string& name : names_) ForceResend(name);
}

void Subscription::Forget(const std::string& name) {
  RecordSent(name, nullptr);
  stale_.erase(name);
  must_resend_.erase(name);
  queued_.erase(name);
  superseded_.erase(name);
}

ResourcePtr Subscription::RecordSent(const std::string& name, ResourcePtr resource) {
  const auto entry = sent_.try_emplace(name).first;
  if (entry->second != nullptr) sent_hash_ -= entry->second->hash;
  if (resource != nullptr) sent_hash_ += resource->hash;
  ResourcePtr old = std::exchange(entry->second, std::move(resource));
  if (entry->second == nullptr) sent_.erase(entry);
  return old;
}

bool Subscription::Wants(const EncodedResource& resource) const {
  return names_.contains(resource.id.name) || (wildcard_ && !resource.only_by_name);
}

ResourcePtr Subscription::LastSent(const std::string& name) const {
  const auto found = sent_.find(name);
  return found == sent_.end() ? nullptr : found->second;
}

bool Subscription::DependsOn(const std::string& name) const {
  // Routes that the client has from an earlier stream could depend on any cluster.
  if (type_ == ResourceType::kRoutes && requested_ && !accepted_any_) return true;
  return AnyDependsOn(sent_, name) || AnyDependsOn(superseded_, name) ||
         AnyDependsOn(queued_, name);
}

// Returns whether anything was added to the response.
bool Subscription::AddToResponse(const std::string& name, ResourcePtr resource,
                                 DiscoveryResponse& response, std::vector<ResourcePtr>* changed) {
  if (resource != nullptr && !Wants(*resource)) resource = nullptr;
  const ResourcePtr sent = RecordSent(name, resource);
  const bool must_resend = must_resend_.erase(name) > 0;
  const bool differs =
      sent == nullptr || resource == nullptr ? sent != resource : sent->hash != resource->hash;
  if (!differs && !must_resend) return false;
  if (resource == nullptr && variant_ == Variant::kStateOfTheWorld && !HasWildcard(type_)) {
    return false;  // This variant cannot express the removal.
  }
  if (sent != nullptr && !sent->dependencies.empty()) superseded_.try_emplace(name, sent);
  last_response_names_.push_back(name);
  if (resource == nullptr) {
    response.removed.push_back(name);
    return true;
  }
  if (differs && changed != nullptr) changed->push_back(resource);
  response.resources.push_back(std::move(resource));
  return true;
}

std::optional<DiscoveryResponse> Subscription::NextResponse(std::vector<ResourcePtr>* changed) {
  if (!requested_ || in_flight_) return std::nullopt;
  DiscoveryResponse response{.type = type_};
  last_response_names_.clear();
  bool due = response_count_ == 0;
  ResourcesByName queued = std::exchange(queued_, {});
  for (auto& [name, resource] : queued) {
    due = AddToResponse(name, std::move(resource), response, changed) || due;
  }
  if (!due) return std::nullopt;
  if (variant_ == Variant::kStateOfTheWorld && HasWildcard(type_)) {
    response.resources.clear();
    for (const auto& [name, resource] : sent_) response.resources.push_back(resource);
  }
  response.version = Hex(sent_hash_);
  response.nonce = std::to_string(++response_count_);
  in_flight_ = true;
  return response;
}

}  // namespace scrim::xds
