// Allocates through grpc-js, and prints the reply or the error's code.
// Arguments: address, TLS name, CA file, request, and optionally the client's certificate and key.
const fs = require("node:fs");
const path = require("node:path");
const grpc = require("@grpc/grpc-js");
const loader = require("@grpc/proto-loader");

const [address, name, ca, request, certificate, key] = process.argv.slice(2);
const definition = loader.loadSync(path.join(__dirname, "../../../proto/allocation/allocation.proto"));
const { AllocationService } = grpc.loadPackageDefinition(definition).allocation;
const read = (file) => (file ? fs.readFileSync(file) : null);
const client = new AllocationService(address, grpc.credentials.createSsl(read(ca), read(key), read(certificate)), {
  "grpc.ssl_target_name_override": name,
});
client.allocate(JSON.parse(request), (error, reply) => {
  console.log(JSON.stringify(error ? { code: error.code } : reply));
  client.close();
});
