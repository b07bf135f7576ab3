"""The web server. It stands above the service, and has no rule of its own."""

LINK = "/t/{token}"
CONSOLE = "/gm/{token}"
PORT = 8420
