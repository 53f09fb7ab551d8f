#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/field.h"
#include "base/files.h"
#include "base/json.h"

namespace scrim::inline base {

/// Lines and columns count from 1.
struct TextPosition {
  int line = 1;
  int column = 1;
};

/// Where one value starts. For a value in a map, this is where its key starts.
struct ValueMark {
  std::string key;  // Empty in a list.
  TextPosition position;
  std::shared_ptr<const std::vector<ValueMark>> children;  // In the file's order; null if none.
};

/// One YAML or JSON document, and the positions of its values in the file.
struct Document {
  std::string file;
  Json json;
  ValueMark mark;

  /// `file:line:column` of the value, or of its nearest ancestor that is written in the file.
  std::string Location(const JsonPath& path = {}) const;
  TextPosition PositionOf(const JsonPath& path) const;

  /// The value at `path`, which must exist, as a document of its own.
  Document Subdocument(const JsonPath& path) const;

  /// Calls Decode, and prefixes an error with its location.
  template <typename Read, typename T = std::invoke_result_t<Read, const Field&>>
  Result<T> As(Read&& read) const {
    return Decode(json, read).map_error([this](const FieldError& error) {
      return Error{Location(error.path) + ": " + error.message};
    });
  }
};

/// Receives a document. An error stops the reading and is returned unchanged.
using DocumentSink = std::function<Result<void>(Document)>;

struct DocumentSinks {
  /// Gets each document that is not empty.
  DocumentSink document;

  /// If set, gets each entry of a document's top-level `items` list as soon as it is read, and the
  /// document then comes with that list empty. This is what keeps a large dump out of memory.
  DocumentSink item;
};

/// Reads YAML or JSON as kubectl does, in UTF-8 or UTF-16. docs/input.md has the rules and limits.
/// `file` only names the text in errors, which all start with `file:line:column`.
Result<void> ReadDocuments(const std::string& file, std::string bytes, const DocumentSinks& sinks);

/// Reads a file that holds at most one document. With none, the document is null.
Result<Document> ReadDocument(Files& files, const std::string& path);

/// Like ReadDocument, for bytes that are already in memory.
Result<Document> ParseDocument(const std::string& path, std::string bytes);

}  // namespace scrim::inline base
