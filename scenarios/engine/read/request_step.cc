#include "scenarios/engine/read/fields.h"

namespace scrim::scenarios {
namespace {

HostPort ReadHost(const Field& field, const std::string& text) {
  const std::optional<HostPort> host = HostPort::Parse(text);
  if (!host || host->host.empty())
    field.Invalid(Quote(text) + " is not address:port, such as 10.0.0.1:80 or [fd00::1]:80");
  return host.value_or(HostPort());
}

decltype(RequestStep::expected) ReadExpectedRouting(const Field& body) {
  const std::string key = RequireOneKeyOf(body, {"reaches", "reachesPods", "status", "refused"});
  const Field field = body.Required(key);
  if (key == "reaches") {
    std::set<HostPort> hosts;
    for (const Field& host : field.Items()) hosts.insert(ReadHost(host, host.String()));
    if (hosts.empty()) field.Invalid("is empty; use status: 503 for no host, or 404 for no route");
    return hosts;
  }
  if (key == "reachesPods") {
    field.AllowOnly({"selector", "port", "namespace"});
    return RequestStep::SelectedPods{ReadSelectorText(field.Required("selector")),
                                     ReadNamespace(field["namespace"], "default"),
                                     field.Required("port").Int(0, 1, 65535)};
  }
  if (key == "refused") {
    RequireTrue(field);
    return fakes::RoutingResult::kRefused;
  }
  const int status = field.Int();
  if (status != 404 && status != 503)
    field.Invalid(
        "must be 404 (no route) or 503 (no host); for a request that gets through, use reaches");
  return status;
}

}  // namespace

RequestStep ReadRequestStep(const Field& step, const Field& body) {
  body.AllowOnly({"host", "listener", "path", "headers", "caller", "protocol", "upstreamProtocol",
                  "reaches", "reachesPods", "status", "refused", "zones", "within", "throughout",
                  "background"});

  RequestStep request_step;
  fakes::ProxyRequest& request = request_step.request;
  request = {body["listener"].Choice<fakes::ProxyRequest::ListenerSide>({"internal", "external"}),
             body.Required("host").String(), body["path"].String("/"), body["headers"].Map(),
             body["caller"].String()};
  if (request.host.empty() || request.host.find_first_of("/ ") != std::string::npos)
    body["host"].Invalid("must be a host name, with an optional :port");
  if (!request.path.starts_with('/')) body["path"].Invalid("must start with /");
  const auto has_header = [&request](std::string_view name) {
    return std::ranges::any_of(request.headers,
                               [&](const auto& header) { return Lowercase(header.first) == name; });
  };
  if (has_header("host")) body["headers"].Invalid("may not hold Host; that is the step's own host");
  // A caller with a certificate also sends its name in Kuscia-Source, unless the step sets that.
  if (!has_header("kuscia-source") && !request.certificate_name.empty())
    request.headers["Kuscia-Source"] = request.certificate_name;
  enum class Protocol { kHttp1, kHttp2, kGrpc };
  const auto protocol = body["protocol"].Choice<Protocol>({"http1", "http2", "grpc"});
  if (protocol != Protocol::kHttp1) request.version = fakes::HttpVersion::kHttp2;
  if (protocol == Protocol::kGrpc && !has_header("content-type"))
    request.headers["Content-Type"] = "application/grpc";
  request_step.expected = ReadExpectedRouting(body);
  if (const Field upstream = body["upstreamProtocol"]; upstream.present()) {
    request_step.upstream_version = upstream.Choice<fakes::HttpVersion>({"http1", "http2"});
    if (std::holds_alternative<int>(request_step.expected))
      upstream.Invalid("needs reaches or reachesPods");
  }
  for (const auto& [host, zone] : body["zones"].Map())
    request_step.zones[ReadHost(body["zones"][host], host)] = zone;
  request_step.timing = ReadCheckTiming(step, body);
  return request_step;
}

}  // namespace scrim::scenarios
