"""A real server, in its own process, on a free loopback port."""

import json
import signal
import ssl
import subprocess

import httpx

from tests.table import CAMPAIGN

# Loading the usual certificates for each client would take longer than most tests.
_TLS = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


class Server:
    def __init__(self, table, *words):
        self.table, self.port, self.output, self.words = table, 0, "", words or ["serve"]
        self.start()

    def start(self):
        command = [
            *CAMPAIGN,
            "--db",
            self.table.db,
            "--json",
            *self.words,
            "--port",
            str(self.port),
        ]
        self.process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        )
        self.said = json.loads(self.process.stdout.readline())
        self.address = self.said["address"]
        self.port = int(self.address.rpartition(":")[2])

    def stop(self):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGINT)
            self.output += self.process.communicate(timeout=20)[0]

    def link(self, name):
        return self.address + self.table(f"invite {name}")["path"]

    def console(self):
        return self.address + self.table("invite --gm")["path"]

    def client(self, name):
        return client_of(self.link(name))


def client_of(link, **how):
    return httpx.Client(base_url=link, trust_env=False, timeout=20, verify=_TLS, **how)


def events(response):
    """Each server-sent event's id, and its data if it has any."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif "id" in fields:
            yield int(fields["id"]), json.loads(fields.get("data", "null"))
            fields = {}


def until(stream, n):
    """The data of the events up to entry `n`."""
    heard = []
    for upto, data in stream:
        heard += [data] * bool(data)
        if upto >= n:
            return heard
    raise AssertionError("the stream ended")
