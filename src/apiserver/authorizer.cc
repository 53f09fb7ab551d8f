#include "apiserver/authorizer.h"

namespace scrim::apiserver {
namespace {

const kube::Resource kReviews{"authorization.k8s.io", "v1", "subjectaccessreviews",
                              "SubjectAccessReview", false};

constexpr std::size_t kMaxAnswers = 4096;

Json ReviewSpec(const User& user, const Route& route) {
  // RBAC can grant a list or watch of one object by its name.
  constexpr std::string_view kByName = "metadata.name=";
  const std::string fields = ValueOf(route.query, "fieldSelector");
  const bool of_one = (route.verb == "list" || route.verb == "watch") && route.key.name.empty() &&
                      fields.starts_with(kByName) && fields.find(',') == std::string::npos;
  return {{"user", user.name},
          {"uid", user.uid},
          {"groups", user.groups},
          {"extra", user.extra},
          {"resourceAttributes",
           {{"verb", route.verb},
            {"group", route.resource.group},
            {"version", route.resource.version},
            {"resource", route.resource.plural},
            {"subresource", route.subresource},
            {"namespace", route.key.ns},
            {"name", of_one ? fields.substr(kByName.size()) : route.key.name}}}};
}

}  // namespace

std::optional<Outcome<>> Authorizer::Known(const User& user, const Route& route) const {
  if (route.resource.plural.empty() || std::ranges::count(user.groups, "system:masters") > 0)
    return Outcome<>();
  const auto answer = answers_.find(Dump(ReviewSpec(user, route)));
  if (answer == answers_.end() || runtime_.Now() >= answer->second.expiry) return std::nullopt;
  return answer->second.outcome;
}

Handle Authorizer::Review(const User& user, const Route& route, Done done) {
  const Json spec = ReviewSpec(user, route);
  const kube::Status refusal{
      kube::Status::kForbidden, "Forbidden",
      fmt::format("the user {} cannot {} {} in {}", Quote(user.name), route.verb,
                  route.resource.Name(),
                  route.key.ns.empty() ? "all namespaces" : "the namespace " + route.key.ns)};
  return api_.Send(
      {.verb = kube::Verb::kCreate,
       .resource = kReviews,
       .body = {{"apiVersion", kReviews.ApiVersion()}, {"kind", kReviews.kind}, {"spec", spec}}},
      [this, question = Dump(spec), refusal, done = std::move(done)](const kube::Reply& reply) {
        if (!reply) {
          return done(tl::unexpected(kube::Status{
              .message = "cannot ask whether the request is allowed: " + reply.error().message}));
        }
        const Outcome<> outcome =
            At(*reply, {"status", "allowed"}) == true ? Outcome<>() : tl::unexpected(refusal);
        if (answers_.size() >= kMaxAnswers) answers_.clear();
        answers_[question] = {outcome, runtime_.Now() + kCacheTime};
        done(outcome);
      });
}

}  // namespace scrim::apiserver
