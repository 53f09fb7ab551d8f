#include "base/yaml/parsers.h"
#include "base/yaml/writer.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

/// Each document with the lines of its values, or the error.
Json Reading(Parser parse, const std::string& text) {
  Json documents = Json::array();
  const DocumentSinks sinks{.document = [&](const Document& document) {
    Json lines;
    for (const Mark& mark : document.marks) lines.push_back(mark.position.line);
    documents.push_back({{"value", document.json}, {"lines", lines}});
    return Result<void>();
  }};
  TreeBuilder builder("f", sinks);
  const Result<void> read = parse(text, builder);
  return read ? documents : Json(read.error().message);
}

TEST(LongYaml, IsReadAsShortYamlIs) {
  for (const std::string& text : Strings{
           "name: é😀\nports:\n- 80\n- {port: 81, name: ''}\nnone:\n",
           "# note\n---\n---\na: 1 # more\n---\n# nothing\n...\n---\n- b\n",
           "[0555, 0x1F, 1e3, yes, 'yes', \"0555\", !!str 1, !!int '2', ! 3, ~, null, 'null']",
           "{80: a, on: b, '<<': c, d: <<}",
           "a: |\n  one\n  two\nb: >-\n  one\n  two\nc: |+\n  one\n\nd: one\n  two\n",
           "a: \"\\u00e9\\t\\0\\x41\\/\"\nb: 'it''s'\nc: [fd00::1, http://a/b#d]",
           "a: &x {k: 1}\nb: *x\nc: &x [&y 2]\nd: [*x, *y]\n",
           "base: &b {a: 1, b: 2}\nown:\n  <<: [*b, {c: 3}]\n  a: 0\n",
           WriteYaml({{std::string(2000, 'k'), {"\x7f", "\xc2\x85", "\xe2\x80\xa8", "--a=b"}}}),
       }) {
    const Json want = Reading(ParseShortYamlText, text);
    EXPECT_TRUE(want.is_array()) << want;
    EXPECT_EQ(Reading(ParseLongYamlText, text), want) << text;
  }
}

TEST(LongYaml, ErrorsNameFileLineAndCause) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"a: 1\nb: 2\na: 3\n", "f:3:1: key \"a\" is repeated; it is also on line 1"},
           {"a: 1\nb: \"open\nc: 2\n",
            "f:4:1: bad YAML: found unexpected end of stream, while scanning a quoted scalar on "
            "line 2"},
           {"a:\n\tb: 1\n", "f:2:1: bad YAML"},
           {", a", "f:1:1: bad YAML"},
           {"a: [--listen, :8080]", "f:1:15: bad YAML"},
           {"a: &a 1\n---\nb: *a\n", "f:3:4: bad YAML: no anchor above has the name \"a\""},
           {"a: &a [*a]\n", "f:1:8: this alias is inside its own anchor"},
           {"a: .inf\n", "f:1:4: .inf has no JSON form"},
           {"a: 1\nb: c\x7f\n", "f:2:5: bad YAML: control characters"},
       }) {
    EXPECT_THAT(StringAt(Reading(ParseLongYamlText, text), {}), testing::StartsWith(error)) << text;
  }
}

TEST(LongYaml, StartsAboveFourMebibytes) {
  std::string text = "a: {b:}\n#";  // Only yaml-cpp takes this.
  text.resize(4 << 20, '#');
  EXPECT_EQ(Yaml(text), Yaml("a: {b: null}"));
  EXPECT_THAT(ErrorOf(ParseDocument("f", text + "#")), testing::StartsWith("f:1:6: bad YAML"));
}

TEST(LongYaml, OneFlowDocumentMayBeOfAnyLength) {
  std::string text = "{items: [";
  for (int i = 0; i < 10; ++i) text += "{a: " + std::string(1 << 20, 'x') + "},\n";
  EXPECT_EQ(Yaml(text + "]}")["items"].size(), 10);
}

}  // namespace
}  // namespace scrim::tests
