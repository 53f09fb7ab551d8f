#include "target.h"
#include "tests/support/sidecar_rig.h"

// Each line is a method, a target and a body, with spaces between them.
void scrim::tests::Fuzz(const std::string& input) {
  SidecarRig rig;
  rig.Start({}, {{"FEATURE_GATES", "PlayerTracking=true"}});
  for (const std::string& line : Split(input, '\n')) {
    const Strings words = Split(line, ' ');
    if (words.size() < 2) continue;
    const int status =
        rig.CallAndWait(words[0] + " " + words[1], Join({words.begin() + 2, words.end()}, " "))
            .status;
    Require(status >= 200 && status < 600, "a request gets an answer");
  }
  rig.runtime.RunFor(1s);
  Require(rig.Fate() == "running", "the sidecar runs on");
}
