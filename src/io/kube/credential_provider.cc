#include "io/kube/credential_provider.h"

#include "base/field.h"

namespace scrim::io {

Result<ClientIdentity> CredentialProvider::ReadFiles() const {
  const auto read = [this](const InlineOrFile& source) -> Result<std::string> {
    if (source.path.empty()) return source.text;
    ASSIGN_OR_RETURN(std::string text, files_.Read(source.path));
    if (Trim(text).empty()) return Fail("{} is empty", source.path);
    return text;
  };
  ClientIdentity identity;
  ASSIGN_OR_RETURN(const std::string token, read(config_.token));
  identity.token = Trim(token);
  ASSIGN_OR_RETURN(identity.tls.ca, read(config_.ca));
  ASSIGN_OR_RETURN(identity.tls.certificate, read(config_.certificate));
  ASSIGN_OR_RETURN(identity.tls.key, read(config_.key));
  if (const auto checked = CheckTls(identity.tls); !checked)
    return Fail("{}: {}", config_.origin, checked.error().message);
  return identity;
}

Result<ClientIdentity> CredentialProvider::Get() {
  const std::lock_guard lock(mutex_);
  if (const auto now = std::chrono::steady_clock::now(); now >= files_expiry_ || !from_files_) {
    Result<ClientIdentity> fresh = ReadFiles();
    if (!fresh && !from_files_) return fresh;
    if (fresh) from_files_ = *fresh;
    files_expiry_ = now + file_period_;
  }
  ClientIdentity identity = *from_files_;
  // As in kubectl, the plugin is not run if a token or certificate is configured directly.
  if (config_.exec && identity.token.empty() && identity.tls.key.empty()) {
    if (Clock::now() >= plugin_expiry_) RETURN_IF_ERROR(RunPlugin(*config_.exec));
    identity = {from_plugin_.token,
                {from_plugin_.tls.certificate, from_plugin_.tls.key, identity.tls.ca}};
  }
  last_returned_ = identity;
  return identity;
}

void CredentialProvider::Reject(const ClientIdentity& identity) {
  const std::lock_guard lock(mutex_);
  if (identity != last_returned_) return;  // Another thread has already renewed it.
  files_expiry_ = {};
  plugin_expiry_ = {};
}

Result<void> CredentialProvider::RunPlugin(const ExecPlugin& plugin) {
  const auto failed = [&](const std::string& cause) {
    return Fail("the exec plugin of {}: {}", config_.origin, cause);
  };
  plugin_running_ = true;
  const Result<std::string> output = RunCommand(plugin.command, 1min, plugin_cancelled_);
  plugin_running_ = false;
  if (!output) {
    const bool missing =
        output.error().message.starts_with("cannot run") && !plugin.install_hint.empty();
    return failed(output.error().message + (missing ? "; " + plugin.install_hint : ""));
  }
  // The parser's own message would quote the output, which may hold a token.
  const Result<Json> json = ParseJson(*output);
  if (!json || !At(*json, {"status"}).is_object())
    return failed("its output is not an ExecCredential in JSON");
  Time expiry = Time::max();
  const auto identity = Decode(*json, [&](const Field& root) {
    root.Required("apiVersion").Choice<int>({plugin.api_version});
    const Field status = root.Required("status");
    if (const Field stamp = status["expirationTimestamp"]; stamp.present()) {
      expiry = ParseTime(stamp.String()).value_or(Time::min());
      if (expiry == Time::min()) stamp.Invalid("is not an RFC 3339 time");
    }
    ClientIdentity read{
        status["token"].String(),
        {status["clientCertificateData"].String(), status["clientKeyData"].String()}};
    if (read == ClientIdentity()) status.Invalid("has neither a token nor a certificate");
    return read;
  });
  if (!identity) return failed(identity.error().message);
  if (const auto checked = CheckTls(identity->tls); !checked)
    return failed(checked.error().message);
  from_plugin_ = *identity;
  plugin_expiry_ = expiry;
  return {};
}

}  // namespace scrim::io
