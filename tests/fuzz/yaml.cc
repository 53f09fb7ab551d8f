#include "base/yaml/document.h"
#include "base/yaml/writer.h"
#include "target.h"

namespace scrim::tests {
namespace {

Result<void> WriteBack(const Document& document) {
  const std::string text = WriteYaml(document.json);
  const Result<Document> again = ParseDocument("again", text);
  Require(again && again->json == document.json,
          "this reads as what it was written from:\n" + text);
  return {};
}

}  // namespace

void Fuzz(const std::string& input) {
  const Result<void> read = ReadDocuments("input", input, {.document = WriteBack});
  Require(read || read.error().message.starts_with("input:"), "an error names its place");
}

}  // namespace scrim::tests
