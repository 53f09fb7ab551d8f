#include "base/yaml/document.h"

#include "base/yaml/encoding.h"
#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

struct Found {
  std::size_t mark = 0;
  bool exact = true;
};

const Json& Descend(const Json& json, const std::string& step) {
  return json.is_array() ? json.at(std::stoul(step)) : json.at(step);
}

Found FindMark(const Document& document, const JsonPath& path) {
  const std::vector<Mark>& marks = document.marks;
  const Json* json = &document.json;
  std::size_t at = 0;
  for (const std::string& step : path) {
    const std::size_t end = at + marks[at].descendants + 1;
    std::size_t child = at + 1;
    std::size_t to_skip = json->is_array() ? std::stoul(step) : 0;
    while (child < end && (json->is_array() ? to_skip-- > 0 : marks[child].key != step)) {
      child += marks[child].descendants + 1;
    }
    if (child == end) return {at, false};
    at = child;
    json = &Descend(*json, step);
  }
  return {at, true};
}

bool StartsLikeJson(std::string_view text) {
  text = Trim(text);
  if (text.starts_with('[')) text = Trim(text.substr(1));
  return text.starts_with('{') && Trim(text.substr(1)).starts_with('"');
}

/// Text that starts like JSON can still be YAML, with comments or `---`. Where it is neither, the
/// JSON parser's message is the better one.
bool IsYaml(std::string_view text) {
  if (!StartsLikeJson(text)) return true;
  const auto ignore = [](const Document&) { return Result<void>(); };
  const DocumentSinks discard{.document = ignore, .item = ignore};
  TreeBuilder builder("", discard);
  return !Json::accept(text) && ParseYamlText(text, builder);
}

}  // namespace

Position Document::PositionOf(const JsonPath& path) const {
  return marks.empty() ? Position() : marks[FindMark(*this, path).mark].position;
}

std::string Document::Place(const JsonPath& path) const {
  const Position position = PositionOf(path);
  return fmt::format("{}:{}:{}", file, position.line, position.column);
}

Document Document::Part(const JsonPath& path) const {
  const Json* value = &json;
  for (const std::string& step : path) value = &Descend(*value, step);
  Document part{file, *value, {Mark{.position = PositionOf(path)}}};
  if (const Found found = FindMark(*this, path); found.exact) {
    const Mark* first = &marks[found.mark];
    part.marks.assign(first, first + first->descendants + 1);
  }
  return part;
}

Result<void> ReadDocuments(const std::string& file, std::string bytes, const DocumentSinks& sinks) {
  const std::string name = file == "-" ? "<stdin>" : file;
  ASSIGN_OR_RETURN(const std::string text, DecodeText(name, std::move(bytes)));
  TreeBuilder builder(name, sinks);
  return IsYaml(text) ? ParseYamlText(text, builder) : ParseJsonText(text, builder);
}

Result<Document> ReadDocument(Files& files, const std::string& path) {
  ASSIGN_OR_RETURN(std::string bytes, files.Read(path));
  return ParseDocument(path, std::move(bytes));
}

Result<Document> ParseDocument(const std::string& path, std::string bytes) {
  Document only{.file = path};
  const auto keep = [&only](Document document) -> Result<void> {
    if (!only.json.is_null()) {
      return Fail("{}: a second document starts here, and this file may hold only one",
                  document.Place());
    }
    only = std::move(document);
    return {};
  };
  RETURN_IF_ERROR(ReadDocuments(path, std::move(bytes), {.document = keep}));
  return only;
}

}  // namespace scrim::inline base
