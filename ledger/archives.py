"""Where 1.0 kept `verify_archive`."""

from ledger.service.archives import verify_archive as verify_archive
