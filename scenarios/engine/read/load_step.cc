#include "scenarios/engine/demand/demand_csv.h"
#include "scenarios/engine/load/arrivals.h"
#include "scenarios/engine/read/fields.h"
#include "sdk/rest_request.h"

namespace scrim::scenarios {
namespace {

constexpr double kMaxRequestsPerLoad = 100'000'000;

double ReadRate(const Field& rate, double least) {
  if (rate.json().is_number() && rate.json() >= least && rate.json() <= kMaxRequestsPerSecond)
    return rate.json().number<double>();
  rate.Invalid(fmt::format("must be a number of allocations a second, {} and up to {}",
                           least > 0 ? "above 0" : "from 0", kMaxRequestsPerSecond));
  return 1;
}

DemandCurve ReadDemand(const Field& demand, const StepReadContext& context) {
  if (demand.json().is_object()) {
    demand.AllowOnly({"file"});
    const Result<DemandCurve> curve = context.read_demand_file(demand.Required("file").String());
    if (!curve) demand["file"].Refuse(curve.error().message);
    return curve.value_or(DemandCurve(1));
  }
  if (!demand.json().is_array() || demand.json().empty()) return {{0s, ReadRate(demand, 0)}};
  DemandCurve curve;
  for (const Field& point : demand.Items()) {
    point.AllowOnly({"at", "rate"});
    const Duration at = point.Required("at").AsDuration();
    if (!curve.empty() && at < curve.back().at)
      point["at"].Invalid("must not be before the point above");
    curve.push_back({at, ReadRate(point.Required("rate"), 0)});
  }
  return curve;
}

/// Before its first point and after its last, a curve keeps their rates.
void ReadArrivals(const Field& body, const StepReadContext& context, LoadStep& load) {
  if (RequireOneKeyOf(body, {"rate", "demand"}) == "rate") {
    load.rate = ReadRate(body.Required("rate"), 1e-6);
  } else {
    load.demand = ReadDemand(body.Required("demand"), context);
  }
  DemandCurve& curve = load.demand;
  load.span = curve.size() > 1 && !body["for"].present()
                  ? fakes::DurationRange{curve.back().at, curve.back().at}
                  : ReadDurationRange(body.Required("for"));
  load.duration = load.span.most;
  if (load.span.least == 0s) body["for"].Invalid("must be longer than 0");
  if (!curve.empty() && curve.front().at > 0s)
    curve.insert(curve.begin(), {0s, curve.front().rate});
  if (!curve.empty() && curve.back().at < load.duration)
    curve.push_back({load.duration, curve.back().rate});
  const double requests = ExpectedRequests(load);
  if (requests < 1 && body["demand"].json().contains("file"))
    body["demand"].Invalid(
        fmt::format("gives {:.2g} requests in {}; check the file's times and units", requests,
                    FormatDuration(load.duration)));
  if (requests > kMaxRequestsPerLoad)
    body.Invalid(fmt::format("would make {:.0f} requests, and the limit is {:.0f}", requests,
                             kMaxRequestsPerLoad));
}

LoadStep::Retry ReadRetry(const Field& field) {
  field.AllowOnly({"every", "for"});
  const LoadStep::Retry retry{ReadDurationRange(field.Required("every")),
                              ReadDurationRange(field.Required("for"))};
  if (retry.every.least < 10ms) field["every"].Invalid("must be at least 10ms");
  if (retry.duration.most < retry.every.least) field["for"].Invalid("must not be less than every");
  return retry;
}

std::optional<RequestLimit> ReadRequestLimit(const Field& limit) {
  if (!limit.present()) return std::nullopt;
  const std::string& text = limit.json().text();
  if (!text.ends_with('%')) return RequestLimit{static_cast<double>(limit.Int())};
  const Json percent = ParseJson(text.substr(0, text.size() - 1)).value_or(Json());
  if (!percent.is_number() || percent < 0 || percent > 100)
    limit.Invalid("must be a number, or a percentage such as 0.5%");
  return RequestLimit{percent.number_or(0.0), true};
}

}  // namespace

LoadStep ReadLoadStep(const Field& step, const Field& body, const StepReadContext& context) {
  body.AllowOnly({"spec", "namespace", "rate", "demand", "for", "match", "retry", "release",
                  "maxRefused", "maxInterrupted", "maxWait", "background", "via", "wait"});
  LoadStep load{.request = ReadAllocationCreateRequest(body),
                .via = ReadAllocationRoute(body["via"]),
                .background = step["background"].Bool() || body["background"].Bool()};
  ReadArrivals(body, context, load);
  if (body["match"].present()) load.match = ReadDurationRange(body["match"]);
  if (body["retry"].present()) load.retry = ReadRetry(body["retry"]);
  if (const Field release = body["release"]; release.present()) {
    if (!load.match) release.Invalid("ends a match, so the load needs match");
    release.AllowOnly({"call", "args"});
    load.release = sdk::ReadRestRequest(release.Required("call"), release["args"]);
  }
  load.max_refused = ReadRequestLimit(body["maxRefused"]);
  load.max_interrupted = ReadRequestLimit(body["maxInterrupted"]);
  if (body["maxWait"].present()) load.max_wait = body["maxWait"].AsDuration();
  return load;
}

}  // namespace scrim::scenarios
