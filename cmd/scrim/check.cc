#include "base/flags.h"
#include "base/yaml/writer.h"
#include "commands.h"
#include "io/os/disk_files.h"
#include "io/os/program.h"
#include "kube/manifest.h"
#include "output_file.h"
#include "scenarios/check/chart_values.h"

namespace scrim::cmd {
namespace {

Result<int> CheckDump(const Strings& paths, const std::string& values) {
  io::DiskFiles files;
  std::vector<Document> dump;
  RETURN_IF_ERROR(kube::ReadAllManifests(files, paths, [&dump](Document document) {
    if (scenarios::ConcernsAgones(document.json)) dump.push_back(std::move(document));
    return Result<void>();
  }));
  ASSIGN_OR_RETURN(const scenarios::AgonesInstallation installation,
                   scenarios::InspectInstallation(dump));
  if (!installation.has_controller) {
    if (installation.agones_object_count == 0)
      return Fail("there is nothing of Agones's in {}", Join(paths));
    if (!values.empty())
      return Fail("--values needs the Deployment agones-controller in the input");
    io::PrintToStderr(
        "The input lacks the Deployment agones-controller, so Agones's default settings are "
        "assumed.\n");
  }
  if (!values.empty()) {
    // The values include annotations, unredacted.
    RETURN_IF_ERROR(WriteEditableFile(values,
                                      "# Agones's settings, for Scrim's chart.\n" +
                                          WriteYaml(scenarios::ChartValues(installation)),
                                      /*redacted=*/false));
  }

  std::string text;
  for (const std::string& line : installation.notes) text += line + "\n";
  for (const std::string& line : installation.unsupported) text += line + "\n";
  RETURN_IF_ERROR(io::Print(fmt::format("{}{} checked, {} not supported\n", text,
                                        Pluralize(installation.agones_object_count, "object"),
                                        Pluralize(installation.unsupported.size(), "thing"))));
  return installation.unsupported.empty() ? 0 : io::kExitJobFailed;
}

}  // namespace

int CheckCommand(const Strings& arguments) {
  Strings paths;
  std::string values;
  Flags flags("scrim check",
              "Lists what Scrim would refuse, drop or ignore in a dump of an Agones cluster, or in "
              "manifests.\n"
              "It exits with 1 if there is anything.");
  flags.AddArguments("FILE", "Files or folders of YAML or JSON; - is standard input", paths);
  flags.Add("--values FILE", "Write the Helm values that match Agones's settings", values);
  if (const auto status = io::ParseFlagsOrExitStatus(flags, arguments)) return *status;
  if (flags.Given("--values") && (values.empty() || values == "-"))
    return io::ReportError({"--values needs a file of its own"}, io::kExitBadUsage);
  const Result<int> status = CheckDump(paths, values);
  return status ? *status : io::ReportError(status.error(), io::kExitBadUsage);
}

}  // namespace scrim::cmd
