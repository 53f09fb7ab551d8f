#include "sdk/journal.h"

#include "base/hash.h"

namespace scrim::sdk {

Journal::Journal(Log& log, Files& files, const std::string& folder, const kube::Meta& server)
    : log_(log),
      files_(files),
      path_(fmt::format("{}/scrim-{}.jsonl", folder,
                        Hex(Hash(server.key.ToString() + server.uid)))) {}

std::vector<WriteBatch> Journal::Read() {
  Strings lines = Split(files_.Read(path_).value_or(""), '\n');
  lines.pop_back();  // A line without a newline was never acknowledged.
  std::vector<WriteBatch> batches;
  for (const std::string& line : lines) {
    const Result<Json> json = ParseJson(line);
    auto batch = Decode(json.value_or(Json(line)), ReadBatch);
    if (batch) {
      batches.push_back(std::move(*batch));
    } else {
      log_.Warn("a line of {} is ignored: {}", path_, batch.error().message);
    }
  }
  return batches;
}

void Journal::Append(const WriteBatch& call, const std::deque<WriteBatch>& pending) {
  if (failing_) return;
  const std::string line = Dump(BatchJson(call)) + "\n";
  appended_bytes_ += line.size();
  if (appended_bytes_ > kMaxAppendedBytes || !files_.Append(path_, line)) Rewrite(pending);
}

void Journal::Rewrite(const std::deque<WriteBatch>& pending) {
  std::string text;
  for (const WriteBatch& batch : pending) text += Dump(BatchJson(batch)) + "\n";
  appended_bytes_ = 0;
  const Result<void> written = text.empty() ? files_.Remove(path_) : files_.Write(path_, text);
  failing_ = !written;
  if (written) return;
  files_.Remove(path_);  // Replaying an outdated journal would apply calls twice.
  if (!warned_)
    log_.Warn("{}; a crash would now lose the calls that are not yet stored",
              written.error().message);
  warned_ = true;
}

}  // namespace scrim::sdk
