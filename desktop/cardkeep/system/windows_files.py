"""What Python lacks for Windows' files: sharing, access lists, streams and the creation time."""

import _winapi
import ctypes
import msvcrt
import os
import shutil
import sys
from contextlib import suppress
from ctypes import byref, wintypes
from functools import cache

assert sys.platform == "win32"

from cardkeep.system.windows_api import check, kernel, security  # noqa: E402

kernel.FindFirstStreamW.restype = kernel.CreateFileW.restype = wintypes.HANDLE

_ACCESS_LIST, _NOT_INHERITED = 0x4, 0x80000000
_TOKEN_QUERY, _TOKEN_USER = 0x8, 1
_READ, _WRITE_ATTRIBUTES, _SHARE_ALL = 0x120089, 0x100, 0x7
_TICKS_BEFORE_1970 = 116_444_736_000_000_000
_INVALID_HANDLE = wintypes.HANDLE(-1).value


class _Stream(ctypes.Structure):
    _fields_ = (("size", ctypes.c_int64), ("name", ctypes.c_wchar * 296))


def make_private(path: str) -> None:
    """Let only this user, the system and administrators into a file, or a folder and its future."""
    rules = "".join(f"(A;OICI;FA;;;{who})" for who in (_user_id(), "SY", "BA"))
    descriptor = wintypes.LPVOID()
    convert = security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    check(convert(f"D:P{rules}", 1, byref(descriptor), None))
    try:
        check(security.SetFileSecurityW(path, _ACCESS_LIST | _NOT_INHERITED, descriptor))
    finally:
        kernel.LocalFree(descriptor)


def open_shared(path: str, flags: int) -> int:
    """An opener for reading that, unlike Python's, lets others rename or delete the file."""
    return msvcrt.open_osfhandle(_handle(path, _READ), flags)


def _handle(path: str, rights: int) -> int:
    handle = kernel.CreateFileW(path, rights, _SHARE_ALL, None, _winapi.OPEN_EXISTING, 0, None)
    if handle == _INVALID_HANDLE:
        code = ctypes.get_last_error()
        raise OSError(None, ctypes.FormatError(code), path, code)
    return int(handle)


def copy_details(source: str, target: str) -> None:
    """Give `target` the streams, creation time and access list of `source`, as far as it can be."""
    for copy in (_copy_streams, _copy_creation_time, _copy_access_list):
        with suppress(OSError):
            copy(source, target)


def _copy_streams(source: str, target: str) -> None:
    stream = _Stream()
    search = wintypes.HANDLE(kernel.FindFirstStreamW(source, 0, byref(stream), 0))
    check(search.value != _INVALID_HANDLE)
    try:
        while True:
            if stream.name != "::$DATA":  # That one is the text.
                with (
                    open(source + stream.name, "rb") as old,
                    open(target + stream.name, "wb") as new,
                ):
                    shutil.copyfileobj(old, new)
            if not kernel.FindNextStreamW(search, byref(stream)):
                return
    finally:
        kernel.FindClose(search)


def _copy_creation_time(source: str, target: str) -> None:
    status = os.stat(source)
    born = getattr(status, "st_birthtime_ns", status.st_ctime_ns)
    ticks = ctypes.c_int64(born // 100 + _TICKS_BEFORE_1970)
    file = _handle(target, _WRITE_ATTRIBUTES)
    try:
        check(kernel.SetFileTime(wintypes.HANDLE(file), byref(ticks), None, None))
    finally:
        _winapi.CloseHandle(file)


def _copy_access_list(source: str, target: str) -> None:
    size = wintypes.DWORD()
    security.GetFileSecurityW(source, _ACCESS_LIST, None, 0, byref(size))
    descriptor = ctypes.create_string_buffer(size.value)
    check(security.GetFileSecurityW(source, _ACCESS_LIST, descriptor, size, byref(size)))
    check(security.SetFileSecurityW(target, _ACCESS_LIST, descriptor))


@cache
def _user_id() -> str:
    token, text, size = wintypes.HANDLE(), wintypes.LPWSTR(), wintypes.DWORD()
    user = (wintypes.LPVOID * 32)()  # The address of the identifier, then room for it.
    this_process = wintypes.HANDLE(_winapi.GetCurrentProcess())
    check(security.OpenProcessToken(this_process, _TOKEN_QUERY, byref(token)))
    try:
        room = ctypes.sizeof(user)
        check(security.GetTokenInformation(token, _TOKEN_USER, user, room, byref(size)))
        check(security.ConvertSidToStringSidW(wintypes.LPVOID(user[0]), byref(text)))
        return str(text.value)
    finally:
        kernel.LocalFree(text)
        kernel.CloseHandle(token)
