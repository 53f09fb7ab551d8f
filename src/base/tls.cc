#include "base/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>

#include <memory>

#include "base/problems.h"

namespace scrim::inline base {
namespace {

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

Owned<BIO> Open(const std::string& pem) {
  return {BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free_all};
}

// Without this, OpenSSL would ask the terminal for the password of an encrypted key.
int NoPassword(char* /*buffer*/, int /*size*/, int /*writing*/, void* /*data*/) { return -1; }

/// The first certificate, or null if there is none or any is damaged.
Owned<X509> ReadChain(const std::string& pem) {
  const Owned<BIO> input = Open(pem);
  const auto next = [&input] {
    return Owned<X509>(PEM_read_bio_X509(input.get(), nullptr, NoPassword, nullptr), X509_free);
  };
  Owned<X509> first = next();
  while (next() != nullptr) {
  }
  if (ERR_GET_REASON(ERR_peek_error()) != PEM_R_NO_START_LINE) first.reset();
  ERR_clear_error();
  return first;
}

}  // namespace

Result<void> CheckTls(const Tls& tls) {
  ERR_clear_error();
  if (!tls.ca.empty() && ReadChain(tls.ca) == nullptr)
    return Fail("the CA is not a PEM certificate");
  if (tls.certificate.empty() && tls.key.empty()) return {};
  const Owned<X509> certificate = ReadChain(tls.certificate);
  if (certificate == nullptr) return Fail("the certificate is not a PEM certificate");
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(Open(tls.key).get(), nullptr, NoPassword, nullptr), EVP_PKEY_free);
  const bool belongs = key != nullptr && X509_check_private_key(certificate.get(), key.get()) == 1;
  ERR_clear_error();
  if (key == nullptr) return Fail("the key is not a PEM private key without a password");
  if (!belongs) return Fail("the key does not belong to the certificate");
  return {};
}

Result<std::string> DecodeBase64(std::string text) {
  std::erase_if(text, [](char c) { return c == '\n' || c == '\r' || c == ' '; });
  std::string bytes(text.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(text.data()),
                                   static_cast<int>(text.size()));
  const std::size_t padding = text.size() - (text.find_last_not_of('=') + 1);
  if (size < 0 || padding > 2) return Fail("is not base64");
  bytes.resize(size - padding);
  return bytes;
}

std::string EncodeBase64(std::string_view bytes) {
  std::string text(bytes.size() * 2 + 5, '\0');
  text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                              reinterpret_cast<const unsigned char*>(bytes.data()),
                              static_cast<int>(bytes.size())));
  return text;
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
    Result<std::string> pem = files.Read(paths.emplace_back(Resolve(folder, path)));
    if (!pem) return Fail("--{}-{}: {}", name, part, pem.error().message);
    if (pem->empty()) return Fail("--{}-{}: {} is empty", name, part, paths.back());
    // Notes around the PEM blocks may be in any encoding, and xDS carries only UTF-8.
    std::erase_if(*pem, [](char c) { return static_cast<unsigned char>(c) >= 0x80; });
    return pem;
  };
  Problems problems;
  Tls tls{problems.Take(read(certificate, "cert")), problems.Take(read(key, "key")),
          problems.Take(read(ca, "ca"))};
  RETURN_IF_ERROR(problems.Check());
  if (const auto checked = CheckTls(tls); !checked) {
    return Fail("--{}-* ({}): {}", name, Join(paths), checked.error().message);
  }
  return tls;
}

}  // namespace scrim::inline base
