// The benchmarks' load generator, and go-control-plane as a peer. Each command prints one JSON object.
package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

type figures map[string]float64

func main() {
	commands := map[string]func([]string) figures{"allocator": allocator, "calls": calls, "gateway": gateway, "peer": peer, "start": start, "writes": writes}
	if len(os.Args) < 2 || commands[os.Args[1]] == nil {
		log.Fatal("usage: drive allocator|calls|gateway|peer|start|writes [FLAGS]")
	}
	check(json.NewEncoder(os.Stdout).Encode(commands[os.Args[1]](os.Args[2:])))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// cpuTime is that of all the process's threads, in user and kernel mode.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	var spent unix.Timespec
	check(unix.ClockGettime(int32(^pid<<3|schedulerClock), &spent))
	return time.Duration(spent.Nano())
}

func quantile(spans []time.Duration, share float64) float64 {
	slices.Sort(spans)
	return spans[int(share*float64(len(spans)-1))].Seconds()
}
