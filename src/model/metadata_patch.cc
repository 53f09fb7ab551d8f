#include "model/metadata_patch.h"

#include "kube/names.h"

namespace scrim::model {

bool MetadataPatch::IsOn(const GameServer& server) const {
  return std::ranges::includes(server.labels, labels) &&
         std::ranges::includes(server.annotations, annotations);
}

void MetadataPatch::ApplyTo(GameServer& server) const {
  for (const auto& [key, value] : labels) server.labels[key] = value;
  for (const auto& [key, value] : annotations) server.annotations[key] = value;
}

MetadataPatch ReadMetadataPatch(const Field& field) {
  MetadataPatch patch{field["labels"].Map(), field["annotations"].Map()};
  for (const auto& [key, value] : patch.labels) {
    if (!kube::IsQualifiedName(key) || !kube::IsLabelValue(value))
      field["labels"].Invalid(fmt::format("{}: {} is not a valid label", Quote(key), Quote(value)));
  }
  for (const auto& [key, value] : patch.annotations) {
    if (!kube::IsQualifiedName(Lowercase(key)))
      field["annotations"].Invalid(Quote(key) + " is not a valid key");
  }
  return patch;
}

}  // namespace scrim::model
