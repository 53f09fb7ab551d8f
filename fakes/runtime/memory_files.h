#pragma once

#include <string>

#include "base/files.h"

namespace scrim::fakes {

/// Files in a map. A folder exists where a file is in it, and any can be written to.
class MemoryFiles final : public Files {
 public:
  explicit MemoryFiles(StringMap files = {}) : files_(std::move(files)) {}

  Result<std::string> Read(const std::string& path) override {
    if (!files_.contains(path)) return Fail("cannot read {}: No such file or directory", path);
    return files_.at(path);
  }

  Result<void> Write(const std::string& path, std::string_view content) override {
    files_[path] = content;
    return {};
  }

  Result<void> Append(const std::string& path, std::string_view content) override {
    files_[path] += content;
    return {};
  }

  Result<void> Remove(const std::string& path) override {
    files_.erase(path);
    return {};
  }

  bool IsFolder(const std::string& path) override { return !Under(path).empty(); }
  Result<Strings> List(const std::string& folder) override { return Under(folder); }

  const StringMap& files() const { return files_; }

 private:
  Strings Under(const std::string& folder) const {
    Strings paths;
    for (const auto& [path, content] : files_) {
      if (path.starts_with(folder + "/")) paths.push_back(path);
    }
    return paths;
  }

  StringMap files_;
};

}  // namespace scrim::fakes
