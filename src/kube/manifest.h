#pragma once

#include <string>

#include "base/yaml/document.h"

namespace scrim::kube {

/// Passes on the objects in a document: itself, or what a List holds. Each has an apiVersion, a
/// kind, and, but for an allocation, a name or generateName.
Result<void> ForEachObject(Document document, const DocumentSink& sink);

/// The same for a file of manifests or a `kubectl get` dump, one object in memory at a time. A
/// Kustomization's file stands for what it builds.
Result<void> ReadManifests(Files& files, const std::string& path, const DocumentSink& sink);

/// As ListDocuments, but a folder with a Kustomization gives only that file.
Result<Strings> ListManifests(Files& files, const std::string& path);

/// ReadManifests for files and folders.
Result<void> ReadAllManifests(Files& files, const Strings& paths, const DocumentSink& sink);

}  // namespace scrim::kube
