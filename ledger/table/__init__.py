"""The players' page and its HTTP API. Nothing here ever shows the GM's view."""

LINK = "/t/{token}"
PORT = 8420
