#include "scenarios/engine/read/includes.h"

#include "scenarios/engine/read/steps.h"

namespace scrim::scenarios {
namespace {

constexpr int kMaxIncludes = 1000;

std::string ReadIncludedPath(const Field& step) {
  Strings keys = kStepOptionKeys;
  keys.emplace_back("include");
  step.AllowOnly(keys);
  ReadStepOptions(step);
  return step.Required("include").String();
}

void CheckIncludedFile(const Field& root) {
  if (root.json().contains("scenario"))
    root["scenario"].Refuse(R"(an included file has only "steps", and is no scenario)");
  root.AllowOnly({"steps"});
  if (root["steps"].Items().empty()) root["steps"].Refuse("an included file needs steps");
}

class StepLister {
 public:
  StepLister(Files& files, ParameterExpander& expander, Strings& referenced_files)
      : files_(files), expander_(expander), referenced_files_(referenced_files) {}

  /// `outer` is the `include` in the scenario's own file that leads here, if one does.
  Result<void> AddStepsOf(const Document& file, const StepDocument* outer) {
    open_files_.push_back(files_.RealPath(file.file));
    const Document steps = file.Subdocument({"steps"});
    for (std::size_t i = 0; i < steps.json.size(); ++i) {
      StepDocument step{steps.Subdocument({std::to_string(i)})};
      step.line = step.document.PositionOf({}).line;
      if (outer != nullptr) {
        step.included_at = fmt::format("{}:{}: ", file.file, step.line);
        step.line = outer->line;
        if (At(outer->document.json, {"try"}) == true && step.document.json.is_object())
          step.document.json["try"] = true;
      }
      if (step.document.json.contains("include")) {
        RETURN_IF_ERROR(Include(step));
      } else {
        steps_.push_back(std::move(step));
      }
    }
    open_files_.pop_back();
    return {};
  }

  std::vector<StepDocument> Take() { return std::move(steps_); }

 private:
  Result<void> Include(const StepDocument& step) {
    const Document& document = step.document;
    ASSIGN_OR_RETURN(const std::string given, document.As(ReadIncludedPath));
    const std::string path = ResolvePath(FolderOf(document.file), given);
    if (std::ranges::count(open_files_, files_.RealPath(path)) > 0)
      return Fail("{}: {} includes itself", document.Location(), path);
    ++includes_;
    if (includes_ > kMaxIncludes)
      return Fail("{}: a scenario may include at most {} times", document.Location(), kMaxIncludes);
    referenced_files_.push_back(path);
    Result<Document> file = ReadDocument(files_, path);
    if (!file) return Fail("{}: {}", document.Location(), file.error().message);
    RETURN_IF_ERROR(file->As(CheckIncludedFile));
    RETURN_IF_ERROR(expander_.Expand(*file));
    // A step that does nothing else waits for `at`, and makes the `pick`.
    if (document.json.contains("at") || document.json.contains("pick")) {
      Json& first = steps_.emplace_back(step).document.json;
      first.erase("include");
      first["advance"] = "0s";
    }
    return AddStepsOf(*file, &step);
  }

  Files& files_;
  ParameterExpander& expander_;
  Strings& referenced_files_;
  Strings open_files_;
  int includes_ = 0;
  std::vector<StepDocument> steps_;
};

}  // namespace

Result<std::vector<StepDocument>> ListSteps(const Document& scenario, Files& files,
                                            ParameterExpander& expander,
                                            Strings& referenced_files) {
  StepLister lister(files, expander, referenced_files);
  RETURN_IF_ERROR(lister.AddStepsOf(scenario, nullptr));
  return lister.Take();
}

}  // namespace scrim::scenarios
