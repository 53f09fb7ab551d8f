package main

import (
	"context"
	"flag"
	"io"
	"log"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
)

func drain(response *http.Response, status int) []byte {
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	if response.StatusCode != status {
		log.Panicf("%s: %s", response.Status, body)
	}
	return body
}

// restCaller takes turns at a ping and a read of the GameServer.
func restCaller(address string) func(int) {
	client := &http.Client{Transport: &http.Transport{}}
	return func(number int) {
		if number%2 == 0 {
			drain(must(client.Post("http://"+address+"/health", "application/json", strings.NewReader("{}"))), 200)
		} else {
			drain(must(client.Get("http://"+address+"/gameserver")), 200)
		}
	}
}

func grpcCaller(address string) func(int) {
	connection := must(grpc.NewClient(address, grpc.WithTransportCredentials(insecure.NewCredentials())))
	return func(int) {
		check(connection.Invoke(context.Background(), "/agones.dev.sdk.SDK/GetGameServer", &emptypb.Empty{}, &emptypb.Empty{}))
	}
}

// calls measures a running sidecar's CPU for one call.
func calls(arguments []string) figures {
	flags := flag.NewFlagSet("calls", flag.ExitOnError)
	address := flags.String("address", "", "the port's")
	pid := flags.Int("pid", 0, "the sidecar's")
	connections := flags.Int("connections", 1, "each with one call at a time")
	count := flags.Int("count", 8000, "in all")
	overGrpc := flags.Bool("grpc", false, "instead of REST")
	check(flags.Parse(arguments))

	callers := make([]func(int), *connections)
	for i := range callers {
		callers[i] = restCaller(*address)
		if *overGrpc {
			callers[i] = grpcCaller(*address)
		}
	}
	run := func(each int) {
		var group sync.WaitGroup
		for _, call := range callers {
			group.Go(func() {
				for number := range each {
					call(number)
				}
			})
		}
		group.Wait()
	}
	each := *count / *connections
	run(each / 10)
	before := cpuTime(*pid)
	run(each)
	return figures{"cpu": (cpuTime(*pid) - before).Seconds() / float64(each**connections)}
}

// start takes a URL and a command, and measures how long that takes to answer there.
func start(arguments []string) figures {
	command := exec.Command(arguments[1], arguments[2:]...)
	began := time.Now()
	check(command.Start())
	defer command.Process.Kill()
	for time.Since(began) < time.Minute {
		if response, err := http.Get(arguments[0]); err == nil && response.StatusCode == 200 {
			return figures{"seconds": time.Since(began).Seconds()}
		}
		time.Sleep(200 * time.Microsecond)
	}
	panic("no answer in a minute")
}
