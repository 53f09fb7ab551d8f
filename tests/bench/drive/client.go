package main

import (
	"context"

	core "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	discovery "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"github.com/envoyproxy/go-control-plane/pkg/resource/v3"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/anypb"
)

// subscription is what an Envoy asks for. Nil is everything.
type subscription map[string][]string

var typesInOrder = []string{resource.ClusterType, resource.EndpointType, resource.ListenerType, resource.RouteType}

// follow acknowledges every response, until the server goes. It asks for each type when it has the one before.
func follow(address string, delta bool, wanted subscription, take func(url string, resources []*anypb.Any)) {
	connection := must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(1<<30), grpc.WaitForReady(true))))
	client := discovery.NewAggregatedDiscoveryServiceClient(connection)
	node := &core.Node{Id: "envoy"}

	var ask func(url string)
	var receive func() (string, error)
	if delta {
		stream := must(client.DeltaAggregatedResources(context.Background()))
		ask = func(url string) {
			check(stream.Send(&discovery.DeltaDiscoveryRequest{Node: node, TypeUrl: url, ResourceNamesSubscribe: wanted[url]}))
		}
		receive = func() (string, error) {
			response, err := stream.Recv()
			if err != nil {
				return "", err
			}
			resources := make([]*anypb.Any, len(response.Resources))
			for i, entry := range response.Resources {
				resources[i] = entry.Resource
			}
			take(response.TypeUrl, resources)
			return response.TypeUrl, stream.Send(&discovery.DeltaDiscoveryRequest{TypeUrl: response.TypeUrl, ResponseNonce: response.Nonce})
		}
	} else {
		stream := must(client.StreamAggregatedResources(context.Background()))
		ask = func(url string) {
			check(stream.Send(&discovery.DiscoveryRequest{Node: node, TypeUrl: url, ResourceNames: wanted[url]}))
		}
		receive = func() (string, error) {
			response, err := stream.Recv()
			if err != nil {
				return "", err
			}
			take(response.TypeUrl, response.Resources)
			return response.TypeUrl, stream.Send(&discovery.DiscoveryRequest{TypeUrl: response.TypeUrl, ResponseNonce: response.Nonce,
				VersionInfo: response.VersionInfo, ResourceNames: wanted[response.TypeUrl]})
		}
	}

	ask(typesInOrder[0])
	for asked := 1; ; {
		url, err := receive()
		if err != nil {
			return
		}
		if asked < len(typesInOrder) && url == typesInOrder[asked-1] {
			ask(typesInOrder[asked])
			asked++
		}
	}
}
