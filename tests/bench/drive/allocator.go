package main

import (
	"context"
	"crypto/tls"
	"flag"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// allocator takes servers from an allocator service, over gRPC and mutual TLS.
func allocator(arguments []string) figures {
	flags := flag.NewFlagSet("allocator", flag.ExitOnError)
	address := flags.String("address", "", "the service's")
	pid := flags.Int("pid", 0, "its process's")
	ca := flags.String("ca", "", "its CA's file")
	cert := flags.String("cert", "", "the client's")
	key := flags.String("key", "", "the client's")
	namespace := flags.String("namespace", "", "with enough Ready servers")
	clients := flags.Int("clients", 1, "each with one call at a time")
	count := flags.Int("count", 100, "in all")
	check(flags.Parse(arguments))

	config := &tls.Config{RootCAs: roots(*ca), Certificates: []tls.Certificate{must(tls.LoadX509KeyPair(*cert, *key))}}
	connection := must(grpc.NewClient(*address, grpc.WithTransportCredentials(credentials.NewTLS(config))))
	request := wrapperspb.String(*namespace) // It encodes as an AllocationRequest with only a namespace does.
	before := cpuTime(*pid)
	measured := inParallel(*clients, *count, func(int) {
		check(connection.Invoke(context.Background(), "/allocation.AllocationService/Allocate", request, &emptypb.Empty{}))
	})
	measured["cpu"] = (cpuTime(*pid) - before).Seconds() / float64(*count)
	measured["memory"] = statusBytes(*pid, "VmRSS")
	return measured
}
