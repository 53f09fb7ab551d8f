"""Our .proto subsets against the ones that Envoy publishes."""

import shutil
import unittest

from google.protobuf import descriptor_pb2

from peers import BUILD, ROOT, need, new_path, run

ENVOY_FILES = """
    service/discovery/v3/ads config/cluster/v3/cluster config/listener/v3/listener
    extensions/filters/network/http_connection_manager/v3/http_connection_manager
    extensions/filters/http/router/v3/router extensions/filters/http/lua/v3/lua
    extensions/filters/http/grpc_http1_reverse_bridge/v3/config
    extensions/upstreams/http/v3/http_protocol_options extensions/transport_sockets/tls/v3/tls""".split()


def facts_of(folders, files):
    """The full name of each message, field and enum value, with what goes on the wire for it."""
    output = new_path("descriptors")
    result = run("protoc", *(f"-I{folder}" for folder in folders), "--include_imports", "-o", output, *files)
    assert result.returncode == 0, result.stderr
    facts = {}

    def visit(prefix, messages, enums):
        for enum in enums:
            facts.update({f"{prefix}.{enum.name}.{value.name}": value.number for value in enum.value})
        for message in messages:
            name = f"{prefix}.{message.name}"
            facts[name] = "message"
            for field in message.field:
                oneof = message.oneof_decl[field.oneof_index].name if field.HasField("oneof_index") else None
                facts[f"{name}.{field.name}"] = (field.number, field.type, field.type_name, field.label, oneof)
            visit(name, message.nested_type, message.enum_type)

    for file in descriptor_pb2.FileDescriptorSet.FromString(output.read_bytes()).file:
        if file.package != "google.protobuf":
            visit(file.package, file.message_type, file.enum_type)
    return facts


class Protos(unittest.TestCase):
    def test_every_field_has_envoys_name_number_and_type(self):
        published = shutil.copytree(need(BUILD / "peers/envoy_api/package/deps"), new_path("protos"))
        # The package's validate.proto is older than this option, which has no bearing on the wire.
        for path in published.rglob("*.proto"):
            path.write_text(path.read_text().replace("ignore_empty: true", ""))
        theirs = facts_of(sorted(published.iterdir()), [f"envoy/{name}.proto" for name in ENVOY_FILES])
        ours = facts_of([ROOT / "proto"], [path.relative_to(ROOT / "proto") for path in (ROOT / "proto/envoy").glob("*.proto")])
        self.assertGreater(len(ours), 200)
        self.assertEqual({name: (fact, theirs.get(name)) for name, fact in ours.items() if theirs.get(name) != fact}, {})
