#include "kube/meta.h"
#include "scenarios/engine/match.h"
#include "scenarios/engine/steps/steps.h"

namespace scrim::scenarios {
namespace {

Result<void> ProbeCount(const Expect& step, const std::string& subject,
                        const std::vector<kube::ObjectPtr>& objects, Redaction redaction) {
  int count = 0;
  std::string example;
  for (const kube::ObjectPtr& object : objects) {
    if (!step.selector.Matches(kube::LabelsOf(*object))) continue;
    const std::optional<std::string> mismatch = Mismatch(step.has, *object, redaction);
    if (!mismatch) ++count;
    if (mismatch && example.empty())
      example = fmt::format("; not counted: {} {}", kube::KeyOf(*object).name, *mismatch);
  }
  if (const auto mismatch = Mismatch(step.count, count, {}, "count"))
    return Fail("{} {}{}", subject, *mismatch, example);
  return {};
}

}  // namespace

Result<void> Probe(Stage& stage, const Expect& step) {
  ASSIGN_OR_RETURN(const kube::Key key, stage.KeyOf(step.ref));
  ASSIGN_OR_RETURN(const std::vector<kube::ObjectPtr> objects,
                   stage.world().Read(step.ref.resource, key));
  const std::string subject = Describe(step.ref.resource, key);
  const Redaction redaction = stage.trace().RedactionOf();
  if (key.name.empty()) return ProbeCount(step, subject, objects, redaction);
  if (step.absent)
    return objects.empty() ? Result<void>() : Fail("{}: want it absent, but it exists", subject);
  if (objects.empty()) return Fail("{} does not exist", subject);
  if (const auto mismatch = Mismatch(step.has, *objects[0], redaction))
    return Fail("{} {}", subject, *mismatch);
  return {};
}

}  // namespace scrim::scenarios
