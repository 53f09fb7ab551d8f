// Given method paths with a request and a reply in hexadecimal, prints what the Node SDK's own
// message classes read in them, for every method that it has.
const lib = "@google-cloud/agones-sdk/lib";
const methods = ["sdk", "alpha/alpha", "beta/beta"]
  .flatMap((file) => Object.values(require(`${lib}/${file}_grpc_pb`)))
  .flatMap((service) => Object.values(service));
const given = JSON.parse(require("node:fs").readFileSync(0));

const read = (deserialize, hex = "") => deserialize(Buffer.from(hex, "hex")).toObject();
console.log(JSON.stringify(Object.fromEntries(methods.map((method) => [method.path, {
  streams: [method.requestStream, method.responseStream],
  request: read(method.requestDeserialize, given[method.path]?.request),
  reply: read(method.responseDeserialize, given[method.path]?.reply),
}]))));
