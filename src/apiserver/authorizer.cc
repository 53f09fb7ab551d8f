#include "apiserver/authorizer.h"

namespace scrim::apiserver {
namespace {

const kube::Resource kReviews{"authorization.k8s.io", "v1", "subjectaccessreviews",
                              "SubjectAccessReview", false};

constexpr std::size_t kMaxDecisions = 4096;

Json ReviewSpec(const UserInfo& user, const RequestInfo& info) {
  // RBAC can grant a list or watch of one object by its name.
  constexpr std::string_view kByName = "metadata.name=";
  const std::string fields = ValueOf(info.query, "fieldSelector");
  const bool selects_one_name = (info.verb == "list" || info.verb == "watch") &&
                                info.key.name.empty() && fields.starts_with(kByName) &&
                                fields.find(',') == std::string::npos;
  return {{"user", user.name},
          {"uid", user.uid},
          {"groups", user.groups},
          {"extra", user.extra},
          {"resourceAttributes",
           {{"verb", info.verb},
            {"group", info.resource.group},
            {"version", info.resource.version},
            {"resource", info.resource.plural},
            {"subresource", info.subresource},
            {"namespace", info.key.ns},
            {"name", selects_one_name ? fields.substr(kByName.size()) : info.key.name}}}};
}

}  // namespace

Future<ApiResult<>> Authorizer::Authorize(const UserInfo& user, const RequestInfo& info) {
  if (info.resource.plural.empty() || std::ranges::count(user.groups, "system:masters") > 0)
    return {};
  const Json spec = ReviewSpec(user, info);
  const std::string cache_key = Dump(spec);
  const auto cached = decisions_.find(cache_key);
  if (cached != decisions_.end() && runtime_.Now() < cached->second.expiry)
    return cached->second.result;
  const kube::Status error{
      kube::Status::kForbidden, "Forbidden",
      fmt::format("the user {} cannot {} {} in {}", Quote(user.name), info.verb,
                  info.resource.Name(),
                  info.key.ns.empty() ? "all namespaces" : "the namespace " + info.key.ns)};
  const kube::Request review{
      .verb = kube::Verb::kCreate,
      .resource = kReviews,
      .body = {{"apiVersion", kReviews.ApiVersion()}, {"kind", kReviews.kind}, {"spec", spec}}};
  const auto decide = [this, cache_key, error](const kube::Reply& reply) -> ApiResult<> {
    if (!reply) {
      return tl::unexpected(kube::Status{.message = "cannot ask whether the request is allowed: " +
                                                    reply.error().message});
    }
    ApiResult<> result =
        At(*reply, {"status", "allowed"}) == true ? ApiResult<>() : tl::unexpected(error);
    if (decisions_.size() >= kMaxDecisions) decisions_.clear();
    decisions_[cache_key] = {result, runtime_.Now() + kCacheTime};
    return result;
  };
  return kube::Call(api_, review).Then<ApiResult<>>(decide);
}

}  // namespace scrim::apiserver
