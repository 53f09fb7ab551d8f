#include "base/field.h"

#include <algorithm>

namespace scrim::inline base {
namespace {

struct Location {
  JsonPath path;
  std::string text;  // As in `spec.ports[0].name`.
};

// Paths are needed only for errors, so a Field carries none and we search for its address.
bool Locate(const Json& from, const Json* target, Location& location) {
  if (&from == target) return true;
  for (std::size_t i = 0; i < from.elements().size(); ++i) {
    if (!Locate(from[i], target, location)) continue;
    location.path.insert(location.path.begin(), std::to_string(i));
    location.text.insert(0, fmt::format("[{}]", i));
    return true;
  }
  for (const auto& [key, value] : from.members()) {
    if (!Locate(value, target, location)) continue;
    location.path.insert(location.path.begin(), key);
    location.text.insert(0, "." + OneLine(key));
    return true;
  }
  return false;
}

std::string Describe(const Json& value) {
  if (value.is_object()) return "a map";
  if (value.is_array()) return "a list";
  if (value.is_string()) return "the string " + Quote(value.text());
  return fmt::format("the {} {}", value.type_name(), Dump(value));
}

}  // namespace

void Field::Report(std::string_view wanted) const {
  Invalid(fmt::format("must be {}, not {}", wanted, Describe(json())));
}

void Field::ReportUnquoted(std::string_view wanted) const {
  if (!json().is_string() && !json().is_number()) return Report(wanted);
  Invalid(fmt::format("must be {}, not a {}", wanted, json().type_name()));
}

Field Field::Required(std::string_view key) const {
  const Field child = (*this)[key];
  if (!child.present()) Invalid(fmt::format("needs {}", Quote(key)));
  return child;
}

std::string Field::String(std::string_view fallback) const {
  if (json().is_string()) return json().text();
  if (present()) ReportUnquoted(json().is_structured() ? "a string" : "a string (quote it)");
  return std::string(fallback);
}

bool Field::Bool(bool fallback) const {
  return Expect(json().is_boolean(), "true or false") ? json() == true : fallback;
}

std::int64_t Field::Int64(std::int64_t fallback, std::int64_t least, std::int64_t most) const {
  if (!Expect(json().is_integer(), "a whole number")) return fallback;
  const auto value = json().number<std::int64_t>();
  const bool wrapped = json().type() == Json::Type::kLargeInt;
  if (!wrapped && value >= least && value <= most) return value;
  Invalid(fmt::format("must be between {} and {}, not {}", least, most, Dump(json())));
  return fallback;
}

int Field::Int(int fallback, int least, int most) const {
  return static_cast<int>(Int64(fallback, least, most));
}

Duration Field::AsDuration(Duration fallback) const {
  if (json() == 0) return {};
  if (!Expect(json().is_string(), "a duration with a unit, such as 10s")) return fallback;
  const Result<Duration> span = ParseDuration(String());
  if (!span) Invalid(span.error().message);
  return span.value_or(fallback);
}

std::optional<Time> Field::AsTime() const {
  if (!present()) return std::nullopt;
  const std::optional<Time> time = ParseTime(String());
  if (!time) Invalid("must be a time such as 2030-01-31T12:00:00Z");
  return time;
}

Strings Field::StringList() const {
  Strings strings;
  for (const Field& item : Items()) {
    if (!item.present()) item.Invalid("must be a string, not empty");
    strings.push_back(item.String());
  }
  return strings;
}

StringMap Field::Map() const {
  StringMap map;
  if (!ExpectUnquoted(json().is_object(), "a map")) return map;
  for (const auto& [key, value] : json().members()) {
    map.emplace_hint(map.end(), key, Child(&value).String());
  }
  return map;
}

std::vector<Field> Field::Items() const {
  std::vector<Field> items;
  if (!ExpectUnquoted(json().is_array(), "a list")) return items;
  items.reserve(json().size());
  for (const Json& item : json().elements()) items.push_back(Child(&item));
  return items;
}

Strings Field::Keys() const {
  Strings keys;
  if (!ExpectUnquoted(json().is_object(), "a map")) return keys;
  for (const auto& [key, value] : json().members()) keys.push_back(key);
  return keys;
}

std::ptrdiff_t Field::IndexIn(const Strings& names) const {
  if (!present()) return 0;
  const std::string name = String(names.front());
  if (const auto found = std::ranges::find(names, name); found != names.end())
    return found - names.begin();
  Invalid(fmt::format("{} is not one of {}", Quote(name),
                      Join({names.begin() + (names.front().empty() ? 1 : 0), names.end()})));
  return 0;
}

void Field::AllowOnly(const Strings& keys, std::string_view noun) const {
  for (const std::string& key : Keys()) {
    if (std::ranges::find(keys, key) != keys.end()) continue;
    (*this)[key].Refuse(fmt::format("unknown {} {}{}", noun, Quote(key), Suggest(key, keys)));
  }
}

void Field::Invalid(std::string_view problem) const {
  if (error_->has_value()) return;
  Location location;
  Locate(*root_, nearest_, location);
  if (location.text.starts_with('.')) location.text.erase(0, 1);
  *error_ =
      FieldError{std::move(location.path),
                 fmt::format("{}{}{}", location.text, location.text.empty() ? "" : ": ", problem),
                 location.text, std::string(problem)};
}

void Field::Refuse(std::string message) const {
  if (!error_->has_value()) *error_ = FieldError{Path(), message, "", std::move(message)};
}

JsonPath Field::Path() const {
  Location location;
  Locate(*root_, nearest_, location);
  return location.path;
}

}  // namespace scrim::inline base
