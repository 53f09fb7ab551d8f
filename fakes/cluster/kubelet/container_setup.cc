#include "fakes/cluster/kubelet/container_setup.h"

#include <re2/re2.h>

namespace scrim::fakes {
namespace {

std::optional<std::string> DescribeMissing(const ConfigReference& reference, const std::string& ns,
                                           const kube::Reply& reply) {
  const std::string& kind = reference.resource->kind;
  std::string cause;
  if (kube::Failed(reply, kube::Status::kNotFound)) {
    cause = fmt::format("{} {} not found", Lowercase(kind), Quote(reference.name));
  } else if (!reply) {
    cause = reply.error().message;
  } else if (!reference.key.empty() && !(*reply)["data"].contains(reference.key) &&
             !(*reply)["binaryData"].contains(reference.key)) {
    cause =
        fmt::format("couldn't find key {} in {} {}/{}", reference.key, kind, ns, reference.name);
  } else {
    return std::nullopt;
  }
  if (reference.volume.empty()) return cause;
  return fmt::format("MountVolume.SetUp failed for volume {} : {}", Quote(reference.volume), cause);
}

}  // namespace

bool ContainerSetup::IsValidImageName(const std::string& image) {
  // A host, a path in lower case, a tag and a digest.
  static const LazyRE2 kReference{
      R"((([A-Za-z0-9.-]+|\[[0-9a-fA-F:]+\])(:[0-9]+)?/)?[a-z0-9]+(([._/]|__|-+)[a-z0-9]+)*)"
      R"((:\w[\w.-]*)?(@[A-Za-z][A-Za-z0-9+._-]*:[0-9a-fA-F]{32,})?)"};
  const auto [known, is_new] = valid_names_.try_emplace(image);
  if (is_new) known->second = RE2::FullMatch(image, *kReference);
  return known->second;
}

Future<std::optional<WaitingState>> ContainerSetup::PullImage(const std::string& node,
                                                              const Container& container) {
  using Pulled = std::optional<WaitingState>;
  const std::string& image = container.image;
  if (!IsValidImageName(image))
    return WaitingState{"InvalidImageName", "couldn't parse image name " + Quote(image)};
  const ImageScript& script = containers_.ScriptOf(image);
  if (!script.pull && !script.pull_fails) return std::nullopt;
  NodeImages& images = images_by_node_[node];
  if (container.never_pulls && !images.pulled_at.contains(image))
    return WaitingState{
        "ErrImageNeverPull",
        fmt::format("image {} is not present with pull policy of Never", Quote(image))};
  if (script.pull_fails)
    return WaitingState{"ErrImagePull", "failed to pull image " + Quote(image)};
  const Time now = runtime_.Now();
  if (!images.pulled_at.contains(image)) {
    images.pulling_until = std::max(now, images.pulling_until) + script.pull->Draw(runtime_);
    images.pulled_at[image] = images.pulling_until;
  }
  const Time pulled_at = images.pulled_at[image];
  if (pulled_at <= now) return std::nullopt;
  return Future<Pulled>::From([&](Future<Pulled>::Callback done) {
    return runtime_.After(pulled_at - now, [done = std::move(done)] { done(std::nullopt); });
  });
}

Future<std::optional<std::string>> ContainerSetup::FindMissing(
    const std::string& ns, std::vector<ConfigReference> references, std::size_t first) {
  using Missing = std::optional<std::string>;
  if (first == references.size()) return std::nullopt;
  const kube::Request read{.resource = *references[first].resource,
                           .key = {ns, references[first].name}};
  return kube::Call(api_, read)
      .Then<Missing>([this, ns, first, references = std::move(references)](
                         const kube::Reply& reply) -> Future<Missing> {
        // References to one object usually follow each other, and need one read.
        std::size_t next = first;
        for (;
             next < references.size() && references[next].resource == references[first].resource &&
             references[next].name == references[first].name;
             ++next) {
          if (Missing missing = DescribeMissing(references[next], ns, reply)) return missing;
        }
        return FindMissing(ns, references, next);
      });
}

}  // namespace scrim::fakes
