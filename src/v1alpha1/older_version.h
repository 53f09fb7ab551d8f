#pragma once

#include "apiserver/view.h"

// `stable.agones.dev/v1alpha1`, as Agones last served it.
namespace scrim::v1alpha1 {

/// A kind that is its v1 self, but for the prefix of its keys and some fields that came later.
class OlderVersion final : public apiserver::Converter {
 public:
  /// `newer_fields` are paths such as `spec.ports.*.range`, where `*` is each item of a list.
  OlderVersion(kube::Resource stored, const Strings& newer_fields);

  const kube::Resource& shown() const override { return shown_; }
  const kube::Resource& stored() const override { return stored_; }
  Json Schema() const override;
  Json Columns() const override;
  Json Show(Json stored) const override;
  Json Store(Json shown, const Json& old) const override;
  std::string StoredLabelKey(const std::string& shown) const override;

 private:
  kube::Resource stored_;
  kube::Resource shown_;
  std::vector<Strings> hidden_;
};

}  // namespace scrim::v1alpha1
