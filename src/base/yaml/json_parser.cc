#include <boost/iterator/transform_iterator.hpp>
#include <nlohmann/json.hpp>

#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

/// The parser's events carry no position, so this class tracks each character that it consumes.
class JsonEventHandler final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonEventHandler(DocumentBuilder& builder, const char* start)
      : builder_(builder), next_(start), line_start_(start) {}

  char TrackCharacter(const char& c) {
    next_ = &c + 1;
    if (c == '\n') {
      ++line_;
      line_start_ = next_;
    } else if (!in_token_ && c != ' ' && c != '\t' && c != ',' && c != ':') {
      in_token_ = true;
      token_ = {line_, static_cast<int>(next_ - line_start_)};
    }
    return c;
  }

  const char* next() const { return next_; }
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
    return RecordResult(builder_.Open(Json::object(), token_));
  }
  bool start_array(std::size_t /*size*/) override {
    return RecordResult(builder_.Open(Json::array(), token_));
  }
  bool end_object() override { return RecordResult(builder_.Close()); }
  bool end_array() override { return RecordResult(builder_.Close()); }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    // The library's message starts with its own error number and position, and can end with the
    // text of the token, which may be a secret.
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos)
      cause.remove_prefix(dash + 3);
    return RecordResult(builder_.FailAt(token_, fmt::format("bad JSON: {:.200}", cause)));
  }

 private:
  bool Scalar(Json value) { return RecordResult(builder_.Scalar(std::move(value), token_)); }

  bool RecordResult(Result<void> result) {
    in_token_ = false;
    if (!result) result_ = std::move(result);
    return result_.has_value();
  }

  DocumentBuilder& builder_;
  const char* next_;
  const char* line_start_;
  int line_ = 1;
  bool in_token_ = false;
  TextPosition token_;  // Where the token of the next event starts.
  Result<void> result_;
};

}  // namespace

Result<void> ParseJsonText(std::string_view text, DocumentBuilder& builder) {
  JsonEventHandler events(builder, text.begin());
  const auto track = [&events](const char& c) { return events.TrackCharacter(c); };
  while (events.result() && !Trim({events.next(), text.end()}).empty()) {
    nlohmann::json::sax_parse(boost::make_transform_iterator(events.next(), track),
                              boost::make_transform_iterator(text.end(), track), &events,
                              nlohmann::json::input_format_t::json, /*strict=*/false);
  }
  return events.result();
}

}  // namespace scrim::inline base
