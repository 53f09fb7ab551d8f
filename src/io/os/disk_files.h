#pragma once

#include "base/files.h"

namespace scrim::io {

/// The real file system. It has no state, so any thread may use it.
class DiskFiles final : public Files {
 public:
  Result<std::string> Read(const std::string& path) override;
  Result<void> Write(const std::string& path, std::string_view content) override;
  Result<void> Append(const std::string& path, std::string_view content) override;
  Result<void> Remove(const std::string& path) override;
  bool IsFolder(const std::string& path) override;
  std::string RealPath(const std::string& path) override;
  Result<Strings> List(const std::string& folder) override;
  Result<std::string> Kustomize(const std::string& folder) override;
};

}  // namespace scrim::io
