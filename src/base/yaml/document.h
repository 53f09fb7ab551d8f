#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "base/field.h"
#include "base/files.h"
#include "base/json.h"

namespace scrim::inline base {

/// Counted from 1.
struct Position {
  int line = 1;
  int column = 1;
};

/// Where one value starts; for a value in a map, where its key does.
struct Mark {
  std::string key;  // Empty in a list.
  Position position;
  std::size_t descendants = 0;  // The marks of the values inside it follow it directly.
};

/// One YAML or JSON document, and where its values stand in their file.
struct Document {
  std::string file;
  Json json;
  std::vector<Mark> marks;

  /// `file:line:column` of the value, or of the nearest one above it that the file spells out.
  std::string Place(const JsonPath& path = {}) const;
  Position PositionOf(const JsonPath& path) const;

  /// The value at `path`, which must exist, as a document of its own.
  Document Part(const JsonPath& path) const;

  /// Decode, with the place in front of an error.
  template <typename Read, typename T = std::invoke_result_t<Read, const Field&>>
  Result<T> As(Read&& read) const {
    return Decode(json, read).map_error([this](const FieldError& error) {
      return Error{Place(error.path) + ": " + error.message};
    });
  }
};

/// Takes a document. An error ends the reading and is passed on as it is.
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

/// The same for text at hand.
Result<Document> ParseDocument(const std::string& path, std::string bytes);

}  // namespace scrim::inline base
