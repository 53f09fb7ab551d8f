#include "scenarios/replay/capture.h"

#include <algorithm>

#include "base/yaml/encoding.h"
#include "fakes/kube/validation.h"
#include "kube/manifest.h"
#include "kube/meta.h"
#include "model/autoscaler.h"
#include "model/game_server.h"
#include "scenarios/replay/audit_log.h"
#include "scenarios/replay/recorder.h"

namespace scrim::scenarios {
namespace {

using Type = Sighting::Type;

/// `kubectl cluster-info dump` prints containers' logs among its lists. Their lines stay, empty.
void BlankLogs(std::string& text) {
  for (std::size_t start = 0;
       (start = text.find("\n==== START logs ", start)) != std::string::npos;) {
    const std::size_t end =
        std::min(text.find('\n', text.find("==== END logs ", start)), text.size());
    std::replace_if(
        &text[start], &text[end], [](char c) { return c != '\n'; }, ' ');
  }
}

/// Drops the last of several JSON values if it is not whole, as after a kill.
bool DropCutOffEnd(std::string& text) {
  const std::size_t last = text.rfind("\n{");
  if (!text.starts_with('{') || last == std::string::npos) return false;
  const std::string_view all = text;
  const std::string_view tail = Trim(all.substr(last));
  const bool follows_value = Trim(all.substr(0, last)).ends_with('}');
  // Other lines that start at the margin would show that more than the end is wrong.
  const bool is_one_value = tail.find("\n}") == std::string_view::npos;
  if (!follows_value || !is_one_value || ParseJson(tail)) return false;
  text.resize(last);
  return true;
}

/// Reads one file, a document at a time.
class CaptureFile {
 public:
  CaptureFile(Capture& capture, const Writers& writers, std::string path)
      : capture_(capture), writers_(writers), path_(std::move(path)) {}

  Result<void> Read(std::string bytes) {
    ASSIGN_OR_RETURN(std::string text, DecodeText(path_, std::move(bytes)));
    BlankLogs(text);
    if (DropCutOffEnd(text))
      capture_.remarks.Skip(fmt::format("the end of {}, which is cut off", path_));
    RETURN_IF_ERROR(ReadDocuments(path_, std::move(text),
                                  {.document = std::bind_front(&CaptureFile::OnDocument, this)}));
    capture_.sources.push_back(fmt::format("{} ({})", path_, form_));
    return {};
  }

 private:
  Result<void> OnDocument(Document document) {
    const Json& json = document.json;
    if (json.contains(kRecordingKey))
      return document.As([this](const Field& header) { OnHeader(header); });
    if (json.contains("type") && !json.contains("kind")) return OnEvent(document);
    if (!StringAt(json, {"apiVersion"}).starts_with("audit.k8s.io/")) {
      return kube::ForEachObject(std::move(document), [this](const Document& object) {
        return OnObject(object, Type::kListed, {});
      });
    }

    form_ = "an audit log";
    const auto read = [this](const Field& event) {
      return ReadAuditEvent(event, writers_, capture_.remarks);
    };
    const bool is_list = StringAt(json, {"kind"}) == "EventList";
    for (std::size_t i = 0; i < (is_list ? At(json, {"items"}).size() : 1); ++i) {
      const bool is_item = is_list && json["items"].is_array();
      const Document event = is_item ? document.Part({"items", std::to_string(i)}) : document;
      ASSIGN_OR_RETURN(std::vector<Sighting> sightings, event.As(read));
      for (Sighting& sighting : sightings) {
        RETURN_IF_ERROR(Keep(std::move(sighting), event));
      }
    }
    return {};
  }

  void OnHeader(const Field& header) {
    if (const int version = header[kRecordingKey].Int(); version != kRecordingVersion)
      header[kRecordingKey].Refuse(
          fmt::format("this is recording format {}, and this Scrim reads format {}", version,
                      kRecordingVersion));
    form_ = kRecording;
    if (const std::optional<Time> started = header.Required("started").Moment())
      capture_.start = std::min(*started, capture_.start.value_or(*started));
  }

  /// Of a watch stream or a recording.
  Result<void> OnEvent(const Document& event) {
    static const Strings kTypes{"LISTED", "ADDED",  "MODIFIED", "DELETED", "BOOKMARK",
                                "ERROR",  "SYNCED", "RELISTED", "END"};
    if (form_ != kRecording) form_ = "a watch stream";
    std::optional<Time> at;
    ASSIGN_OR_RETURN(const std::size_t index, event.As([&at](const Field& field) {
      at = field["at"].Moment();
      const auto type = field.Required("type").Choice<std::size_t>(kTypes);
      if (type < 4) field.Required("object").Keys();
      return type;
    }));
    capture_.end = std::max(capture_.end, at);

    const std::string& type = kTypes[index];
    const std::string& kind = StringAt(event.json, {"resourceKind"});
    if (type == "SYNCED") capture_.kinds.insert(kind);
    if (type == "RELISTED")
      capture_.remarks.Skip(
          fmt::format("the order of changes to {}s in a gap of the recording", kind));
    if (type == "ERROR")
      capture_.remarks.Skip(fmt::format("whatever {} missed after its watch failed", path_));
    if (index >= 4) return {};
    const Type seen =
        std::array{Type::kListed, Type::kAdded, Type::kChanged, Type::kDeleted}[index];
    return kube::ForEachObject(event.Part({"object"}),
                               [&](const Document& object) { return OnObject(object, seen, at); });
  }

  Result<void> OnObject(const Document& object, Type type, std::optional<Time> at) {
    const std::string& kind = StringAt(object.json, {"kind"});
    const std::string& version = StringAt(object.json, {"apiVersion"});
    const kube::Resource* resource =
        ReplayedKind(version.find('/') == std::string::npos ? "" : Split(version, '/')[0], kind);
    if (resource == nullptr) {
      capture_.remarks.Skip(
          fmt::format("{} objects of {}, which a replay does not use", kind, version));
      return {};
    }
    if (form_ != kRecording)
      type = TellListFromChanges(type, kind + " " + kube::KeyOf(object.json).ToString());
    return Keep({.type = type, .resource = *resource, .object = object.json, .at = at}, object);
  }

  // kubectl does not mark the end of the list that a watch starts with, but the list is sorted, and
  // names nothing twice.
  Type TellListFromChanges(Type type, const std::string& name) {
    const bool goes_on = type == Type::kAdded ? listed_.empty() || name > *listed_.rbegin()
                                              : type == Type::kListed && !listed_.contains(name);
    listing_ = listing_ && goes_on;
    if (listing_) listed_.insert(name);
    if (listing_) return Type::kListed;
    return type == Type::kListed ? Type::kAdded : type;
  }

  Result<void> Keep(Sighting sighting, const Document& source) {
    const auto shaped = Decode(sighting.object, [&](const Field& object) {
      object["metadata"].Required("name").String();
      if (sighting.type != Type::kDeleted && sighting.type != Type::kPatched)
        fakes::CheckShape(*fakes::Kinds().Find(sighting.resource), object);
    });
    if (!shaped) return Fail("{}: {}", source.Place(shaped.error().path), shaped.error().message);

    if (sighting.resource.namespaced && kube::KeyOf(sighting.object).ns.empty())
      sighting.object["metadata"]["namespace"] = "default";
    const auto version =
        static_cast<std::uint64_t>(ParseInt(kube::VersionOf(sighting.object)).value_or(0));
    highest_ = std::max(highest_, version);
    sighting.order = version == 0 ? highest_ : version;
    sighting.file = capture_.sources.size();
    capture_.kinds.insert(sighting.resource.kind);
    capture_.sightings.push_back(std::move(sighting));
    return {};
  }

  static constexpr std::string_view kRecording = "a recording";

  Capture& capture_;
  const Writers& writers_;
  std::string path_;
  std::string_view form_ = "a dump";
  bool listing_ = true;
  std::set<std::string> listed_;
  std::uint64_t highest_ = 0;
};

Result<Strings> FilesAt(Files& files, const std::string& path, Remarks& remarks) {
  if (!files.IsFolder(path)) return Strings{path};
  Strings paths = ListDocuments(files, path).value_or(Strings());
  ASSIGN_OR_RETURN(const Strings all, files.List(path));
  for (const std::string& file : all) {
    // `kubectl cluster-info dump` has one of these for each Pod.
    if (std::ranges::count(paths, file) > 0 || file.ends_with("/logs.txt")) continue;
    ASSIGN_OR_RETURN(const std::string text, files.Read(file));
    const bool has_objects = (text.starts_with('{') || text.starts_with("apiVersion:")) &&
                             text.find("apiVersion") != std::string::npos;
    has_objects ? paths.push_back(file) : remarks.Skip(file + ", which is no capture");
  }
  return paths;
}

}  // namespace

const kube::Resource* ReplayedKind(const std::string& group, const std::string& name) {
  for (const kube::Resource* kind :
       {&kube::kNamespaces, &kube::kNodes, &kube::kServices, &kube::kEndpointSlices,
        &kube::kEndpoints, &kube::kPods, &kube::kDeployments, &kube::kQuotas, &model::kGameServers,
        &model::kGameServerSets, &model::kFleets, &model::kAutoscalers}) {
    if (kind->group == group && (kind->kind == name || kind->plural == name)) return kind;
  }
  return nullptr;
}

Result<Capture> ReadCapture(Files& files, const Strings& paths, const Writers& writers) {
  Capture capture;
  for (const std::string& path : paths) {
    ASSIGN_OR_RETURN(const Strings listed, FilesAt(files, path, capture.remarks));
    for (const std::string& file : listed) {
      ASSIGN_OR_RETURN(std::string bytes, files.Read(file));
      RETURN_IF_ERROR(CaptureFile(capture, writers, file).Read(std::move(bytes)));
    }
  }
  if (!capture.sightings.empty()) return capture;

  std::string why;
  for (const auto& [what, count] : capture.remarks.skipped) why += "\n  skipped: " + what;
  return Fail("{}: there is nothing to replay, such as a Service, Fleet or GameServer{}",
              Join(paths), why);
}

}  // namespace scrim::scenarios
