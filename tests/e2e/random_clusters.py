"""Small clusters and Pods that use each of the scheduler's filters and scores, made from a seed."""

HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
APPS = ("lobby", "ranks", "duel")
PRIORITIES = {"low": -5, "high": 100}
REQUIRED, PREFERRED = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"

# What every cluster has. The Service and the ReplicaSet bring the default spread.
SURROUNDINGS = [
    *({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "labels": {"team": name}}} for name in ("red", "blue")),
    *({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "default", "namespace": name}} for name in ("red", "blue")),
    *({"apiVersion": "scheduling.k8s.io/v1", "kind": "PriorityClass", "metadata": {"name": name}, "value": value} for name, value in PRIORITIES.items()),
    {"apiVersion": "v1", "kind": "Service", "metadata": {"name": "lobby", "namespace": "red"}, "spec": {"selector": {"app": "lobby"}, "ports": [{"port": 80}]}},
    {"apiVersion": "apps/v1", "kind": "ReplicaSet", "metadata": {"name": "ranks", "namespace": "red"}, "spec": {
        "selector": {"matchLabels": {"app": "ranks"}},
        "template": {"metadata": {"labels": {"app": "ranks"}}, "spec": {"containers": [{"name": "main", "image": "main"}]}}}},
]


def random_node(random, name):
    labels = {HOST: name, "pool": random.choice(("games", "online")), "cores": str(random.choice((2, 8)))}
    if random.random() < 0.9:
        labels[ZONE] = random.choice("abc")
    allocatable = {"cpu": random.choice(("2", "4", "8")), "memory": random.choice(("4Gi", "8Gi", "32Gi")), "pods": random.choice(("3", "110", "110"))}
    if random.random() < 0.2:
        allocatable["example.com/gpu"] = "1"
    taints = [{"key": key, "value": "yes", "effect": effect} for key, effect in (("dedicated", "NoSchedule"), ("spot", "PreferNoSchedule"))
              if random.random() < 0.2]
    images = [{"names": ["main:latest"], "sizeBytes": 900 << 20}] if random.random() < 0.15 else []
    return {"apiVersion": "v1", "kind": "Node", "metadata": {"name": name, "labels": labels},
            "spec": {"taints": taints, "unschedulable": random.random() < 0.08}, "status": {"allocatable": allocatable, "images": images}}


def random_container(random, name):
    requests = {key: random.choice(amounts) for key, amounts in (("cpu", ("100m", "500m", "1", "1500m", "3")), ("memory", ("256Mi", "1Gi", "3Gi")))
                if random.random() < 0.8}
    resources = {random.choice(("requests", "requests", "limits")): requests}
    if random.random() < 0.04:
        resources.setdefault("limits", {})["example.com/gpu"] = "1"
    return {"name": name, "image": "main", "resources": resources}


def random_node_term(random):
    return {"matchExpressions": [random.choice((
        {"key": "pool", "operator": random.choice(("In", "NotIn")), "values": ["games"]}, {"key": ZONE, "operator": "In", "values": ["a", "b"]},
        {"key": ZONE, "operator": "Exists"}, {"key": "cores", "operator": random.choice(("Gt", "Lt")), "values": ["4"]}))]}


def random_pod_term(random):
    scope = random.choice(({}, {}, {}, {"namespaces": ["blue"]}, {"namespaceSelector": {}}, {"namespaceSelector": {"matchLabels": {"team": "red"}}}))
    return {"topologyKey": random.choice((HOST, ZONE)), "labelSelector": {"matchLabels": {"app": random.choice(APPS)}}, **scope}


def random_affinity(random):
    def sometimes(share, key, make):
        return {key: make()} if random.random() < share else {}

    def of_pods(share_required):
        return (sometimes(share_required, REQUIRED, lambda: [random_pod_term(random)])
                | sometimes(0.2, PREFERRED, lambda: [{"weight": random.choice((10, 100)), "podAffinityTerm": random_pod_term(random)}]))

    return {"podAffinity": of_pods(0.08), "podAntiAffinity": of_pods(0.12), "nodeAffinity":
            sometimes(0.15, REQUIRED, lambda: {"nodeSelectorTerms": [random_node_term(random) for _ in range(random.randint(1, 2))]})
            | sometimes(0.2, PREFERRED, lambda: [{"weight": random.randint(1, 100), "preference": random_node_term(random)} for _ in range(2)])}


def random_pod(random, name):
    app, namespace = random.choice(APPS), random.choice(("red", "red", "red", "blue"))
    metadata = {"name": name, "namespace": namespace, "labels": {"app": app}}
    if (app, namespace) == ("ranks", "red"):
        metadata["ownerReferences"] = [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "ranks", "uid": "ranks", "controller": True}]
    spec = {"containers": [random_container(random, "main")], "affinity": random_affinity(random), "terminationGracePeriodSeconds": 0,
            "tolerations": [{"key": key, "operator": "Exists"} for key in ("dedicated", "spot") if random.random() < 0.3]}
    if random.random() < 0.2:
        spec["initContainers"] = [random_container(random, name) | random.choice(({}, {"restartPolicy": "Always"})) for name in ("first", "second")]
    if random.random() < 0.2:
        spec["containers"][0]["ports"] = [{"containerPort": 7654, "hostPort": 7000, "protocol": random.choice(("UDP", "UDP", "TCP"))}]
    if random.random() < 0.1:
        spec["nodeSelector"] = {"pool": "games"}
    if random.random() < 0.3:
        spec["priorityClassName"] = random.choice(list(PRIORITIES))
    if random.random() < 0.25:
        spec["topologySpreadConstraints"] = [
            {"topologyKey": key, "maxSkew": random.choice((1, 1, 2)), "labelSelector": {"matchLabels": {"app": app}},
             "whenUnsatisfiable": random.choice(("DoNotSchedule", "ScheduleAnyway")), "nodeTaintsPolicy": random.choice(("Honor", "Ignore"))}
            for key in random.sample((HOST, ZONE), random.randint(1, 2))]
    return {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
