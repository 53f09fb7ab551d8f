#include "scenarios/simulation/recent_changes.h"

#include <algorithm>

#include "kube/meta.h"

namespace scrim::scenarios {
namespace {

constexpr std::size_t kMaxEntries = 2000;
constexpr std::size_t kMaxChangesShown = 10;
constexpr std::size_t kMaxFaultsShown = 4;

/// The values by which a reader follows an object, as they are shown. None is secret.
Strings NotableValuesOf(const Json& object) {
  const Json& status = object["status"];
  Strings values{status["state"].text(), status["phase"].text()};
  for (const auto& [part, key] :
       {std::pair("spec", "nodeName"), std::pair("spec", "replicas"),
        std::pair("status", "readyReplicas"), std::pair("status", "allocatedReplicas")}) {
    const Json& value = object[part][key];
    values.push_back(value.is_null() ? ""
                                     : fmt::format("{} {}", key,
                                                   value.is_string() ? value.text() : Dump(value)));
  }
  for (const Json& condition : status["conditions"].elements()) {
    const Json& type = condition["type"];
    if (type == "Ready") values.emplace_back(condition["status"] == "True" ? "ready" : "not ready");
    if (type == "PodScheduled" || type == "DisruptionTarget" || type == "ReplicaFailure" ||
        type == "RolloutHeld")
      values.push_back(condition["reason"].text());
  }
  for (const Json& container : status["containerStatuses"].elements()) {
    const Json& state = container["state"];
    values.push_back(state.contains("terminated")
                         ? "exit code " + Dump(state["terminated"]["exitCode"])
                         : state["waiting"]["reason"].text());
  }
  if (kube::IsDeleting(object)) values.emplace_back("terminating");
  return values;
}

/// Empty for a write to a status that changes nothing notable.
std::string DescribeWrite(const fakes::StoreChange& change) {
  const Strings before = NotableValuesOf(change.before);
  Strings news = NotableValuesOf(change.after);
  std::erase_if(news, [&before](const std::string& value) {
    return value.empty() || std::ranges::count(before, value) > 0;
  });
  if (news.empty() && change.Keeps({"spec"}) && !change.Keeps({"status"})) return "";
  const char* verb = change.before == nullptr ? "created" : "updated";
  return fmt::format("{} {} {} {}{}{}", change.user, change.after == nullptr ? "deleted" : verb,
                     Lowercase(change.kind->resource.kind), change.key.ToString(),
                     news.empty() ? "" : ": ", Join(news));
}

}  // namespace

void RecentChanges::Add(Entry entry) {
  if (entry.at < 0s) return;
  if (entries_.size() == kMaxEntries) entries_.pop_front();
  entries_.push_back(std::move(entry));
}

void RecentChanges::AddWrite(Duration at, const fakes::StoreChange& change) {
  if (!change.Is(kube::kLeases) && !change.Is(kube::kEvents)) Add({at, change});
}

void RecentChanges::AddWarning(Duration at, std::string text) { Add({at, std::move(text)}); }

void RecentChanges::AddFault(Duration at, std::string description) {
  if (faults_.size() == kMaxFaultsShown) faults_.pop_front();
  faults_.emplace_back(at, "fault: " + std::move(description));
}

std::vector<Json> RecentChanges::VersionsOf(const kube::Resource& resource) const {
  std::vector<Json> versions;
  for (auto entry = entries_.rbegin(); entry != entries_.rend(); ++entry) {
    const auto* write = std::get_if<fakes::StoreChange>(&entry->change);
    if (write != nullptr && write->Is(resource)) versions.push_back(write->object());
  }
  return versions;
}

Strings RecentChanges::Describe(const std::vector<ObjectId>& objects) const {
  std::vector<std::pair<Duration, std::string>> shown;
  for (auto entry = entries_.rbegin(); entry != entries_.rend() && shown.size() < kMaxChangesShown;
       ++entry) {
    const auto* write = std::get_if<fakes::StoreChange>(&entry->change);
    const auto concerns = [&](const ObjectId& object) {
      if (write != nullptr)
        return write->Is(object.resource) && write->key.ns == object.key.ns &&
               (object.key.name.empty() ? object.selector.Matches(kube::LabelsOf(write->object()))
                                        : write->key.name == object.key.name);
      return !object.key.name.empty() &&
             std::get<std::string>(entry->change).find(object.key.ToString()) != std::string::npos;
    };
    if (!objects.empty() && std::ranges::none_of(objects, concerns)) continue;
    std::string text =
        write != nullptr ? DescribeWrite(*write) : std::get<std::string>(entry->change);
    if (!text.empty()) shown.emplace(shown.begin(), entry->at, std::move(text));
  }
  shown.insert(shown.begin(), faults_.begin(), faults_.end());
  std::ranges::stable_sort(shown, {}, [](const auto& line) { return line.first; });
  Strings lines;
  for (const auto& [at, text] : shown)
    lines.push_back(fmt::format("{:>9}  {}",
                                FormatDuration(std::chrono::floor<std::chrono::milliseconds>(at)),
                                OneLine(text)));
  return lines;
}

}  // namespace scrim::scenarios
