from ledger.web.server import routed as routed
