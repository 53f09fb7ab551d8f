"""A real Kubernetes control plane, with no kubelet."""

import atexit
import functools
import http.client
import json
import select
import time

from certificates import Authority
from chart import NAMESPACE, rendered
from peers import PATIENCE, ROOT, TIMEOUT, Process, eventually, get, kubernetes_binary, new_path, new_port, run

TOKENS = {"admin": "system:masters", "nobody": "scrim", "matchmaker": "matchmakers"}


class Cluster:
    def __init__(self, controller_manager=True, *flags):
        """`flags` are for kube-apiserver."""
        self.ca = Authority()
        self.proxy_ca = Authority()
        self.proxy = self.proxy_ca.issue("/CN=front-proxy")
        self.port, self.tls, self.idle = new_port(), self.ca.client_context(), []
        etcd, peer = (f"http://127.0.0.1:{new_port()}" for _ in range(2))
        self.etcd = Process(
            kubernetes_binary("etcd"), "--data-dir", new_path("etcd"), "--listen-client-urls", etcd,
            "--advertise-client-urls", etcd, "--listen-peer-urls", peer, "--initial-advertise-peer-urls", peer,
            f"--initial-cluster=default={peer}", "--unsafe-no-fsync",
            "--experimental-watch-progress-notify-interval=5s")  # As kubeadm sets it.
        serving, signing = self.ca.issue("/CN=kube-apiserver"), self.ca.issue("/CN=service-accounts")
        tokens = new_path("tokens", "".join(f"{user}-token,{user},{user},{group}\n" for user, group in TOKENS.items()))
        self.server = Process(
            kubernetes_binary("kube-apiserver"), f"--etcd-servers={etcd}", f"--secure-port={self.port}",
            "--bind-address=127.0.0.1", "--advertise-address=10.255.0.1", "--endpoint-reconciler-type=none",
            f"--tls-cert-file={serving.cert}", f"--tls-private-key-file={serving.key}",
            f"--client-ca-file={self.ca.cert}", f"--token-auth-file={tokens}", "--authorization-mode=RBAC",
            "--service-account-issuer=https://issuer.example", f"--service-account-key-file={signing.cert}",
            f"--service-account-signing-key-file={signing.key}", "--service-cluster-ip-range=10.96.0.0/16",
            f"--requestheader-client-ca-file={self.proxy_ca.cert}", "--requestheader-allowed-names=front-proxy",
            "--requestheader-username-headers=X-Remote-User", "--requestheader-group-headers=X-Remote-Group",
            "--requestheader-extra-headers-prefix=X-Remote-Extra-", f"--proxy-client-cert-file={self.proxy.cert}",
            f"--proxy-client-key-file={self.proxy.key}",
            "--enable-aggregator-routing", "--shutdown-watch-termination-grace-period=2s", *flags)
        self.processes = [self.etcd, self.server]
        self.admin = self.kubeconfig({"token": "admin-token"})
        self.wait_until_ready()
        self.controller_manager = None
        if controller_manager:
            self.controller_manager = Process(
                kubernetes_binary("kube-controller-manager"), f"--kubeconfig={self.admin}", "--leader-elect=false",
                "--secure-port=0", "--controllers=*,-node-lifecycle-controller", "--kube-api-qps=200",
                "--kube-api-burst=400")
            self.processes.append(self.controller_manager)
            eventually(lambda: self.call("GET", "/api/v1/namespaces/default/serviceaccounts/default"))

    def wait_until_ready(self):
        self.server.wait_until(lambda: get(self.port, "/readyz", {"Authorization": "Bearer admin-token"}, self.tls)[0] == 200)

    def stop(self):
        for process in reversed(self.processes):
            process.kill()

    def kubeconfig(self, user, **cluster):
        return new_path("kubeconfig", json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "test",
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "clusters": [{"name": "test", "cluster": {
                "server": f"https://127.0.0.1:{self.port}", "certificate-authority": self.ca.cert.name, **cluster}}],
            "users": [{"name": "test", "user": user}]}))

    def kubeconfig_of(self, namespace, account):
        request = self.call("POST", f"/api/v1/namespaces/{namespace}/serviceaccounts/{account}/token", {"spec": {"expirationSeconds": 7200}})
        return self.kubeconfig({"token": request["status"]["token"]})

    def helm(self, *arguments):
        result = run(kubernetes_binary("helm"), f"--kubeconfig={self.admin}", *arguments, env={"HOME": str(new_path("home"))})
        assert result.returncode == 0, result.stderr

    def kubectl(self, *arguments, text=None):
        result = run(kubernetes_binary("kubectl"), f"--kubeconfig={self.admin}", f"--cache-dir={self.admin}.cache",
                     *arguments, input=text)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def apply(self, *objects):
        """Without these flags kubectl reads all of OpenAPI each time, for which it allows only 32s."""
        self.kubectl("apply", "--validate=false", "--openapi-patch=false", "-f", "-", text=json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))

    def connection(self):
        """One that was used a moment ago and is still open, or else a new one. A handshake costs more than a request."""
        while True:
            try:
                connection, used = self.idle.pop()
            except IndexError:
                return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE, context=self.tls)
            closing = select.poll()
            closing.register(connection.sock, select.POLLIN)
            if time.monotonic() - used < 30 and not closing.poll(0):
                return connection
            connection.close()

    def call(self, method, path, body=None, user="admin"):
        """Faster than kubectl. A PATCH is a merge patch."""
        connection = self.connection()
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        connection.request(method, path, body and json.dumps(body), {"Authorization": f"Bearer {user}-token", "Content-Type": kind})
        response = connection.getresponse()
        reply = json.load(response)
        if not response.will_close:
            self.idle.append((connection, time.monotonic()))
        assert response.status < 300, reply
        return reply

    def install_crds(self):
        self.kubectl("apply", "-f", ROOT / "proto/crds")
        self.kubectl("wait", "--for=condition=Established", "-f", ROOT / "proto/crds", TIMEOUT)
        self.restart_controller_manager()

    def restart_controller_manager(self):
        """A running garbage collector looks for new kinds every 30s, and may then let an owner go before it has listed
        the dependents. One that starts lists every kind first."""
        if not self.controller_manager:
            return
        self.controller_manager.kill()
        self.controller_manager.start()
        # Once an object without its owner is collected, the lists are done.
        maps = "/api/v1/namespaces/default/configmaps"
        self.call("POST", maps, {"metadata": {"name": "garbage", "ownerReferences": [
            {"apiVersion": "v1", "kind": "ConfigMap", "name": "absent", "uid": "absent"}]}})
        self.controller_manager.wait_until(lambda: not self.call("GET", f"{maps}?fieldSelector=metadata.name=garbage")["items"])

    def inventory(self):
        return self.kubectl("get", "-A", "-oname", "ns,nodes,svc,endpoints,endpointslices,deploy,rs,pods,cm,leases,sa")

    def new_namespace(self):
        return self.call("POST", "/api/v1/namespaces", {"metadata": {"generateName": "test-"}})["metadata"]["name"]


@functools.cache
def shared_cluster():
    """It has the chart's accounts and roles, and none of its Pods or webhooks."""
    cluster = Cluster()
    atexit.register(cluster.stop)
    cluster.kubectl("create", "namespace", NAMESPACE)
    cluster.apply(*(manifest for manifest in gateway_chart() if manifest["kind"].endswith(("Account", "Role", "Binding"))))
    return cluster


@functools.cache
def gateway_chart():
    return rendered("--set=gateway.enabled=true,gateway.namespaces={*},gateway.gameserverDomain=")


def service(namespace, name, ports, annotations=None, **spec):
    """`ports` maps names to numbers."""
    return {"apiVersion": "v1", "kind": "Service",
            "metadata": {"namespace": namespace, "name": name,
                         "annotations": {f"kuscia.secretflow/{key}": value for key, value in (annotations or {}).items()}},
            "spec": {"ports": [{"name": key, "port": number} for key, number in ports.items()], **spec}}


def endpoint_slice(namespace, name, ports, addresses):
    family = "IPv6" if any(":" in address for address in addresses) else "IPv4"
    return {"apiVersion": "discovery.k8s.io/v1", "kind": "EndpointSlice", "addressType": family,
            "metadata": {"namespace": namespace, "name": f"{name}-{family.lower()}",
                         "labels": {"kubernetes.io/service-name": name}},
            "ports": [{"name": key, "port": number} for key, number in ports.items()],
            "endpoints": [{"addresses": [address]} for address in addresses]}
