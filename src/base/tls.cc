#include "base/tls.h"

#include <absl/strings/escaping.h>
#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <memory>

#include "base/error_list.h"

namespace scrim::inline base {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> Open(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all};
}

// Without this, OpenSSL would ask the terminal for the password of an encrypted key.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

/// Empty if any of them is damaged.
std::vector<Owned<X509>> ReadChain(const std::string& pem) {
  const Owned<BIO> input = Open(pem);
  std::vector<Owned<X509>> chain;
  while (X509* next = PEM_read_bio_X509(input.get(), nullptr, NoPassword, nullptr))
    chain.emplace_back(next, X509_free);
  if (ERR_GET_REASON(ERR_peek_error()) != PEM_R_NO_START_LINE) chain.clear();
  ERR_clear_error();
  return chain;
}

}  // namespace

Result<void> CheckTls(const Tls& tls) {
  ERR_clear_error();
  if (!tls.ca.empty() && ReadChain(tls.ca).empty()) return Fail("the CA is not a PEM certificate");
  if (tls.certificate.empty() && tls.key.empty()) return {};
  const std::vector<Owned<X509>> chain = ReadChain(tls.certificate);
  if (chain.empty()) return Fail("the certificate is not a PEM certificate");
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(Open(tls.key).get(), nullptr, NoPassword, nullptr), EVP_PKEY_free);
  const bool belongs = key != nullptr && X509_check_private_key(chain[0].get(), key.get()) == 1;
  ERR_clear_error();
  if (key == nullptr) return Fail("the key is not a PEM private key without a password");
  if (!belongs) return Fail("the key does not belong to the certificate");
  return {};
}

Result<std::string> VerifyClient(const std::string& chain, const std::string& ca, Time now) {
  const std::vector<Owned<X509>> certificates = ReadChain(chain);
  if (certificates.empty()) return Fail("it is not a certificate");
  const Owned<X509_STORE> trusted(X509_STORE_new(), X509_STORE_free);
  for (const Owned<X509>& authority : ReadChain(ca))
    X509_STORE_add_cert(trusted.get(), authority.get());
  const Owned<STACK_OF(X509)> sent(sk_X509_new_null(),
                                   [](STACK_OF(X509) * stack) { sk_X509_free(stack); });
  for (const Owned<X509>& certificate : certificates) sk_X509_push(sent.get(), certificate.get());

  const Owned<X509_STORE_CTX> check(X509_STORE_CTX_new(), X509_STORE_CTX_free);
  X509_STORE_CTX_init(check.get(), trusted.get(), certificates[0].get(), sent.get());
  X509_STORE_CTX_set_purpose(check.get(), X509_PURPOSE_SSL_CLIENT);
  X509_STORE_CTX_set_time(check.get(), 0, now.time_since_epoch() / 1s);
  // Kubernetes lets an intermediate authority be the trusted one.
  X509_STORE_CTX_set_flags(check.get(), X509_V_FLAG_PARTIAL_CHAIN);
  const bool valid = X509_verify_cert(check.get()) == 1;
  ERR_clear_error();
  if (!valid)
    return Fail("{}", X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())));
  std::string name(256, '\0');
  name.resize(std::max(
      0, X509_NAME_get_text_by_NID(X509_get_subject_name(certificates[0].get()), NID_commonName,
                                   name.data(), static_cast<int>(name.size()))));
  return name;
}

Result<std::string> DecodeBase64(const std::string& text) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes)) return Fail("is not base64");
  return bytes;
}

std::string EncodeBase64(std::string_view bytes) {
  return absl::Base64Escape({bytes.data(), bytes.size()});
}

void TlsFiles::AddTo(Flags& flags, const std::string& certificate_help,
                     const std::string& ca_help) {
  flags.Add("--" + name + "-cert FILE", certificate_help, certificate);
  flags.Add("--" + name + "-key FILE", "Its private key", key);
  if (!ca_help.empty()) flags.Add("--" + name + "-ca FILE", ca_help, ca);
}

Result<Tls> TlsFiles::Load(Files& files, std::string_view folder) const {
  if (certificate.empty() != key.empty()) return Fail("--{0}-cert and --{0}-key go together", name);
  if (side == Side::kServer && certificate.empty() && !ca.empty()) {
    return Fail("--{0}-ca needs --{0}-cert and --{0}-key", name);
  }
  Strings paths;
  const auto read = [&](const std::string& path, std::string_view part) -> Result<std::string> {
    if (path.empty()) return "";
    Result<std::string> pem = files.Read(paths.emplace_back(ResolvePath(folder, path)));
    if (!pem) return Fail("--{}-{}: {}", name, part, pem.error().message);
    if (pem->empty()) return Fail("--{}-{}: {} is empty", name, part, paths.back());
    // Notes around the PEM blocks may be in any encoding, and xDS carries only UTF-8.
    std::erase_if(*pem, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
    return pem;
  };
  ErrorList errors;
  Tls tls{errors.Collect(read(certificate, "cert")), errors.Collect(read(key, "key")),
          errors.Collect(read(ca, "ca"))};
  RETURN_IF_ERROR(errors.ToResult());
  if (const auto checked = CheckTls(tls); !checked) {
    return Fail("--{}-* ({}): {}", name, Join(paths), checked.error().message);
  }
  return tls;
}

}  // namespace scrim::inline base
