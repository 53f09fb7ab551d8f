package main

import (
	"context"
	"encoding/json"
	"flag"
	"net"
	"net/http"
	"os"

	_ "github.com/envoyproxy/go-control-plane/envoy/config/cluster/v3"
	core "github.com/envoyproxy/go-control-plane/envoy/config/core/v3"
	endpoint "github.com/envoyproxy/go-control-plane/envoy/config/endpoint/v3"
	discovery "github.com/envoyproxy/go-control-plane/envoy/service/discovery/v3"
	"github.com/envoyproxy/go-control-plane/pkg/cache/types"
	"github.com/envoyproxy/go-control-plane/pkg/cache/v3"
	"github.com/envoyproxy/go-control-plane/pkg/resource/v3"
	"github.com/envoyproxy/go-control-plane/pkg/server/v3"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

type resources map[string]map[string]types.Resource // By type and name.

// update replaces one assignment.
type update func(assignment *endpoint.ClusterLoadAssignment, version string)

func load(file string) resources {
	var saved discovery.DiscoveryResponse
	check(proto.Unmarshal(must(os.ReadFile(file)), &saved))
	all := resources{}
	for _, packed := range saved.Resources {
		if all[packed.TypeUrl] == nil {
			all[packed.TypeUrl] = map[string]types.Resource{}
		}
		message := must(packed.UnmarshalNew())
		all[packed.TypeUrl][cache.GetResourceName(message)] = message
	}
	return all
}

// snapshotCache gives all clients one snapshot, in which only the endpoints get a new version.
func snapshotCache(all resources, options ...cache.SnapshotCacheOption) (cache.Cache, update) {
	snapshots := cache.NewSnapshotCache(false, cache.IDHash{}, nil, options...)
	listOf := func(url string) (list []types.Resource) {
		for _, each := range all[url] {
			list = append(list, each)
		}
		return list
	}
	var first cache.Snapshot
	for url := range all {
		first.Resources[cache.GetResponseType(url)] = cache.NewResources("1", listOf(url))
	}
	check(snapshots.SetSnapshot(context.Background(), "envoy", &first))
	return snapshots, func(assignment *endpoint.ClusterLoadAssignment, version string) {
		all[resource.EndpointType][assignment.ClusterName] = assignment
		next := cache.Snapshot{Resources: first.Resources}
		next.Resources[types.Endpoint] = cache.NewResources(version, listOf(resource.EndpointType))
		check(snapshots.SetSnapshot(context.Background(), "envoy", &next))
	}
}

func linearCache(all resources) (cache.Cache, update) {
	mux := &cache.MuxCache{
		Classify:      func(request *cache.Request) string { return request.TypeUrl },
		ClassifyDelta: func(request *cache.DeltaRequest) string { return request.TypeUrl },
		Caches:        map[string]cache.Cache{},
	}
	for url, ofType := range all {
		mux.Caches[url] = cache.NewLinearCache(url, cache.WithInitialResources(ofType))
	}
	return mux, func(assignment *endpoint.ClusterLoadAssignment, _ string) {
		check(mux.Caches[resource.EndpointType].(*cache.LinearCache).UpdateResource(assignment.ClusterName, assignment))
	}
}

type slice struct {
	Metadata struct {
		ResourceVersion string
		Labels          map[string]string
	}
	Ports     []struct{ Port uint32 }
	Endpoints []struct {
		Addresses []string
		Zone      string
	}
}

func assignmentOf(changed slice) *endpoint.ClusterLoadAssignment {
	group := &endpoint.LocalityLbEndpoints{Locality: &core.Locality{Zone: changed.Endpoints[0].Zone},
		LoadBalancingWeight: wrapperspb.UInt32(uint32(len(changed.Endpoints)))}
	for _, each := range changed.Endpoints {
		socket := &core.SocketAddress{Address: each.Addresses[0], PortSpecifier: &core.SocketAddress_PortValue{PortValue: changed.Ports[0].Port}}
		host := &endpoint.Endpoint{Hostname: each.Addresses[0], Address: &core.Address{Address: &core.Address_SocketAddress{SocketAddress: socket}}}
		group.LbEndpoints = append(group.LbEndpoints, &endpoint.LbEndpoint{HostIdentifier: &endpoint.LbEndpoint_Endpoint{Endpoint: host}})
	}
	return &endpoint.ClusterLoadAssignment{ClusterName: "service-" + changed.Metadata.Labels["kubernetes.io/service-name"],
		Endpoints: []*endpoint.LocalityLbEndpoints{group}}
}

// peer serves the resources that Scrim served, and follows the same watch. It keeps no Kubernetes objects.
func peer(arguments []string) figures {
	flags := flag.NewFlagSet("peer", flag.ExitOnError)
	apiAddress := flags.String("api", "", "where the slices are")
	xdsAddress := flags.String("xds", "", "where to serve")
	file := flags.String("resources", "", "as `gateway -save` wrote them")
	kind := flags.String("cache", "snapshot", "or lean, which is that without its cache of encodings; or linear")
	check(flags.Parse(arguments))

	var served cache.Cache
	var apply update
	switch *kind {
	case "snapshot":
		served, apply = snapshotCache(load(*file), cache.WithReuseUnchangedResources())
	case "lean":
		served, apply = snapshotCache(load(*file))
	case "linear":
		served, apply = linearCache(load(*file))
	default:
		panic("unknown cache " + *kind)
	}
	listener := grpc.NewServer()
	discovery.RegisterAggregatedDiscoveryServiceServer(listener, server.NewServer(context.Background(), served, nil))
	go listener.Serve(must(net.Listen("tcp", *xdsAddress)))

	events := json.NewDecoder(must(http.Get("http://" + *apiAddress + "/endpointslices?watch=true")).Body)
	for {
		var event struct{ Object slice }
		check(events.Decode(&event))
		apply(assignmentOf(event.Object), event.Object.Metadata.ResourceVersion)
	}
}
