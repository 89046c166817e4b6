"""libtilesim.h for ctypes, which releases the GIL during each call."""
import ctypes
import os
import queue
import threading
from collections.abc import Callable, Sequence
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ._text import in_keywords

HERE = Path(__file__).parent
STATUS = np.dtype([("seed", "u8"), ("index", "u8"), ("turns", "i8"), ("moves", "i8"),
                   ("score", "i8"), ("left", "i4"), ("end", "i4")])
POLICY = ctypes.CFUNCTYPE(c_int, c_void_p, c_void_p, POINTER(ctypes.c_int64))


class Error(ctypes.Structure):
    _fields_ = [("code", c_int), ("message", ctypes.c_char * 1024)]

    def exception(self) -> Exception:
        kind = {1: ValueError, 2: MemoryError, 3: InterruptedError}[self.code]
        error: Exception = kind(in_keywords(self.message.decode(errors="replace")))
        return error


class Shape(ctypes.Structure):
    _fields_ = [
        *((name, c_int) for name in ("count", "width", "height", "symbols", "actions",
                                     "has_targets", "preview", "preview_cells")),
        ("rules", c_char_p), ("notes", c_char_p), ("has_stages", c_int)]


class Buffers(ctypes.Structure):
    _fields_ = [(name, c_void_p) for name in ("cells", "preview", "preview_cells", "status",
                                              "rewards", "terminated", "truncated")]


def _load() -> ctypes.CDLL:
    # Under OMP_PROC_BIND, GCC's OpenMP pins the thread that loads it to one processor, and every
    # thread and child that it starts later would inherit that.
    processors = os.sched_getaffinity(0)
    library = ctypes.CDLL(str(HERE / "libtilesim.so"))
    if os.sched_getaffinity(0) != processors:
        os.sched_setaffinity(0, processors)
    pointer = c_void_p
    functions: dict[str, Sequence[Any]] = {  # the result, then the arguments
        "version": [c_char_p],
        "end_name": [c_char_p, c_int],
        "batch_open": [pointer, pointer, c_int, pointer],
        "batch_close": [None, pointer],
        "batch_shape": [POINTER(Shape), pointer],
        "batch_step": [c_int, pointer, pointer, pointer, pointer],
        "batch_observe": [None, pointer, pointer],
        "batch_reset": [None, pointer, c_uint64, c_uint64],
        "batch_next": [None, pointer, pointer],
        "batch_action_masks": [None, pointer, pointer],
        "batch_group_masks": [None, pointer, pointer],
        "batch_packed_masks": [c_int, pointer, c_int, pointer, pointer],
        "batch_stages": [None, pointer, pointer],
        "batch_fork": [pointer, pointer, pointer, c_int, c_int, c_int, pointer],
        "batch_rollout": [c_int, pointer, c_char_p, ctypes.c_int64, pointer, pointer],
        "batch_count_afterstates": [None, pointer, pointer],
        "batch_afterstates": [c_int, pointer, pointer, pointer],
        "batch_set_position": [c_int, pointer, pointer, c_int, pointer],
        "batch_from_positions": [pointer, pointer, pointer, c_int, c_int, pointer],
        "batch_hashes": [None, pointer, pointer],
        "batch_source_masks": [None, pointer, pointer],
        "batch_target_masks": [None, pointer, pointer, pointer],
        "batch_advise": [c_int, pointer, c_char_p, pointer, pointer],
        "batch_stop": [None, pointer],
        "batch_copy": [c_int, pointer, c_int, pointer, c_int, pointer],
        "batch_reseed": [c_int, pointer, c_int, c_int, pointer],
        "batch_history": [c_size_t, pointer, c_int, pointer],
        "batch_replay": [c_int, pointer, c_int, c_uint64, c_uint64, pointer, c_size_t, pointer],
        "evaluation_open": [pointer, pointer, pointer],
        "evaluation_close": [None, pointer],
        "evaluation_run": [c_int, pointer, POLICY, pointer, pointer],
        "evaluation_stop": [None, pointer],
        "evaluation_summary": [c_char_p, pointer],
        "evaluation_pairs": [c_char_p, pointer],
        "evaluation_games": [c_char_p, pointer],
        "evaluation_points": [c_char_p, pointer],
        "evaluation_cost": [ctypes.c_double, pointer, c_size_t],
        "evaluation_agrees": [c_int, pointer],
        "evaluation_notes": [c_char_p, pointer],
    }
    for name, (result, *arguments) in functions.items():
        function = getattr(library, f"tilesim_{name}")
        function.restype, function.argtypes = result, arguments
    return library


lib = _load()
ENDS: list[str] = []
while (_name := lib.tilesim_end_name(len(ENDS))) is not None:
    ENDS.append(_name.decode())


def version() -> str:
    return str(lib.tilesim_version().decode())


def c_text(text: str) -> bytes:
    if "\0" in text:
        raise ValueError(f"{text!r} holds a NUL character")
    return os.fsencode(text)


def pointers(*arrays: NDArray[Any] | None) -> "ctypes.Array[c_void_p]":
    """A struct of the library that has only pointers. The caller keeps the arrays alive."""
    return (c_void_p * len(arrays))(*(None if one is None else one.ctypes.data for one in arrays))


class Handle(c_void_p):
    """An object of the library, which is closed when nothing refers to it any more."""

    close: ClassVar[Any]

    def __del__(self) -> None:
        self.close(self)


class BatchHandle(Handle):
    close = lib.tilesim_batch_close


class EvaluationHandle(Handle):
    close = lib.tilesim_evaluation_close


def open_with(function: Any, flags: Sequence[tuple[str, str]], *arguments: int) -> int:
    """Calls one of the functions that make an object from options."""
    words = [c_text(word) for flag in flags for word in flag]
    error = Error()
    address = function((c_char_p * (len(words) + 2))(*words), *arguments, ctypes.byref(error))
    if not address:
        raise error.exception()
    return int(address)


Tasks = queue.SimpleQueue[Callable[[], None] | None]


def run_interruptibly(call: Callable[[], None], stop: Callable[[], None],
                      tasks: Tasks | None = None) -> None:
    """Makes a long call on another thread, so that this one stays able to handle Ctrl-C.

    Meanwhile it runs the tasks that the call puts in the queue. After any exception here, `stop`
    is called until the call has returned.
    """
    inbox = Tasks() if tasks is None else tasks
    finished = threading.Event()

    def work() -> None:
        try:
            call()
        finally:
            finished.set()
            inbox.put(None)

    thread = threading.Thread(target=work, daemon=True)
    try:
        thread.start()
        while not finished.is_set():
            try:
                task = inbox.get(timeout=0.1)  # a signal to another thread would not end the wait
            except queue.Empty:
                continue
            if task:
                task()
    finally:
        while thread.is_alive() and not finished.is_set():
            stop()
            finished.wait(0.01)
