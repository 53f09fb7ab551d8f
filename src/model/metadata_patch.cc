#include "model/metadata_patch.h"

#include "kube/names.h"

namespace scrim::model {

bool MetadataPatch::IsAppliedTo(const GameServer& server) const {
  return std::ranges::includes(server.labels, labels) &&
         std::ranges::includes(server.annotations, annotations);
}

void MetadataPatch::ApplyTo(GameServer& server) const {
  for (const auto& [key, value] : labels) server.labels[key] = value;
  for (const auto& [key, value] : annotations) server.annotations[key] = value;
}

kube::Violations MetadataPatch::Violations() const {
  kube::Violations found;
  for (const auto& [key, value] : labels) {
    if (!kube::IsQualifiedName(key) || !kube::IsLabelValue(value))
      found.push_back(
          {"labels", fmt::format("{}: {} is not a valid label", Quote(key), Quote(value))});
  }
  for (const auto& [key, value] : annotations) {
    if (!kube::IsQualifiedName(Lowercase(key)))
      found.push_back({"annotations", Quote(key) + " is not a valid key"});
  }
  return found;
}

MetadataPatch ReadMetadataPatch(const Field& field) {
  MetadataPatch patch{field["labels"].Map(), field["annotations"].Map()};
  for (const kube::Violation& violation : patch.Violations())
    field[violation.path].Invalid(violation.message);
  return patch;
}

}  // namespace scrim::model
