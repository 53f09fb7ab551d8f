#include "base/files.h"

#include <filesystem>

namespace scrim::inline base {

std::string ResolvePath(std::string_view folder, std::string_view path) {
  return (std::filesystem::path(folder) / path).lexically_normal();
}

std::string FolderOf(std::string_view path) { return std::filesystem::path(path).parent_path(); }

bool IsKustomization(const std::string& path) {
  const std::string name = std::filesystem::path(path).filename();
  return name == "kustomization.yaml" || name == "kustomization.yml" || name == "Kustomization";
}

Result<Strings> ListDocuments(Files& files, const std::string& path) {
  if (!files.IsFolder(path)) return Strings{path};
  ASSIGN_OR_RETURN(Strings paths, files.List(path));
  std::erase_if(paths, [](const std::string& file) {
    const std::string name = Lowercase(std::filesystem::path(file).filename().string());
    if (IsKustomization(file)) return true;
    return !name.ends_with(".yaml") && !name.ends_with(".yml") && !name.ends_with(".json");
  });
  return paths;
}

}  // namespace scrim::inline base
