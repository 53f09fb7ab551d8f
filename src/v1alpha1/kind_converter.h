#pragma once

#include "apiserver/converting_storage.h"

// `stable.agones.dev/v1alpha1`, as Agones last served it.
namespace scrim::v1alpha1 {

/// Converts a kind that differs from v1 only in the prefix of its keys and in lacking newer fields.
class KindConverter final : public apiserver::VersionConverter {
 public:
  /// `newer_fields` are paths such as `spec.ports.*.range`, where `*` is each item of a list.
  KindConverter(kube::Resource stored, const Strings& newer_fields);

  const kube::Resource& served() const override { return served_; }
  const kube::Resource& stored() const override { return stored_; }
  Json Schema() const override;
  Json Columns() const override;
  Json ToServed(Json stored) const override;
  Json ToStored(Json served, const Json& old) const override;
  std::string StoredLabelKey(const std::string& served) const override;

 private:
  kube::Resource stored_;
  kube::Resource served_;
  std::vector<Strings> hidden_fields_;
};

}  // namespace scrim::v1alpha1
