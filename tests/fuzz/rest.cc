#include "target.h"
#include "tests/support/sidecar_fixture.h"

// Each line is a method, a target and a body, with spaces between them.
void scrim::tests::Fuzz(const std::string& input) {
  SidecarFixture fixture;
  fixture.Start({}, {{"FEATURE_GATES", "PlayerTracking=true"}});
  for (const std::string& line : Split(input, '\n')) {
    const Strings words = Split(line, ' ');
    if (words.size() < 2) continue;
    const int status =
        fixture.CallAndWait(words[0] + " " + words[1], Join({words.begin() + 2, words.end()}, " "))
            .status;
    Require(status >= 200 && status < 600, "a request gets an answer");
  }
  fixture.runtime.RunFor(1s);
  Require(fixture.ExitStatus() == "running", "the sidecar runs on");
}
