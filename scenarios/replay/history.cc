#include "scenarios/replay/history.h"

#include <algorithm>
#include <ranges>

#include "fakes/kube/validation.h"
#include "fakes/runtime/simulated_runtime.h"
#include "kube/meta.h"
#include "kube/patch.h"
#include "model/agones_keys.h"

namespace scrim::scenarios {
namespace {

/// Between changes whose times are not known.
constexpr Duration kGuessedPause = 200ms;

/// The latest moment that the object itself tells of.
std::optional<Time> NewestStamp(const Json& object) {
  std::optional<Time> newest;
  const auto consider = [&newest](const std::string& text) {
    newest = std::max(newest, ParseTime(text));
  };
  consider(StringAt(object, {"metadata", "creationTimestamp"}));
  consider(StringAt(object, {"metadata", "annotations", model::kLastAllocatedAnnotation}));
  for (const Json& entry : At(object, {"metadata", "managedFields"}))
    consider(StringAt(entry, {"time"}));
  for (const Json& entry : At(object, {"status", "conditions"})) {
    for (const char* key : {"lastTransitionTime", "lastHeartbeatTime"})
      consider(StringAt(entry, {key}));
  }
  return newest;
}

/// A list may have had a selector, so it proves no deletion.
void NoteAbsent(const std::vector<Sighting*>& list,
                std::set<std::pair<std::string, kube::Key>> earlier, Remarks& remarks) {
  std::set<std::pair<std::string, std::string>> covered;  // Kinds and namespaces.
  for (const Sighting* sighting : list) {
    covered.emplace(sighting->resource.kind, kube::KeyOf(sighting->object).ns);
    earlier.erase({sighting->resource.kind, kube::KeyOf(sighting->object)});
  }
  for (const auto& [kind, key] : earlier) {
    if (covered.contains({kind, key.ns}))
      remarks.Guess(fmt::format("that the {} {} is still there, though a later list lacks it", kind,
                                key.ToString()));
  }
}

/// Where files list the same object, the later is a second look, and what is new in it is a change.
void TellFirstListsFromLater(std::vector<Sighting>& sightings, Remarks& remarks) {
  std::map<std::size_t, std::vector<Sighting*>> by_file;
  for (Sighting& sighting : sightings) {
    if (sighting.type == Sighting::Type::kListed) by_file[sighting.file].push_back(&sighting);
  }
  std::multimap<std::uint64_t, const std::vector<Sighting*>*> lists;
  for (const auto& [file, list] : by_file)
    lists.emplace(std::ranges::max(list, {}, &Sighting::order)->order, &list);

  std::set<std::pair<std::string, kube::Key>> listed;
  std::map<std::string, std::uint64_t> listed_until;  // By kind.
  for (const auto& [newest, list] : lists) {
    const auto is_known = [&listed](const Sighting* it) {
      return listed.contains({it->resource.kind, kube::KeyOf(it->object)});
    };
    const bool again = std::ranges::any_of(*list, is_known);
    if (again) NoteAbsent(*list, listed, remarks);
    for (Sighting* sighting : *list) {
      const auto until = listed_until.find(sighting->resource.kind);
      const bool is_news = until != listed_until.end() && sighting->order > until->second;
      if (again && (is_known(sighting) || is_news)) sighting->type = Sighting::Type::kAdded;
      listed.emplace(sighting->resource.kind, kube::KeyOf(sighting->object));
    }
    for (const Sighting* sighting : *list) listed_until[sighting->resource.kind] = newest;
  }
}

/// Sorted changes get times that never go back.
void GiveTimes(std::vector<Sighting>& changes, Time earliest, Remarks& remarks) {
  // A time is that of arrival, so a change happened no later than any after it arrived.
  Time latest = Time::max();
  for (auto change = changes.rbegin(); change != changes.rend(); ++change) {
    if (change->at) change->at = latest = std::min(latest, *change->at);
  }
  auto next_timed = changes.begin();
  for (auto change = changes.begin(); change != changes.end(); ++change) {
    if (!change->at) {
      remarks.guessed["the times of changes, from their order and their objects' timestamps"] = 1;
      if (next_timed <= change)
        next_timed = std::find_if(change, changes.end(),
                                  [](const Sighting& it) { return it.at.has_value(); });
      change->at = std::min(
          std::max(earliest + kGuessedPause, NewestStamp(change->object).value_or(earliest)),
          next_timed == changes.end() ? Time::max() : *next_timed->at);
    }
    earliest = *change->at;
  }
}

class Storyteller {
 public:
  Storyteller(History& history, Remarks& remarks) : history_(history), remarks_(remarks) {}

  void StartWith(Sighting sighting) {
    const kube::Key key = kube::KeyOf(sighting.object);
    const auto object = std::make_shared<const Json>(std::move(sighting.object));
    history_.first.emplace_back(sighting.resource, object);
    seen_.emplace(sighting.resource.kind, key);
    kube::IsDeleting(*object) ? Bury(*object) : state_.Set(sighting.resource, key, object);
  }

  void Take(Sighting sighting) {
    using Type = Sighting::Type;
    const kube::Key key = kube::KeyOf(sighting.object);
    kube::ObjectPtr before = state_.Find(sighting.resource, key);
    if (IsStale(sighting, before.get())) return;
    if (sighting.type == Type::kPatched && !Resolve(sighting, before.get())) return;
    const bool gone = sighting.type == Type::kDeleted || kube::IsDeleting(sighting.object);
    if (sighting.type == Type::kChanged && !gone &&
        !seen_.contains({sighting.resource.kind, key})) {
      remarks_.Guess(
          fmt::format("that {} whose making is not shown were from the start as they first appear",
                      sighting.resource.plural));
      return StartWith(std::move(sighting));
    }

    const std::string& uid = kube::UidOf(sighting.object);
    const bool replaced = before != nullptr && !uid.empty() && !kube::UidOf(*before).empty() &&
                          uid != kube::UidOf(*before);
    if (before != nullptr && (gone || replaced)) {
      Bury(*before);
      Add({*sighting.at, sighting.resource, key, std::exchange(before, nullptr), nullptr,
           sighting.writer});
    }
    if (gone) return Bury(sighting.object);
    Add({*sighting.at, sighting.resource, key, before,
         std::make_shared<const Json>(std::move(sighting.object)), sighting.writer});
  }

 private:
  /// Whether another file has shown this, or something later.
  bool IsStale(const Sighting& sighting, const Json* known) const {
    if (buried_.contains(kube::UidOf(sighting.object))) return true;
    const auto version = known != nullptr ? ParseInt(kube::VersionOf(*known)) : std::nullopt;
    if (!version || sighting.order == 0) return false;
    const bool has_version =
        !kube::VersionOf(sighting.object).empty() && sighting.type != Sighting::Type::kDeleted;
    return sighting.order < static_cast<std::uint64_t>(*version) + (has_version ? 1 : 0);
  }

  /// Turns a patch into the object that it made.
  bool Resolve(Sighting& sighting, const Json* before) {
    if (Dump(sighting.patch).find(R"("$)") != std::string::npos &&
        sighting.resource.group.find("agones") == std::string::npos) {
      remarks_.Skip(fmt::format("strategic patches of {}; they take the level RequestResponse",
                                sighting.resource.plural));
      return false;
    }
    Result<Json> after = Fail("unknown");
    if (before != nullptr && sighting.patch.is_object())
      after = kube::ApplyMergePatch(*before, sighting.patch);
    if (before != nullptr && sighting.patch.is_array())
      after = kube::ApplyJsonPatch(*before, sighting.patch);
    const auto check = [&](const Field& object) {
      fakes::CheckShape(*fakes::Kinds().Find(sighting.resource), object);
    };
    if (!after || !Decode(*after, check) || kube::KeyOf(*after) != kube::KeyOf(*before)) {
      remarks_.Skip(fmt::format("patches of {} that do not apply to what is known of them",
                                sighting.resource.plural));
      return false;
    }
    remarks_.Guess(
        fmt::format("the result of patches of {}, from their requests", sighting.resource.plural));
    sighting.type = Sighting::Type::kChanged;
    sighting.object = std::move(*after);
    return true;
  }

  void Bury(const Json& object) {
    if (!kube::UidOf(object).empty()) buried_.insert(kube::UidOf(object));
  }

  void Add(FieldChange change) {
    seen_.emplace(change.resource.kind, change.key);
    state_.Set(change.resource, change.key, change.after);
    history_.changes.push_back(std::move(change));
  }

  History& history_;
  Remarks& remarks_;
  FieldState state_;
  std::set<std::pair<std::string, kube::Key>> seen_;
  std::set<std::string> buried_;  // By uid.
};

}  // namespace

const FieldState::Objects& FieldState::All(const kube::Resource& resource) const {
  static const Objects kNone;
  const auto found = kinds_.find(resource.kind);
  return found == kinds_.end() ? kNone : found->second;
}

kube::ObjectPtr FieldState::Find(const kube::Resource& resource, const kube::Key& key) const {
  const auto found = All(resource).find(key);
  return found == All(resource).end() ? nullptr : found->second;
}

void FieldState::Set(const kube::Resource& resource, const kube::Key& key, kube::ObjectPtr object) {
  if (object == nullptr) {
    kinds_[resource.kind].erase(key);
  } else {
    kinds_[resource.kind][key] = std::move(object);
  }
}

History PieceTogether(Capture& capture) {
  History history;
  Storyteller teller(history, capture.remarks);
  TellFirstListsFromLater(capture.sightings, capture.remarks);

  std::optional<Time> newest;
  std::vector<Sighting> changes;
  for (Sighting& sighting : std::exchange(capture.sightings, {})) {
    if (sighting.type != Sighting::Type::kListed) {
      changes.push_back(std::move(sighting));
      continue;
    }
    newest = std::max(newest, NewestStamp(sighting.object));
    teller.StartWith(std::move(sighting));
  }

  // One etcd counts all kinds up together. The API does not promise that, but nothing else orders
  // files that have no times.
  std::ranges::stable_sort(changes, {}, &Sighting::order);
  if (!newest && !changes.empty()) newest = NewestStamp(changes[0].object);
  const Time listed_at = capture.start.value_or(newest.value_or(fakes::SimulatedRuntime::kStart));
  GiveTimes(changes, listed_at, capture.remarks);
  for (Sighting& change : changes) teller.Take(std::move(change));

  history.start = listed_at;
  if (!history.changes.empty()) {
    const Time before_first = history.changes.front().at - 1s;
    history.start =
        capture.start ? std::min(*capture.start, history.changes.front().at) : before_first;
  } else if (!capture.start) {
    capture.remarks.Guess("the time of the capture, from its objects' newest timestamp");
  }
  history.end = std::max(history.changes.empty() ? history.start : history.changes.back().at,
                         capture.end.value_or(history.start));
  return history;
}

}  // namespace scrim::scenarios
