"""The one way in: who may do what, the write path, questions, archives and importing."""
