"""What each system offers for swapping files safely."""

import ctypes
import errno
import io
import os
import shutil
import signal
import sys
import time
from contextlib import suppress

_WRITER_PATIENCE_SECONDS = 2.0
_UNSUPPORTED = (errno.EINVAL, errno.ENOSYS, errno.ENOTSUP)
_COPY_ACCESS_LIST, _COPY_ATTRIBUTES = 1, 4

if sys.platform == "linux":
    import fcntl

    _AT_FDCWD, _KEEP_TARGET, _EXCHANGE = -100, 1, 2
    _renameat2 = getattr(ctypes.CDLL(None, use_errno=True), "renameat2", None)

    def _native_rename(source: bytes, target: bytes, flag: int) -> int | None:
        return _renameat2(_AT_FDCWD, source, _AT_FDCWD, target, flag) if _renameat2 else None

    def _has_writer(descriptor: int) -> bool:
        """Whether a program has the file open for writing, which makes a read lease fail."""
        try:
            # Breaking a lease signals its holder; SIGURG, unlike SIGIO, is ignored by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
        except OSError as error:
            return error.errno == errno.EAGAIN and _leases_work(descriptor)
        return False

    def _leases_work(descriptor: int) -> bool:
        """False on a network file system, which refuses leases for other reasons too."""
        # A file system on a block device is local. Others are looked up among the mounts.
        if os.major(device := os.fstat(descriptor).st_dev):
            return True
        mount = f" 0:{os.minor(device)} "
        with suppress(OSError), open("/proc/self/mountinfo", errors="replace") as mounts:
            kinds = [line.partition(" - ")[2] for line in mounts if mount in line]
            return not any(kind.startswith(("nfs", "cifs", "smb")) for kind in kinds)
        return False

else:
    _KEEP_TARGET, _EXCHANGE = 4, 2

    def _native_rename(source: bytes, target: bytes, flag: int) -> int | None:
        if sys.platform != "darwin":
            return None
        return int(ctypes.CDLL(None, use_errno=True).renamex_np(source, target, flag))

    def _has_writer(descriptor: int) -> bool:
        return False


def _rename_with(flag: int, source: str, target: str) -> bool:
    """Rename with a native flag. False if the system or the file system does not support it."""
    result = _native_rename(os.fsencode(source), os.fsencode(target), flag)
    if result and (code := ctypes.get_errno()) not in _UNSUPPORTED:
        raise OSError(code, os.strerror(code), target)
    return result == 0


def swap(staged: str, target: str) -> bool:
    """Put `staged` in `target`'s place. True if the displaced file now has the staged name."""
    if _rename_with(_EXCHANGE, staged, target):
        return True
    os.replace(staged, target)
    return False


def rename_without_replacing(source: str, target: str) -> None:
    taken = os.path.lexists(target)
    # On a case-insensitive disk, a file holds the name that it is about to get.
    if taken and os.path.basename(target) in os.listdir(os.path.dirname(target)):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    if taken and not os.path.samefile(source, target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    if taken or not _rename_with(_KEEP_TARGET, source, target):
        os.rename(source, target)


def open_to_read(path: str) -> io.FileIO:
    """Open a file without standing in the way of a person who moves or deletes it."""
    opener = None
    if sys.platform == "win32":
        from cardkeep.system.windows_files import open_shared

        opener = open_shared
    return open(path, "rb", buffering=0, opener=opener)


def read_settled(path: str) -> bytes | None:
    """The file's bytes once no program is writing it; None if there is no such file."""
    deadline = time.monotonic() + _WRITER_PATIENCE_SECONDS
    try:
        with open_to_read(path) as file:
            while _has_writer(file.fileno()):
                if time.monotonic() > deadline:
                    raise OSError(errno.EBUSY, "Another program is writing this file", path)
                time.sleep(0.0005)
            return file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def write_durably(path: str, data: bytes, mode: int) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def copy_metadata(source: str, target: str) -> None:
    """Give `target` the rights, extended attributes and creation time of the file it replaces.

    Linux offers no way to set a creation time.
    """
    with suppress(OSError):  # FAT and some network disks have none of them.
        if sys.platform == "win32":
            from cardkeep.system.windows_files import copy_details

            copy_details(source, target)
        else:
            status = os.stat(source)
            if sys.platform == "darwin":
                what = _COPY_ACCESS_LIST | _COPY_ATTRIBUTES
                ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(target), None, what)
                # A file cannot change before it is made, so macOS moves its creation back too.
                os.utime(target, (status.st_birthtime, status.st_birthtime))
                os.utime(target)
            else:
                _copy_attributes(source, target)
            shutil.copymode(source, target)
            # Each change of a file is one more event for the watcher to handle.
            if ((made := os.stat(target)).st_uid, made.st_gid) != (status.st_uid, status.st_gid):
                os.chown(target, status.st_uid, status.st_gid)


def _copy_attributes(source: str, target: str) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            for name in os.listxattr(source):
                with suppress(OSError):  # Some are the administrator's to set.
                    os.setxattr(target, name, os.getxattr(source, name))


def flush_drive(folder: os.PathLike[str]) -> None:
    """Empty the cache of the folder's drive on macOS, where `fsync` stops short of that."""
    if sys.platform == "darwin":
        import fcntl

        with suppress(OSError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            finally:
                os.close(descriptor)


def sync_folder(path: str) -> None:
    """Make a folder's renames durable, where the system can."""
    with suppress(OSError):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
