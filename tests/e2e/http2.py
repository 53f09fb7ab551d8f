"""Just enough of both sides of HTTP/2 without TLS's help, for small answers."""

import socket

from h2.config import H2Configuration
from h2.connection import H2Connection
from h2.events import DataReceived, ResponseReceived, StreamEnded

from peers import PATIENCE


def serve(receive, send, body):
    """Answers every request of one connection with `body`."""
    connection = H2Connection(H2Configuration(client_side=False))
    connection.initiate_connection()
    while data := receive():
        for event in connection.receive_data(data):
            if isinstance(event, StreamEnded):
                connection.send_headers(event.stream_id, [(":status", "200")])
                connection.send_data(event.stream_id, body, end_stream=True)
        send(connection.data_to_send())


class Client:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection = H2Connection(H2Configuration(header_encoding="utf-8"))
        self.connection.initiate_connection()
        self.events = []

    def exchange(self):
        self.socket.sendall(self.connection.data_to_send())
        data = self.socket.recv(65536)
        assert data, "the connection was closed"
        return self.connection.receive_data(data)

    def begin_call(self, path, body):
        """Sends this much of a request, and not its end."""
        stream = self.connection.get_next_available_stream_id()
        self.connection.send_headers(stream, [(":method", "POST"), (":scheme", "http"), (":path", path), (":authority", "test")])
        while body:
            size = min(self.connection.local_flow_control_window(stream), self.connection.max_outbound_frame_size)
            if size == 0:
                self.events += self.exchange()
            else:
                self.connection.send_data(stream, body[:size])
                body = body[size:]
        self.socket.sendall(self.connection.data_to_send())

    def grpc_message(self):
        """That of the first answer to begin_call."""
        while not (answers := [event for event in self.events if isinstance(event, ResponseReceived)]):
            self.events += self.exchange()
        return dict(answers[0].headers)["grpc-message"]

    def get(self, path, headers):
        """The status and the body. To a gRPC call, Envoy gives its own 404 and 503 as gRPC's statuses."""
        fields = {":method": "GET", ":scheme": "http", ":path": path, ":authority": headers["Host"],
                  **{name: value for name, value in headers.items() if name != "Host"}}
        self.connection.send_headers(self.connection.get_next_available_stream_id(), list(fields.items()), end_stream=True)
        answer, body = {}, b""
        while True:
            for event in self.exchange():
                if isinstance(event, ResponseReceived):
                    answer = dict(event.headers)
                elif isinstance(event, DataReceived):
                    body += event.data
                elif isinstance(event, StreamEnded):
                    return {"12": 404, "14": 503}.get(answer.get("grpc-status"), int(answer[":status"])), body.decode()
