package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

// writes makes allocations, or one bare conditional patch each on Ready servers, through a real API server.
func writes(arguments []string) figures {
	flags := flag.NewFlagSet("writes", flag.ExitOnError)
	server := flags.String("server", "", "the API server's URL")
	ca := flags.String("ca", "", "its CA's file")
	token := flags.String("token", "", "an administrator's")
	namespace := flags.String("namespace", "", "with enough Ready servers")
	clients := flags.Int("clients", 1, "each with one request at a time")
	count := flags.Int("count", 100, "in all")
	bare := flags.Bool("bare", false, "patch instead")
	check(flags.Parse(arguments))

	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots(*ca)}, MaxIdleConnsPerHost: *clients}}
	send := func(method, group, rest, contentType, body string, status int) []byte {
		url := fmt.Sprintf("%s/apis/%s/v1/namespaces/%s/%s", *server, group, *namespace, rest)
		request := must(http.NewRequest(method, url, strings.NewReader(body)))
		request.Header = http.Header{"Authorization": {"Bearer " + *token}, "Content-Type": {contentType}}
		return drain(must(client.Do(request)), status)
	}

	var list struct {
		Items []struct {
			Metadata struct{ Name, ResourceVersion string }
		}
	}
	check(json.Unmarshal(send("GET", "agones.dev", "gameservers", "", "", 200), &list))
	write := func(number int) {
		if *bare {
			known := list.Items[number].Metadata
			patch := fmt.Sprintf(`{"metadata":{"resourceVersion":%q,"annotations":{"seen":%[1]q}}}`, known.ResourceVersion)
			send("PATCH", "agones.dev", "gameservers/"+known.Name, "application/merge-patch+json", patch, 200)
			return
		}
		reply := send("POST", "allocation.agones.dev", "gameserverallocations", "application/json", `{"spec":{}}`, 201)
		if !bytes.Contains(reply, []byte(`"state":"Allocated"`)) {
			log.Panicf("not allocated: %s", reply)
		}
	}
	return inParallel(*clients, *count, write)
}

func roots(file string) *x509.CertPool {
	pool := x509.NewCertPool()
	pool.AppendCertsFromPEM(must(os.ReadFile(file)))
	return pool
}

// inParallel shares the writes out among the clients, and gives their rate and median latency.
func inParallel(clients, count int, write func(number int)) figures {
	spans := make([]time.Duration, count)
	began := time.Now()
	var group sync.WaitGroup
	for first := range clients {
		group.Go(func() {
			for number := first; number < count; number += clients {
				sent := time.Now()
				write(number)
				spans[number] = time.Since(sent)
				if clients == 1 {
					time.Sleep(10 * time.Millisecond) // So that it is alone, also after its watchers.
				}
			}
		})
	}
	group.Wait()
	return figures{"rate": float64(count) / time.Since(began).Seconds(), "latency": quantile(spans, 0.5)}
}
