#include "base/yaml/document.h"
#include "base/yaml/writer.h"
#include "target.h"

void scrim::tests::Fuzz(const std::string& input) {
  const auto write_back = [](const Document& document) {
    const std::string text = WriteYaml(document.json);
    const Result<Document> again = ParseDocument("again", text);
    Require(again && again->json == document.json,
            "this reads as what it was written from:\n" + text);
    return Result<void>();
  };
  const Result<void> read = ReadDocuments("input", input, {.document = write_back});
  Require(read || read.error().message.starts_with("input:"), "an error names its place");
}
