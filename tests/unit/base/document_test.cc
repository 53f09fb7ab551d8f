#include "base/yaml/document.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using testing::HasSubstr;

Result<std::vector<Json>> ReadAll(std::string bytes) {
  std::vector<Json> documents;
  const auto keep = [&](Document document) {
    documents.push_back(std::move(document.json));
    return Result<void>();
  };
  RETURN_IF_ERROR(ReadDocuments("f", std::move(bytes), {.document = keep}));
  return documents;
}

std::string Utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8);
  }
  return bytes;
}

TEST(Document, EverySpellingGivesTheSameValue) {
  const std::vector<Json> want{MustParse(R"({"name": "é😀", "ports": [80]})")};
  for (const std::string& text : Strings{
           "name: é😀\nports: [80]\n",
           "name: é😀\nports:\n- 80",
           "# note\n---\n---\nname: é😀 # more\nports: [80]\n---\n# nothing\n...\n",
           "name: é😀\r\nports:\r\n  - 80\r\n",
           "name: é😀\rports: [80]\r",
           "\xEF\xBB\xBFname: é😀\nports: [80]",
           Utf16(u"\uFEFFname: é😀\r\nports: [80]\r\n", false),
           Utf16(u"\uFEFFname: é😀\nports: [80]", true),
           Utf16(u"name: é😀\nports: [80]", false),
           "{\n\t\"name\": \"\\u00e9\\ud83d\\ude00\",\n\t\"ports\": [80]\n}",
           Utf16(u"\uFEFF{\"name\": \"é😀\", \"ports\": [80]}", false),
           "{\"name\": \"é😀\", \"ports\": [80]} # YAML after all\n---\n",
           "{name: é😀, ports: [80]}",
           "<<: [{name: é😀}, {name: other, ports: [1]}]\nports: [80]",
       }) {
    EXPECT_EQ(Must(ReadAll(text)), want) << text;
  }
}

TEST(Document, SubdocumentKeepsItsPositions) {
  const Document whole = Must(ParseDocument("f", "a: 1\nlist:\n- x\n- b: 2\n  <<: {c: {d: 3}}\n"));
  const Document item = whole.Subdocument({"list", "1"});
  EXPECT_EQ(item.Location(), "f:4:3");
  EXPECT_EQ(item.Location({"<<"}), "f:5:3");
  EXPECT_EQ(item.Subdocument({"c"}).Location({"d"}), "f:4:3");
  EXPECT_EQ(whole.Location({"list", "2"}), "f:2:1");
}

TEST(Document, JoinedFilesAreReadInOrder) {
  const std::vector<Json> want{{{"a", 1}}, {{"a", 2}}};
  EXPECT_EQ(Must(ReadAll("\xEF\xBB\xBF"
                         "a: 1\n---\n\xEF\xBB\xBF"
                         "a: 2\n")),
            want);
  EXPECT_EQ(Must(ReadAll("{\"a\": 1}\n{\"a\": 2}\n")), want);
}

TEST(Document, ScalarsAreReadAsKubectlReadsThem) {
  EXPECT_EQ(Yaml("[0555, 0o17, 0x1F, 0b11, -012, 1_000, +5, 08, 1.0, 1e3, .5]"),
            MustParse("[365, 15, 31, 3, -10, 1000, 5, 8, 1, 1000, 0.5]"));
  EXPECT_EQ(
      Yaml("[yes, No, ON, off, y, n, ~, null, 'yes', \"0555\", !!str 1, oN]"),
      MustParse(
          R"([true, false, true, false, true, false, null, null, "yes", "0555", "1", "oN"])"));
  EXPECT_EQ(Yaml("[10.0.0.1, 1:30, 2024-01-15, 100m, 0x, -x, 1e, inf]"),
            MustParse(R"(["10.0.0.1", "1:30", "2024-01-15", "100m", "0x", "-x", "1e", "inf"])"));
  EXPECT_EQ(Yaml("{80: a, on: b, '<<': c}"), MustParse(R"({"80": "a", "true": "b", "<<": "c"})"));
}

TEST(Document, BlockScalarAtTheEndKeepsItsText) {
  EXPECT_EQ(Yaml("a: |\n  one\n  two\n")["a"], "one\ntwo\n");
  EXPECT_EQ(Yaml("a: |\n  one")["a"], "one\n");
  EXPECT_EQ(Yaml("a: |+\n  one\n\n")["a"], "one\n\n");
}

TEST(Document, WhatPeopleTypeReadsTheSameAtEverySize) {
  for (const auto& [text, json] : std::vector<std::pair<std::string, std::string>>{
           {"a: {emptyDir:}\nb: {c:, d: 1}",
            R"({"a": {"emptyDir": null}, "b": {"c": null, "d": 1}})"},
           {"a: [--listen, :8080, fd00::1, http://a/b#d]",
            R"({"a": ["--listen", ":8080", "fd00::1", "http://a/b#d"]})"},
           {R"(a: ["it\'s", 'a\''s', b\'c, "\\'"])", R"({"a": ["it's", "a\\'s", "b\\'c", "\\'"]})"},
           {"a: &x.y [1]\nb: *x.y\nc: a *b.c", R"({"a": [1], "b": [1], "c": "a *b.c"})"},
           {"---#comment\na: 1\n\t\n\t# note\nb: |\n  x\n  \t\n  \t# y\n",
            R"({"a": 1, "b": "x\n\t\n\t# y\n"})"},
           {R"(a: {"b":1, 'c':[2]})", R"({"a": {"b": 1, "c": [2]}})"},
           {"a: |\n  one\n  two\nb: >-\n  one\n  two\nd: one\n  two\n",
            R"({"a": "one\ntwo\n", "b": "one two", "d": "one two"})"},
           {R"(a: ["\u00e9\t\0\x41\/", !!int '2', ! 3, <<])",
            R"({"a": ["é\t\u0000A/", 2, "3", "<<"]})"},
           {"a: &x {k: 1}\nb: *x\nc: &x [&z 2]\nd: [*x, *z]\n",
            R"({"a": {"k": 1}, "b": {"k": 1}, "c": [2], "d": [[2], 2]})"},
           {"x:\n  |\n  a\n  \t# c\n'a #b': | # d\n  \n  a\n  \t# c\n",
            R"({"x": "a\n\t# c\n", "a #b": "\na\n\t# c\n"})"},
           {"!!merge <<: {a: 1}", R"({"a": 1})"},
           {"<<: {a: 1}\n<<: {b: 2, a: 1}\nb: 3\n", R"({"a": 1, "b": 3})"},
       }) {
    EXPECT_EQ(Yaml(text), MustParse(json)) << text;
  }
  EXPECT_EQ(Yaml("a: {b:}\n" + std::string(5 << 20, '#')), Yaml("a: {b: null}"));
}

TEST(Document, OneFlowDocumentMayBeOfAnyLength) {
  std::string text = "{items: [";
  for (int i = 0; i < 10; ++i) text += "{a: " + std::string(1 << 20, 'x') + "},\n";
  EXPECT_EQ(Yaml(text + "]}")["items"].size(), 10);
}

TEST(Document, ErrorsNameFileLineAndCause) {
  for (const auto& [text, error] : std::vector<std::pair<std::string, std::string>>{
           {"a: 1\nb: 2\na: 3\n", "f:3:1: key \"a\" is repeated; it is also on line 1"},
           {"{\"a\": 1,\n \"a\": 2}", "f:2:2: key \"a\" is repeated"},
           {"{\"a\": 1,\n \"b\": [}", "f:2:8: bad JSON"},
           {"a:\n\tb: 1\n", "f:2:1: bad YAML: indent with spaces"},
           {"a: 1\nb: \"open\nc: 2\n", "f:2:4: bad YAML: a quote"},
           {"a: 'open\n", "f:1:4: bad YAML: a quote"},
           {"a: [1, 2\n",
            "f:2:1: bad YAML: a comma or closing bracket is missing, inside the brackets from line "
            "1"},
           {", a", "f:1:1: bad YAML"},
           {"a: *nowhere\n", "f:1:4: bad YAML"},
           {"a: &a [*a]\n", "f:1:8: this alias is inside its own anchor"},
           {"a: {{ .Values.name }}\n", "f:1:5: a key cannot be a map"},
           {"<<: 1\n", "f:1:1: << takes a map"},
           {"a: &a 1\n---\nb: *a\n", "f:3:4: bad YAML: no anchor above"},
           {"has: {readyReplicas:999}", "f:1:7: a space is missing after \"readyReplicas:\""},
           {"a: {b: 1, c:d, e: 2}", "f:1:11: a space is missing after \"c:\""},
           {"a: {b:[1]}", "f:1:6: bad YAML: a space is missing"},
           {"apiVersion: v1\na: {b:}", "f:2:5: a space is missing after \"b:\""},
           {"a: 1\nb:2\nc: 3\n",
            "f:2:1: bad YAML: this key lacks its colon, or the space after it"},
           {"a: 1\n<<: {a: 2}\n", "f:2:1: this << sets \"a\" again"},
           {"<<: {a: 1}\n<<: {a: 2}\n", "f:2:1: this << sets \"a\" again"},
           {"a: 1\nb: c\x7f\n", "f:2:5: control character 0x7F"},
           {"a: 1\n...\nb: 2\n", "f:3:1: bad YAML: the document has ended before this"},
           {"# caf\xE9\na: 1\n", "f:1:7: this is not UTF-8"},
           {"a: &a/b 1\n", "f:1:6: bad YAML: an anchor's name"},
           {"a: .inf\n", "f:1:4: .inf has no JSON form"},
           {"a: 1\nb: caf\xE9\n", "f:2:7: this is not UTF-8"},
           {std::string("abc: 1\0", 7), "f:1:7: control character 0x00"},
           {Utf16(u"\uFEFFa: 1\n", false) + "b", "f:2:1: the UTF-16 text is damaged"},
       }) {
    EXPECT_THAT(ErrorOf(ReadAll(text)), testing::StartsWith(error)) << text;
  }
}

TEST(Document, LimitsRefuseWhatWouldExplode) {
  EXPECT_TRUE(ReadAll(std::string(200, '[') + std::string(200, ']')));
  EXPECT_THAT(ErrorOf(ReadAll(std::string(201, '[') + std::string(201, ']'))),
              HasSubstr("limit of 200"));
  for (const std::size_t size : {3 << 20, 5 << 20})
    EXPECT_THAT(ErrorOf(ReadAll(std::string(size, '['))), HasSubstr("limit of 200"));
  EXPECT_THAT(ErrorOf(ReadAll("{\"a\":" + std::string(5 << 20, '['))), HasSubstr("limit of 200"));
  std::string many = "{\"a\": [";
  for (int i = 0; i < 2'200'000; ++i) many += "1,";
  EXPECT_THAT(ErrorOf(ReadAll(many)), HasSubstr("limit of 2000000 values"));
  std::string wide = "a0: &a0 " + std::string(1000, 'x') + "\n";
  std::string deep = "a0: &a0 x\n";
  for (int i = 1; i < 300; ++i) {
    wide += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
    deep += fmt::format("a{0}: &a{0} [*a{1}]\n", i, i - 1);
  }
  EXPECT_THAT(ErrorOf(ReadAll(wide)), HasSubstr("aliases expand past the limit"));
  EXPECT_THAT(ErrorOf(ReadAll(deep)), HasSubstr("deeper than the limit of 200"));
}

TEST(Document, WrongFieldIsPlacedOnItsLine) {
  const auto read = [](const std::string& text) {
    return ErrorOf(ReadDocuments("f", text, {.document = [](const Document& document) {
                                   return document.As([](const Field& root) {
                                     root["ports"].Items()[1]["port"].Int();
                                   });
                                 }}));
  };
  EXPECT_EQ(read("a: {b: [1]}\nports:\n  - port: 1\n  - name: x\n    port: http\n"),
            "f:5:5: ports[1].port: must be a whole number, not the string \"http\"");
  EXPECT_THAT(read("{\"ports\": [1,\n  {\"port\": true}]}"),
              testing::StartsWith("f:2:4: ports[1].port"));
  EXPECT_THAT(read("a: &p {port: x}\nports:\n  - {}\n  - *p\n"),
              testing::StartsWith("f:4:5: ports[1].port"));
}

}  // namespace
}  // namespace scrim::tests
