"""The queries of the chart's alerts and dashboard, against the series that its Pods serve."""

import json
import re

import yaml

from chart import CHART

SELECTOR = re.compile(r"\b((?:agones|scrim|process)_\w+|up)\b(?:\{([^}]*)\})?")


def queries():
    """Each with the text beside it that names its labels."""
    for rule in yaml.safe_load((CHART / "files/alerts.yaml").read_text())["groups"][0]["rules"]:
        yield rule["expr"], " ".join(rule["annotations"].values())
    dashboard = json.loads((CHART / "files/dashboard.json").read_text())
    for variable in dashboard["templating"]["list"]:
        if variable["type"] == "query":
            yield variable["query"], ""
    for panel in dashboard["panels"]:
        for target in panel["targets"]:
            yield target["expr"], target["legendFormat"]


def scrape(pod, pod_labels):
    """The name and labels of each series, with what Prometheus adds from the Pod."""
    target = {"instance": pod.address, **{re.sub(r"\W", "_", key): value for key, value in pod_labels.items()}}
    return [(name, target | dict(re.findall(r'(\w+)="([^"]*)"', labels)))
            for name, labels in [("up", ""), *re.findall(r"^(\w+)(\S*) ", pod.get("/metrics")[1], re.M)]]


def missing_from(series):
    """Each metric, label and label value that a query names and no series has."""
    missing = set()
    for query, text in queries():
        selectors = SELECTOR.findall(query)
        assert selectors, query
        # Grouping, matching, label_values and legends name labels outside of a selector.
        used = re.findall(r"\w+", " ".join(re.findall(r"(?:by|on|ignoring) \(([^)]*)\)", query) + re.findall(r", (\w+)\)$", query)))
        used += re.findall(r"\{\{ ?(?:\$labels\.)?(\w+) ?\}\}", text)
        served = [labels for name, labels in series if name in dict(selectors)]
        missing |= {f"{label} in {query}" for label in used if not any(label in labels for labels in served)}
        for metric, matchers in selectors:
            served = [labels for name, labels in series if name == metric]
            if not served:
                missing.add(metric)
            for label, values in re.findall(r'(\w+)[=!~]+"([^"]*)"', matchers):
                have = {labels[label] for labels in served if label in labels}
                missing |= {f"{metric}{{{label}={value}}}" for value in values.split("|") if not (have if value.startswith("$") else value in have)}
    return missing
