"""The records in LevelDB's files. The library checks no checksum and stops at the first damage,
so the framing is walked here, and the library reads what is whole."""

import io
import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

import cramjam
import google_crc32c
from chromium_reader.leveldb import (
    BlockHandle,
    LdbFile,
    LogEntryType,
    LogFile,
    _Block,
    _read_length_prefixed,
)

Report = Callable[[int, str], None]
"""Told the offset of what cannot be read, and why."""

TORN = "its last record is only half written"
_DAMAGED = "a block is damaged, and what it held is lost"
_BROKEN = (ValueError, OverflowError, struct.error, cramjam.DecompressionError)
_HEADER = struct.Struct("<IHB")
_MAX_BLOCK = 64 * 10**6


class Record(NamedTuple):
    key: bytes
    sequence: int
    value: bytes | None
    """None for a deletion."""


def _checksum(data: bytes) -> int:
    crc: int = google_crc32c.value(data)
    return ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF


def batches(data: bytes, report: Report) -> Iterator[bytes]:
    """What was appended to a log or a manifest."""
    at, size = 0, LogFile.LOG_BLOCK_SIZE
    parts: list[bytes] = []
    written = len(data.rstrip(b"\0"))  # A crash can leave zeros at the end.
    while at < written:
        edge = at - at % size + size
        if edge - at < _HEADER.size:
            at = edge
            continue
        crc, length, kind = _HEADER.unpack(data[at : at + _HEADER.size].ljust(_HEADER.size, b"\0"))
        end = at + _HEADER.size + length
        if end > edge or _checksum(data[at + 6 : end]) != crc:
            if written < end <= edge:
                report(at, TORN)
                return
            report(at, _DAMAGED)
            at, parts = edge, []
            continue
        if kind in (LogEntryType.FULL, LogEntryType.FIRST):
            parts = [data[at + _HEADER.size : end]]
        elif parts:
            parts.append(data[at + _HEADER.size : end])
        if parts and kind in (LogEntryType.FULL, LogEntryType.LAST):
            yield b"".join(parts)
            parts = []
        at = end
    if parts:
        report(at, TORN)


def in_log(data: bytes, report: Report) -> Iterator[Record]:
    for batch in map(io.BytesIO, batches(data, report)):
        try:
            first, count = struct.unpack("<QI", batch.read(12))
            for sequence in range(first, first + count):
                put, key = batch.read(1) == b"\1", _read_length_prefixed(batch)
                yield Record(key, sequence, _read_length_prefixed(batch) if put else None)
        except _BROKEN:
            report(0, _DAMAGED)


def in_table(data: bytes, report: Report) -> Iterator[Record]:
    try:
        footer = io.BytesIO(data[-LdbFile.FOOTER_SIZE :])
        _, index = BlockHandle.from_stream(footer), BlockHandle.from_stream(footer)
        handles = [BlockHandle.from_bytes(pair.value) for pair in _block(data, index)]
    except _BROKEN:
        report(0, "its index is damaged, and what the file held is lost")
        return
    for handle in handles:
        try:
            for pair in _block(data, handle):
                sequence, put = divmod(int.from_bytes(pair.key[-8:], "little"), 256)
                yield Record(pair.key[:-8], sequence, pair.value if put else None)
        except _BROKEN:
            report(handle.offset, _DAMAGED)


def _block(data: bytes, handle: BlockHandle) -> _Block:
    end = handle.offset + handle.length
    packed, crc = struct.unpack_from("<BI", data, end)
    if _checksum(data[handle.offset : end + 1]) != crc:
        raise ValueError("wrong checksum")
    raw = data[handle.offset : end]
    if packed:
        if cramjam.snappy.decompress_raw_len(raw) > _MAX_BLOCK:
            raise ValueError("too large")
        # The library's own Snappy is pure Python, and too slow to follow a game.
        raw = bytes(cramjam.snappy.decompress_raw(raw))
    return _Block(raw, was_compressed=False, origin=None, offset=0)  # type: ignore[arg-type]
