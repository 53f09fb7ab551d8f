#include <iterator>

#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

/// How far the parser has read. Its events carry no position, so its input keeps count.
struct Progress {
  const char* next = nullptr;
  const char* line_start = nullptr;
  int line = 1;
  bool in_token = false;
  Position token;  // The start of what the next event is about.
};

class CountingIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard's names.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  CountingIterator(const char* at, Progress& progress) : at_(at), progress_(&progress) {}

  reference operator*() const { return *at_; }
  bool operator==(const CountingIterator& other) const { return at_ == other.at_; }

  CountingIterator& operator++() {
    Progress& progress = *progress_;
    const char c = *at_;
    if (c == '\n') {
      ++progress.line;
      progress.line_start = at_ + 1;
    } else if (!progress.in_token && c != ' ' && c != '\t' && c != ',' && c != ':') {
      progress.in_token = true;
      progress.token = {progress.line, static_cast<int>(at_ - progress.line_start) + 1};
    }
    progress.next = ++at_;
    return *this;
  }

 private:
  const char* at_;
  Progress* progress_;
};

class JsonEvents final : public nlohmann::json_sax<Json> {
 public:
  JsonEvents(TreeBuilder& builder, Progress& progress) : builder_(builder), progress_(progress) {}

  const Result<void>& result() const { return result_; }

  bool null() override { return Scalar(Json()); }
  bool boolean(bool value) override { return Scalar(value); }
  bool number_integer(std::int64_t value) override { return Scalar(value); }
  bool number_unsigned(std::uint64_t value) override { return Scalar(value); }
  bool number_float(double value, const std::string& /*text*/) override { return Scalar(value); }
  bool string(std::string& value) override { return Scalar(value); }
  bool key(std::string& value) override { return Scalar(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override {
    return Keep(builder_.Open(Json::object(), progress_.token));
  }
  bool start_array(std::size_t /*size*/) override {
    return Keep(builder_.Open(Json::array(), progress_.token));
  }
  bool end_object() override { return Keep(builder_.Close()); }
  bool end_array() override { return Keep(builder_.Close()); }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The library's message starts with its own error number and position, and can end with a
    // token of any length.
    std::string_view cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos)
      cause.remove_prefix(dash + 3);
    return Keep(
        builder_.FailAt(progress_.token, fmt::format("bad JSON: {}", cause.substr(0, 200))));
  }

 private:
  bool Scalar(Json value) { return Keep(builder_.Scalar(std::move(value), progress_.token)); }

  bool Keep(Result<void> result) {
    progress_.in_token = false;
    if (!result) result_ = std::move(result);
    return result_.has_value();
  }

  TreeBuilder& builder_;
  Progress& progress_;
  Result<void> result_;
};

}  // namespace

Result<void> ParseJsonText(std::string_view text, TreeBuilder& builder) {
  Progress progress{.next = text.begin(), .line_start = text.begin()};
  JsonEvents events(builder, progress);
  while (events.result() && !Trim({progress.next, text.end()}).empty()) {
    Json::sax_parse(CountingIterator(progress.next, progress),
                    CountingIterator(text.end(), progress), &events, Json::input_format_t::json,
                    /*strict=*/false);
  }
  return events.result();
}

}  // namespace scrim::inline base
