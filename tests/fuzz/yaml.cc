#include "base/yaml/encoding.h"
#include "base/yaml/parsers.h"
#include "base/yaml/writer.h"
#include "target.h"

namespace scrim::tests {
namespace {

Result<void> ReadAsIfLong(const std::string& bytes, const DocumentSinks& sinks) {
  ASSIGN_OR_RETURN(const std::string text, NormalizeText("input", bytes));
  TreeBuilder builder("input", sinks);
  return ParseLongYamlText(text, builder);
}

Result<void> WriteBack(const Document& document) {
  const std::string text = WriteYaml(document.json);
  const Result<Document> again = ParseDocument("again", text);
  Json as_long;
  const auto keep = [&as_long](const Document& read) {
    as_long = read.json;
    return Result<void>();
  };
  Require(again && again->json == document.json && ReadAsIfLong(text, {.document = keep}) &&
              as_long == document.json,
          "this reads as what it was written from:\n" + text);
  return {};
}

}  // namespace

void Fuzz(const std::string& input) {
  const DocumentSinks sinks{.document = WriteBack};
  for (const Result<void>& read :
       {ReadDocuments("input", input, sinks), ReadAsIfLong(input, sinks)})
    Require(read || read.error().message.starts_with("input:"), "an error names its place");
}

}  // namespace scrim::tests
