#include "sdk/rest_handler.h"

#include <nlohmann/json.hpp>

#include <sstream>

#include "agones/beta.pb.h"
#include "base/rpc_errors.h"
#include "base/url.h"
#include "sdk/message_json.h"

namespace scrim::sdk {
namespace {

using rpc::Code;

/// Some clients escape the colon of `:addValue`.
std::string WithPlainColons(std::string path) {
  for (std::size_t at = path.find('%'); at != std::string::npos; at = path.find('%', at + 1)) {
    if (Lowercase(path.substr(at, 3)) == "%3a") path.replace(at, 3, ":");
  }
  return path;
}

/// The part of `path` that matches the route's `{}`, or "" if it has none; nullopt on a mismatch.
std::optional<std::string_view> MatchRoute(std::string_view route, std::string_view path) {
  const std::size_t placeholder = route.find("{}");
  if (placeholder == std::string_view::npos)
    return route == path ? std::optional("") : std::nullopt;
  const std::string_view tail = route.substr(placeholder + 2);
  if (path.size() < placeholder + tail.size() || !path.starts_with(route.substr(0, placeholder)) ||
      !path.ends_with(tail))
    return std::nullopt;
  const std::string_view name = path.substr(placeholder, path.size() - placeholder - tail.size());
  return name.find('/') == std::string_view::npos ? std::optional(name) : std::nullopt;
}

/// The mask comes from the query, or else from the body's keys.
rpc::StatusOr<void> ReadMask(const std::string& query, const Json& body,
                             agones::dev::sdk::beta::UpdateListRequest& request) {
  const std::optional<StringMap> parameters = ParseQuery(query);
  if (!parameters) return rpc::Refuse(Code::kInvalidArgument, "the query has a broken escape");
  const std::string given =
      ValueOf(*parameters, "updateMask") + ValueOf(*parameters, "update_mask");
  google::protobuf::FieldMask& mask = *request.mutable_update_mask();
  // "name" changes nothing, while a mask with no paths would merge every field that is set.
  for (const std::string& path : Split(given.empty() ? "name" : given, ',')) mask.add_paths(path);
  for (const auto& [key, value] : body.members()) {
    if (request.list().GetDescriptor()->FindFieldByName(key) == nullptr)
      return rpc::Refuse(Code::kInvalidArgument, "a list has no field {}", Quote(key));
    if (given.empty()) mask.add_paths(key);
  }
  return {};
}

rpc::StatusOr<Json> ReadBody(std::string_view text, Message& message) {
  const Result<Json> body = Trim(text).empty() ? Json::object() : ParseJson(text);
  if (!body) return rpc::Refuse(Code::kInvalidArgument, "the body is {}", body.error().message);
  const auto read = Decode(*body, [&message](const Field& field) { ReadMessage(field, message); });
  if (!read) return rpc::Refuse(Code::kInvalidArgument, "{}", read.error().message);
  return *body;
}

http::Response ResponseFor(rpc::StatusOr<rpc::Reply> reply) {
  if (!reply) return rpc::ErrorResponse(reply.error());
  return {200, std::move(reply->message), "application/json", std::move(reply->stream)};
}

}  // namespace

Future<http::Response> RestHandler::Serve(const http::Request& request) {
  if (request.path == "/health" && request.body.empty() &&
      !request.headers.contains("transfer-encoding")) {
    return http::Response{400};
  }
  const rpc::StatusOr<DecodedCall> call = DecodeRequest(request);
  if (!call) {
    return ResponseFor(tl::unexpected(call.error()));
  }
  return service_.Call(*call->rpc, *call->message, {WireFormat::kJson, protocol_})
      .Then<http::Response>(ResponseFor);
}

bool RestHandler::ConsumeBodyChunk(std::string_view path, const std::string& body) {
  if (path != "/health" || Trim(body).empty()) return false;
  const rpc::StatusOr<DecodedCall> call = ReadPings(body);
  if (!call) return false;
  service_.Call(*call->rpc, *call->message, {WireFormat::kJson, protocol_}).TakeIfReady();
  return true;
}

rpc::StatusOr<RestHandler::DecodedCall> RestHandler::DecodeRequest(const http::Request& request) {
  // A client that can only post forms names the method in a header, or else may use a GET route.
  const bool form = request.method == "POST" &&
                    ValueOf(request.headers, "content-type") == "application/x-www-form-urlencoded";
  const std::string override = form ? ValueOf(request.headers, "x-http-method-override") : "";
  const std::string method = override.empty() ? request.method : Uppercase(override);
  const std::string path = WithPlainColons(request.path);
  const Rpc* chosen = nullptr;
  std::optional<std::string_view> name;
  bool path_known = false;
  for (const Rpc& rpc : AllRpcs()) {
    const auto match = MatchRoute(rpc.route, path);
    if (!match) continue;
    path_known = true;
    const bool exact = rpc.http_method == method;
    if (exact || (form && method == "POST" && rpc.http_method == "GET")) {
      chosen = &rpc;
      name = match;
    }
    if (exact) break;
  }
  if (chosen == nullptr && path_known)
    return rpc::Refuse(Code::kUnimplemented, "Method Not Allowed");
  if (chosen == nullptr) return rpc::Refuse(Code::kNotFound, "Not Found");
  if (chosen->call_type == Rpc::CallType::kHealth) return ReadPings(request.body);
  return ReadCall(*chosen, PercentDecode(*name), request);
}

rpc::StatusOr<RestHandler::DecodedCall> RestHandler::ReadCall(
    const Rpc& rpc, const std::optional<std::string>& name, const http::Request& request) {
  if (!name || ParseJson(Dump(*name)) != *name)  // Dump changes only what is not UTF-8.
    return rpc::Refuse(Code::kInvalidArgument, "the path has a broken escape");
  std::unique_ptr<Message> message(rpc.request_prototype->New());
  Message& body = RestBodyOf(*message);
  if (rpc.http_method != "GET") {
    ASSIGN_OR_RETURN(const Json json, ReadBody(request.body, body));
    if (auto* update = dynamic_cast<agones::dev::sdk::beta::UpdateListRequest*>(message.get())) {
      RETURN_IF_ERROR(ReadMask(request.query, json, *update));
    }
  }
  if (rpc.route.find("{}") != std::string_view::npos)
    body.GetReflection()->SetString(&body, body.GetDescriptor()->field(0), *name);
  return DecodedCall{&rpc, std::move(message)};
}

// The body is any number of objects. They arrive together, so they count as one ping.
rpc::StatusOr<RestHandler::DecodedCall> RestHandler::ReadPings(const std::string& body) {
  const Rpc& rpc = *std::ranges::find(AllRpcs(), Rpc::CallType::kHealth, &Rpc::call_type);
  std::istringstream pings(body.substr(0, body.find('\0')));  // A C client may send its NUL.
  for (nlohmann::json ping; !(pings >> std::ws).eof();) {
    try {
      pings >> ping;
    } catch (const nlohmann::json::exception&) {
      ping = nullptr;
    }
    if (!ping.is_object())
      return rpc::Refuse(Code::kInvalidArgument, "a ping must be a JSON object");
  }
  return DecodedCall{&rpc, std::unique_ptr<Message>(rpc.request_prototype->New())};
}

}  // namespace scrim::sdk
