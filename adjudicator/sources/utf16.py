"""A UTF-16 log as UTF-8, since cues search bytes and need them to be ASCII's."""

import codecs
import io
import os
import sys
from typing import TYPE_CHECKING, BinaryIO

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PIECE = 128 * 1024


class AsUtf8(io.RawIOBase):
    """Holds one piece at a time. As with gzip, seeking back past it starts again from the top."""

    def __init__(self, source: BinaryIO) -> None:
        self._source = source
        self._position = 0
        self._rewind()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        self._reach(self._position)
        view, start = memoryview(buffer), self._position - self._piece_start
        part = self._piece[start : start + len(view)]
        view[: len(part)] = part
        self._position += len(part)
        return len(part)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if whence == os.SEEK_END:
            self._reach(sys.maxsize)
            offset += self._piece_start + len(self._piece)
        self._position = offset + self._position * (whence == os.SEEK_CUR)
        return self._position

    def _rewind(self) -> None:
        self._source.seek(0)
        self._decoder = codecs.getincrementaldecoder("utf-16")("ignore")
        self._piece, self._piece_start = b"", 0

    def _reach(self, position: int) -> None:
        if position < self._piece_start:
            self._rewind()
        while position >= self._piece_start + len(self._piece) and (
            more := self._source.read(_PIECE)
        ):
            self._piece_start += len(self._piece)
            self._piece = self._decoder.decode(more).encode()
