#include "sdk/rest_request.h"

#include "base/url.h"
#include "sdk/rpcs.h"

namespace scrim::sdk {
namespace {

std::string KebabCase(std::string_view name) {
  std::string kebab;
  for (const char c : name) {
    if (c >= 'A' && c <= 'Z' && !kebab.empty()) kebab += '-';
    kebab += c;
  }
  return Lowercase(kebab);
}

}  // namespace

http::Request ReadRestRequest(const Field& call, const Field& arguments) {
  Strings names;
  for (const Rpc& rpc : AllRpcs()) names.push_back(KebabCase(rpc.name));
  const auto found = std::ranges::find(names, call.String());
  if (found == names.end()) {
    call.Refuse(
        fmt::format("unknown call {}{}", Quote(call.String()), Suggest(call.String(), names)));
    return {};
  }
  const Rpc& rpc = AllRpcs()[found - names.begin()];
  const std::unique_ptr<Message> message(rpc.request->New());
  const auto& type = *BodyOf(*message).GetDescriptor();
  Strings keys;
  for (int i = 0; i < type.field_count(); ++i) keys.push_back(type.field(i)->name());
  arguments.AllowOnly(keys, "argument");

  http::Request request{std::string(rpc.verb), std::string(rpc.route)};
  request.body = arguments.present() ? Dump(arguments.json()) : "{}";
  if (const std::size_t hole = request.path.find("{}"); hole != std::string::npos) {
    if (!arguments[keys[0]].present())
      call.Refuse(fmt::format("{} needs args.{}", *found, keys[0]));
    request.path.replace(hole, 2, PercentEncode(arguments[keys[0]].String()));
  }
  return request;
}

}  // namespace scrim::sdk
