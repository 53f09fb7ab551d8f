package main

import (
	"fmt"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"
)

const endpointsPerService = 10

// kubernetes is as much of an API server as the gateway reads. A real one would take both cores.
type kubernetes struct {
	services int
	changes  chan string // Lines for the one watch on slices.
}

func serviceJSON(number int) string {
	return fmt.Sprintf(`{"metadata":{"namespace":"default","name":"s%d","uid":"s%[1]d","resourceVersion":"1",`+
		`"annotations":{"kuscia.secretflow/ready-time":"2030-01-01T00:00:00Z"}},"spec":{"ports":[{"name":"http","port":80}]}}`, number)
}

// markOf is the address that the first endpoint of a slice has after that change.
func markOf(change int) string { return fmt.Sprintf("172.16.%d.%d", 100+change/100, 100+change%100) }

func sliceJSON(number, change int) string {
	endpoints := make([]string, endpointsPerService)
	for i := range endpoints {
		serial := number*endpointsPerService + i
		address := fmt.Sprintf("10.%d.%d.%d", serial>>16, serial>>8&255, serial&255)
		if i == 0 && change > 0 {
			address = markOf(change)
		}
		endpoints[i] = fmt.Sprintf(`{"addresses":[%q],"conditions":{"ready":true,"serving":true,"terminating":false},`+
			`"nodeName":"node-%d","zone":"eu-a"}`, address, serial%500)
	}
	return fmt.Sprintf(`{"metadata":{"namespace":"default","name":"s%d-a","uid":"e%[1]d","resourceVersion":"%d",`+
		`"labels":{"kubernetes.io/service-name":"s%[1]d"}},"addressType":"IPv4","ports":[{"name":"http","port":8080}],"endpoints":[%[3]s]}`,
		number, change+1, strings.Join(endpoints, ","))
}

func (api *kubernetes) change(service, change int) string {
	return `{"type":"MODIFIED","object":` + sliceJSON(service, change) + "}\n"
}

func (api *kubernetes) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	kind, query := path.Base(request.URL.Path), request.URL.Query()
	if query.Has("watch") {
		api.watch(writer, request, kind == "endpointslices")
		return
	}
	first, _ := strconv.Atoi(query.Get("continue"))
	limit, _ := strconv.Atoi(query.Get("limit"))
	var items []string
	for number := first; kind != "nodes" && number < min(first+limit, api.services); number++ {
		if kind == "services" {
			items = append(items, serviceJSON(number))
		} else {
			items = append(items, sliceJSON(number, 0))
		}
	}
	next := ""
	if len(items) > 0 && first+limit < api.services {
		next = strconv.Itoa(first + limit)
	}
	fmt.Fprintf(writer, `{"metadata":{"resourceVersion":"1","continue":%q},"items":[%s]}`, next, strings.Join(items, ","))
}

func (api *kubernetes) watch(writer http.ResponseWriter, request *http.Request, ofSlices bool) {
	var changes chan string
	if ofSlices {
		changes = api.changes
	}
	for {
		writer.(http.Flusher).Flush()
		select {
		case line := <-changes:
			io.WriteString(writer, line)
		case <-request.Context().Done():
			return
		}
	}
}
