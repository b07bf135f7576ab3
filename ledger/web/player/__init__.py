"""The players' page and its HTTP API. Nothing here ever shows the GM's view."""
