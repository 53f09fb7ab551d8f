#include "base/yaml/writer.h"

#include "tests/support/values.h"

namespace scrim::tests {
namespace {

TEST(WriteYaml, TextThatLooksLikeSomethingElseStaysText) {
  for (const std::string text : {"",
                                 "yes",
                                 "null",
                                 "0555",
                                 "1e3",
                                 "0",
                                 "2030-01-01",
                                 "a: b",
                                 "- a",
                                 "---",
                                 "<<",
                                 "#",
                                 " a",
                                 "a\nb",
                                 "*a",
                                 "\x7f",
                                 "\xc2\x85",
                                 "\xe2\x80\xa8",
                                 "\xf0\x9f\x8e\xae",
                                 "\uFFFF",
                                 "\uFDD0",
                                 "\x1b[2J",
                                 "\\\'",
                                 "a:",
                                 ":80"}) {
    const Json value = {{text, Json::array({text})}, {std::string(2000, 'k'), text}};
    EXPECT_EQ(Yaml(WriteYaml(value)), value) << text;
  }
}

TEST(WriteYaml, LeadingKeysComeFirstAndWhatFitsStaysOnItsLine) {
  const std::string wide(90, 'x');
  const Json value =
      Yaml("{a: {b: [1, 2]}, list: [{k: 10s, z: {c: " + wide + ", d: true}}], z: []}");
  EXPECT_EQ(WriteYaml(value, {"z"}), "z: []\na: {b: [1, 2]}\nlist:\n  - z:\n      c: " + wide +
                                         "\n      d: true\n    k: 10s\n");
}

}  // namespace
}  // namespace scrim::tests
