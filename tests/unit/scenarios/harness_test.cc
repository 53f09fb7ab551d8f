#include "fakes/runtime/memory_files.h"
#include "scenarios/engine/json_pattern.h"
#include "scenarios/engine/read/suite.h"
#include "scenarios/engine/run.h"
#include "tests/support/values.h"

namespace scrim::tests {
namespace {

using scenarios::RunVerdict;
using testing::HasSubstr;

const std::string kWeb = R"(
apiVersion: v1
kind: Service
metadata: {name: web}
spec: {ports: [{port: 80}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: web}
subsets: [{addresses: [{ip: 10.0.0.1}], ports: [{port: 8080}]}]
)";

/// `web` is applied on line 3, so `steps` start on line 4.
StringMap SuiteWith(const std::string& steps, const std::string& header = "") {
  return {{"d/web.yaml", kWeb},
          {"d/s.yaml", "scenario: 1\nsteps:\n- apply: web.yaml\n" + steps + "\n" + header}};
}

std::string ReadErrorOf(StringMap contents) {
  fakes::MemoryFiles files(std::move(contents));
  return ErrorOf(scenarios::ReadSuite(files, {"d"}));
}

scenarios::RunResult RunFirstScenario(StringMap contents) {
  fakes::MemoryFiles files(std::move(contents));
  return scenarios::Simulate(Must(scenarios::ReadSuite(files, {"d"})).at(0), 1, files);
}

TEST(Has, MatchesSubsetsAndTreatsAbsenceAsZero) {
  const Json have = Yaml("{a: {b: 2, c: x}, list: [{p: 1, q: 2}, 3]}");
  for (const char* pattern : {"{}", "{a: {b: 2}}", "{list: [{p: 1}, 3]}", "{z: null}", "{z: 0}",
                              "{z: {deep: false}}", "{z: []}", "{a: {b: {$gte: 2, $lte: 2}}}",
                              "{z: {$lte: 0}}", "{a: {$exists: true}, z: {$exists: false}}"}) {
    EXPECT_EQ(scenarios::FirstMismatch(Yaml(pattern), have), std::nullopt) << pattern;
  }
  for (const char* pattern :
       {"{a: {b: '2'}}", "{a: null}", "{list: [{p: 1}]}", "{list: [3, {p: 1}]}", "{z: 1}",
        "{z: ''}", "{a: {b: {}}}", "{a: {b: {$gte: 3}}}", "{a: {c: {$lte: 9}}}",
        "{z: {$exists: true}}", "{a: {b: false}}"}) {
    EXPECT_NE(scenarios::FirstMismatch(Yaml(pattern), have), std::nullopt) << pattern;
  }
  EXPECT_EQ(scenarios::FirstMismatch(Yaml("{list: [{p: 6}, 3]}"), have),
            "list[0].p: want 6, have 1");
}

TEST(Harness, EveryKindOfWrongExpectationFails) {
  for (const auto& [step, message] : std::vector<std::pair<std::string, std::string>>{
           {"- expect: {ref: svc/web, has: {spec: {type: NodePort}}}",
            R"(service/web spec.type: want "NodePort", have "ClusterIP")"},
           {"- expect: {ref: svc/web, absent: true}", "want it absent"},
           {"- expect: {ref: svc/other, has: {}}", "service/other does not exist"},
           {"- expect: {ref: svc, count: 2}", "service count: want 2, have 1"},
           {"- expect: {ref: svc, selector: a=b, count: {$gte: 1}}", "have 0"},
           {"- request: {host: web, status: 503}", "want 503, have [10.0.0.1:8080]"},
           {"- request: {host: web, refused: true}", "want no connection"},
           {"- request: {host: web, reaches: [10.0.0.1:8080, 10.0.0.2:8080]}",
            "have [10.0.0.1:8080]"},
           {"- request: {host: wbe, reaches: [10.0.0.1:8080]}",
            "have 404, as no Service has this name"},
           {"- request: {host: web, reaches: [10.0.0.1:8080], zones: {10.0.0.1:8080: a}}",
            "zone of 10.0.0.1:8080"},
           {"- request: {host: web, reachesPods: {selector: a=b, port: 1}}", "no ready Pod"},
           {"- {apply: web.yaml, rejected: invalid}", "but it succeeded"},
           {"- patch: {ref: svc/web, merge: {spec: {type: Odd}}, rejected: other words}",
            "want a refusal with \"other words\""},
           {"- patch: {ref: svc/other, merge: {a: 1}}", "not found"},
           {"- delete: {ref: svc/other}", "not found"},
           {"- locality: {node: node-1, files: {zone: a}}", "want the files"},
       }) {
    const scenarios::RunResult result = RunFirstScenario(SuiteWith(step));
    EXPECT_EQ(result.verdict, RunVerdict::kFailed) << step;
    EXPECT_EQ(result.line, 4) << step;
    EXPECT_THAT(result.message, HasSubstr(message)) << step;
  }
}

TEST(Harness, StateThatIsAboutToChangeDoesNotPass) {
  EXPECT_EQ(
      RunFirstScenario(SuiteWith("- advance: 5s\n- delete: {ref: svc/web}\n- request: {host: web, "
                                 "reaches: [10.0.0.1:8080]}"))
          .verdict,
      RunVerdict::kFailed);
}

TEST(Harness, BackgroundCheckSeesABriefLapseAndIsAwaitedAtTheEnd) {
  const std::string check =
      "- {request: {host: web, reaches: [10.0.0.1:8080], throughout: 1m}, background: true}\n";
  const scenarios::RunResult lapse = RunFirstScenario(
      SuiteWith(check + "- delete: {ref: svc/web}\n- advance: 200ms\n- apply: web.yaml"));
  EXPECT_EQ(lapse.verdict, RunVerdict::kFailed);
  EXPECT_EQ(lapse.line, 4);
  EXPECT_EQ(RunFirstScenario(SuiteWith("- {expect: {ref: svc/never, has: {}}, background: true}"))
                .verdict,
            RunVerdict::kFailed);
  EXPECT_EQ(RunFirstScenario(
                SuiteWith("- {expect: {ref: svc/web, absent: true}, background: true}\n- delete: "
                          "{ref: svc/web}"))
                .verdict,
            RunVerdict::kPassed);
}

TEST(Harness, WriteGivesUpAfterAMinuteOfOutage) {
  const scenarios::RunResult result =
      RunFirstScenario(SuiteWith("- fault: {api-down: true}\n- delete: {ref: svc/web}"));
  EXPECT_THAT(result.message, HasSubstr("the API stayed down for 1m"));
}

TEST(Harness, FaultOnAMissingNodeIsAMistake) {
  const scenarios::RunResult result = RunFirstScenario(SuiteWith("- fault: {node-down: node1}"));
  EXPECT_EQ(result.verdict, RunVerdict::kInvalidScenario);
  EXPECT_EQ(result.message, "there is no node \"node1\" (did you mean \"node-1\"?)");
}

TEST(Harness, BoundNameLeadsToFieldsOfItsObject) {
  EXPECT_EQ(RunFirstScenario(SuiteWith(R"(
- apply: {apiVersion: v1, kind: Pod, metadata: {generateName: p-}, spec: {containers: [{name: c, image: i}]}}
  namespace: other
  as: pod
- expect: {ref: pod/$pod, has: {status: {phase: Running}}}
- fault: {drain: $pod.spec.nodeName}
- expect: {ref: pod/$pod, absent: true}
- expect: {ref: node/node-1, has: {spec: {unschedulable: true}}})"))
                .message,
            "");
}

TEST(Harness, CallerComesFromTheCertificateUnderMutualTls) {
  const Tls tls = MakeTls("gateway");
  StringMap suite =
      SuiteWith(R"(
- patch: {ref: svc/web, merge: {metadata: {annotations: {kuscia.secretflow/access-domain: alice}}}}
- request: {host: web, listener: external, caller: alice, headers: {Kuscia-Source: bob}, reaches: [10.0.0.1:8080]}
- request: {host: web, listener: external, caller: bob, headers: {Kuscia-Source: alice}, status: 404}
- request: {host: web, listener: external, headers: {Kuscia-Source: alice}, refused: true})",
                "controller: [--external-cert=c.pem, --external-key=k.pem, --external-ca=c.pem]");
  suite.insert({{"d/c.pem", tls.certificate}, {"d/k.pem", tls.key}});
  EXPECT_EQ(RunFirstScenario(suite).message, "");
}

TEST(Harness, EveryMistakeInAStepIsPlacedAndExplained) {
  for (const auto& [step, message] : std::vector<std::pair<std::string, std::string>>{
           {"- expcet: {}", "4:3: unknown step \"expcet\" (did you mean \"expect\"?)"},
           {"- advance", "4:3: a step is a map"},
           {"- {advance: 1s, delete: {ref: a/b}}", "cannot stand beside"},
           {"- advance: 10", "4:3: advance: must be a duration with a unit"},
           {"- {advance: 1s, background: true}", "unknown key \"background\" beside \"advance\""},
           {"- expect: {ref: svc/web, hsa: {}}",
            "4:26: unknown key \"hsa\" (did you mean \"has\"?)"},
           {"- expect: {ref: servcie/web, has: {}}",
            "4:12: unknown kind \"servcie\" (did you mean \"service\"?)"},
           {"- expect: {ref: svc/web}", "needs one of has, absent"},
           {"- expect: {ref: svc/web, has: null}", "needs \"has\""},
           {"- expect: {ref: svc/web, absent: false}", "must be true"},
           {"- expect: {ref: svc/web, count: 1}", "needs a ref that is only a kind"},
           {"- expect: {ref: svc, has: {}}", "needs \"count\""},
           {"- expect: {ref: svc, count: {$gt: 1}}",
            "unknown operator \"$gt\" (did you mean \"$gte\"?)"},
           {"- expect: {ref: svc, count: {}}", "must be a whole number"},
           {"- expect: {ref: svc, count: 1, selector: 'a b'}", "bad selector"},
           {"- expect: {ref: svc, count: 1, within: 1s, throughout: 1s}", "cannot stand beside"},
           {"- expect: {ref: svc/$x, has: {}}", "no earlier step binds $x"},
           {"- expect: {ref: node/a, namespace: b, has: {}}", "a Node has no namespace"},
           {"- request: {host: web}", "needs one of reaches"},
           {"- request: {host: web, status: 200}", "use reaches"},
           {"- request: {host: web, reaches: [10.0.0.1]}", "is not address:port"},
           {"- request: {host: web, listener: outer, status: 404}",
            "is not one of internal, external"},
           {"- delete: {ref: svc}", "must be kind/name"},
           {"- request: {host: typo, reaches: []}", "is empty; use status"},
           {"- request: {host: a, headers: {Host: b}, status: 404}", "may not hold Host"},
           {"- {apply: web.yaml, rejected: null}", "needs \"rejected\""},
           {"- fault: {stall-watches: endpoints}", "the controller does not watch endpoints"},
           {"- fault: {crash: controller/7}", "no process \"controller/7\" runs"},
           {"- fault: {api-dwon: true}", "unknown fault \"api-dwon\" (did you mean \"api-down\"?)"},
           {"- fault: {for: 1s}", "needs one of crash"},
           {"- apply: gone.yaml", "4:3: cannot read d/gone.yaml"},
           {"- apply: []", "there is no object to apply"},
           {"- {apply: web.yaml, as: x}", "names one object, but this step applies 2"},
           {"- apply: {apiVersion: v1, kind: Pod, metadata: {name: a, labels: {debug: yes}}}",
            "4:67: metadata.labels.debug: must be a string (quote it)"},
           {"nodes: [{name: A_B}]", "is not a valid name"},
           {"controller: [--enable=gateway]", "--enable is not allowed"},
           {"controller: [--mastr]", "unknown flag --mastr (did you mean \"--master\"?)"},
           {"sede: 1", "unknown key \"sede\""},
       }) {
    EXPECT_THAT(ReadErrorOf(SuiteWith(step)),
                testing::AllOf(testing::StartsWith("d/s.yaml:4:"), HasSubstr(message)))
        << step;
  }
}

TEST(Harness, FolderHoldsOnlyScenariosManifestsAndNamedFiles) {
  StringMap suite = SuiteWith("");
  suite.insert({{"d/unused.yaml", kWeb},
                {"d/notes.txt", ":"},
                {"d/schema.json", "{}"},
                {"d/base/kustomization.yaml", "resources: []"},
                {"d/base/patch.yaml", "[{op: remove, path: /spec}]"},
                {"d/plain.yaml", "[{apiVersion: v1, kind: Pod}]"}});
  EXPECT_EQ(ReadErrorOf(suite), "(no error)");
  suite["d/list.yaml"] = "items: []";
  EXPECT_THAT(ReadErrorOf(suite), HasSubstr("d/list.yaml:1:1: this is no scenario"));
  suite["d/s.yaml"] += "controller: [--whitelist-file=list.yaml]";
  EXPECT_EQ(ReadErrorOf(suite), "(no error)");
  EXPECT_EQ(ReadErrorOf({{"d/web.yaml", kWeb}}), "no scenario was found in d");
  EXPECT_THAT(ReadErrorOf({{"d/s.yaml", "scenario: 1"}}), HasSubstr("a scenario needs steps"));
  EXPECT_THAT(ReadErrorOf({{"d/s.yaml", "steps: [advance: 1s]"}}),
              HasSubstr("starts with \"scenario: 1\""));
  EXPECT_THAT(ReadErrorOf({{"d/s.yaml", "scenario: 2\nnew: key"}}),
              HasSubstr("this is scenario format 2"));
}

}  // namespace
}  // namespace scrim::tests
