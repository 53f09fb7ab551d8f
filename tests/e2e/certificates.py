"""Throwaway certificate authorities."""

import base64
import ssl

from peers import new_path, run

NEW_KEY = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-days", "2")


class Pair:
    def __init__(self, subject, *options):
        self.cert, self.key = new_path("cert.pem"), new_path("key.pem")
        run("openssl", "req", "-x509", *NEW_KEY, "-subj", subject, "-out", self.cert, "-keyout", self.key,
            *options, check=True)

    def flags(self, name, ca=None):
        return [f"--{name}-cert={self.cert}", f"--{name}-key={self.key}", *([f"--{name}-ca={ca.cert}"] if ca else [])]


class Authority(Pair):
    def __init__(self):
        super().__init__(f"/CN={new_path('authority').name}")

    def issue(self, subject, names="DNS:localhost,IP:127.0.0.1"):
        return Pair(subject, "-CA", self.cert, "-CAkey", self.key, "-addext", "basicConstraints=CA:FALSE",
                    "-addext", f"subjectAltName={names}")

    def bundle(self):
        return base64.b64encode(self.cert.read_bytes()).decode()

    def client_context(self, pair=None):
        context = ssl.create_default_context(cafile=self.cert)
        if pair:
            context.load_cert_chain(pair.cert, pair.key)
        return context
