#include "fakes/kube/reads.h"

#include <algorithm>
#include <limits>

#include "fakes/kube/statuses.h"
#include "kube/meta.h"

namespace scrim::fakes {
namespace {

StringMap ReadLabels(const Field& labels) { return labels.Map(); }

std::string FieldValue(const Json& object, const Strings& path) {
  const Json* value = &object;
  for (const std::string& key : path) value = &At(*value, {key});
  if (value->is_null()) return "";
  return value->is_string() ? value->text() : Dump(*value);
}

Objects AsOf(const ObjectStore& store, const Kind& kind, std::uint64_t revision, Objects objects) {
  const std::deque<StoreChange> changes = store.ChangesSince(revision, kind);
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    objects[change->key] = change->before;
    if (change->before == nullptr) objects.erase(change->key);
  }
  return objects;
}

}  // namespace

tl::expected<ObjectFilter, kube::Status> ObjectFilter::Parse(const std::string& ns,
                                                             const kube::Selectors& selectors) {
  Result<kube::Selector> labels = kube::Selector::Parse(selectors.labels);
  if (!labels) return BadRequest(labels.error().message);
  ObjectFilter filter;
  filter.ns_ = ns;
  filter.labels_ = std::move(*labels);
  if (selectors.fields.empty()) return filter;
  for (const std::string& term : Split(selectors.fields, ',')) {
    const std::size_t at = term.find_first_of("!=");
    const std::size_t last = term.rfind('=');
    if (last == std::string::npos || last > at + 1)
      return BadRequest("bad field selector " + Quote(term));
    filter.fields_.push_back(
        {Split(term.substr(0, at), '.'), term.substr(last + 1), term[at] == '='});
    if (term.starts_with("metadata.name=")) filter.name_ = filter.fields_.back().value;
  }
  return filter;
}

bool ObjectFilter::Matches(const Json& object) const {
  if (ns_.empty() && labels_.requirements.empty() && fields_.empty()) return true;
  return (ns_.empty() || StringAt(object, {"metadata", "namespace"}) == ns_) &&
         (labels_.requirements.empty() ||
          labels_.Matches(DecodeOrDefault(At(object, {"metadata", "labels"}), ReadLabels))) &&
         std::ranges::all_of(fields_, [&](const FieldTest& test) {
           return (FieldValue(object, test.path) == test.value) == test.equal;
         });
}

Objects ObjectFilter::Select(const ObjectStore& store, const kube::Resource& resource,
                             const kube::Key& after, std::size_t count) const {
  Objects found;
  const auto offer = [&](const kube::Key& key, const Json& object) {
    if (object != nullptr && Matches(object)) found.emplace_hint(found.end(), key, object);
  };
  const auto needed = std::ranges::find(labels_.requirements, kube::Selector::Operator::kIn,
                                        &kube::Selector::Requirement::op);
  if (const kube::Key only{ns_, name_}; !ns_.empty() && !name_.empty()) {
    if (only > after) offer(only, store.Find(resource, only));
  } else if (needed != labels_.requirements.end()) {
    const std::set<kube::Key>& keys = store.WithLabel(resource, needed->key);
    for (auto key = keys.upper_bound(after); key != keys.end() && found.size() < count; ++key)
      offer(*key, store.Find(resource, *key));
  } else {
    const Objects& all = store.All(resource);
    for (auto next = all.upper_bound(after); next != all.end() && found.size() < count; ++next)
      offer(next->first, next->second);
  }
  return found;
}

std::optional<kube::WatchEvent> ObjectFilter::ToWatchEvent(const StoreChange& change) const {
  if (!name_.empty() && change.key.name != name_) return std::nullopt;
  const bool was_in = change.before != nullptr && Matches(change.before);
  if (change.after != nullptr && Matches(change.after)) {
    return kube::WatchEvent{was_in ? kube::EventType::kModified : kube::EventType::kAdded,
                            change.after};
  }
  if (!was_in) return std::nullopt;
  if (change.last_seen == nullptr) {
    change.last_seen = change.before;
    change.last_seen["metadata"]["resourceVersion"] = std::to_string(change.revision);
  }
  return kube::WatchEvent{kube::EventType::kDeleted, change.last_seen};
}

kube::Reply ListPage(const ObjectStore& store, const Kind& kind, const kube::Request& request) {
  ASSIGN_OR_RETURN(
      const ObjectFilter filter,
      ObjectFilter::Parse(kind.resource.namespaced ? request.key.ns : "", request.selectors));
  std::uint64_t revision = store.revision();
  kube::Key after;
  if (!request.continue_token.empty()) {
    const Strings token = Split(request.continue_token, '/');  // revision/namespace/name
    revision = ParseInt(token[0]).value_or(-1);
    if (token.size() != 3 || revision > store.revision())
      return BadRequest("the continue token is not valid");
    if (!store.HasChangesSince(revision)) return Expired();
    after = {token[1], token[2]};
  }
  Json list = {{"apiVersion", kind.resource.ApiVersion()}, {"kind", kind.resource.kind + "List"}};
  list["metadata"]["resourceVersion"] = std::to_string(revision);
  Json::Elements items;
  // One more shows that the list goes on, and undoing each later change may take one away.
  const std::size_t enough = request.limit > 0 ? store.revision() - revision + request.limit + 1
                                               : std::numeric_limits<std::size_t>::max();
  const Objects objects =
      AsOf(store, kind, revision, filter.Select(store, kind.resource, after, enough));
  for (auto next = objects.upper_bound(after); next != objects.end(); ++next) {
    if (!filter.Matches(next->second)) continue;
    if (request.limit > 0 && std::ssize(items) == request.limit) {
      list["metadata"]["continue"] = fmt::format("{}/{}/{}", revision, after.ns, after.name);
      break;
    }
    after = next->first;
    Json& item = items.emplace_back(next->second);
    if (kind.custom) continue;
    item.erase("apiVersion");
    item.erase("kind");
  }
  list["items"] = std::move(items);
  return list;
}

}  // namespace scrim::fakes
