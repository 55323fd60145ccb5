"""Confinement on Linux. Landlock says which files a process may open; seccomp, what else it may do.

Neither needs privileges, both bind root too, and neither can be undone.
"""

import ctypes
import errno
import os
import signal
import socket
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import tutorlib
from tutorlib.classroom.sandbox.python import package_folders

# Missing on purpose: making processes, sockets and links, and signalling, tracing or
# reconfiguring anything. A process that cannot start another cannot leave one behind.
ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync flock umask sendfile
    brk mmap munmap mremap mprotect madvise msync futex set_robust_list rseq set_tid_address
    membarrier sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer getitimer
    pause nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getpid gettid getppid getuid geteuid getgid getegid
    getrusage getrlimit getrandom uname sysinfo exit exit_group
"""
# Landlock does not guard these. They succeed and do nothing, so that copying a file still works.
IGNORED_CALLS = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat
    listxattr llistxattr flistxattr
"""
SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /usr/share/zoneinfo /etc/ld.so.cache
    /etc/localtime /dev/urandom /dev/zero
"""
# An older libseccomp does not know these by name. Every processor gives them the same number.
NEWER_CALLS = {"clone3": 435, "close_range": 436, "faccessat2": 439}
UNKNOWN_CALL = -1
OWN_COMMAND_LINE = "/proc/self/cmdline"
CLONE_THREAD = 0x10000
PR_SET_PDEATHSIG = 1


def obstacle() -> str:
    """Why this system cannot confine a process, or "" if it can."""
    if sys.platform != "linux":
        return "confinement needs Linux"
    import landlockpy

    with suppress(OSError):
        if landlockpy.supported():
            try:
                import pyseccomp  # noqa: F401
            except (RuntimeError, OSError):
                return "the system library libseccomp is not installed"
            return ""
    return "this kernel does not offer Landlock (Linux 5.13 and later do, unless it is turned off)"


def die_with_parent() -> None:
    """Even a grader that is killed outright leaves nothing running."""
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Confinement:
    """Rules drawn up once in a worker, then entered by each of its forks."""

    def __init__(self, scratch: Path, hidden: Collection[Path], lent: Collection[str]) -> None:
        self._draw_up = partial(_file_rules, scratch, hidden, lent)
        self.files = self._draw_up()
        self.calls = _call_rules()

    def allow_own_command_line(self) -> None:
        """TensorFlow aborts if it cannot read this. It is all of /proc that a fork may see."""
        from landlockpy import AccessFS

        os.open(OWN_COMMAND_LINE, os.O_RDONLY)  # a rule on /proc lasts only while its file is open
        self.files.close()  # those are shared with every other fork
        self.files = self._draw_up()
        self.files.allow_path(OWN_COMMAND_LINE, AccessFS.READ_FILE)

    def enter(self) -> None:
        self.files.restrict()
        self.files.close()
        self.calls.load()


def _file_rules(scratch: Path, hidden: Collection[Path], lent: Collection[str]) -> Any:
    from landlockpy import AccessFS, Ruleset

    libraries = [Path(folder) for folder in (*package_folders(), *lent)]
    package = Path(tutorlib.__file__).resolve().parent
    # In a wheel the course lies inside the package, and the scaffold's solutions always do.
    hidden = {path.resolve() for path in hidden} | {
        (home / name).resolve()
        for home in (package, *(library / "tutorlib" for library in libraries))
        for name in ("course", "lessons", "classroom")
    }
    python = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "lib")]
    roots = [package, *libraries, *python, *map(Path, SYSTEM_FILES.split())]
    rules = Ruleset()
    for root in {root.resolve() for root in roots if root.exists()}:
        if root.is_dir():
            rules.allow_path(root, AccessFS.READ_DIR)
        for path in readable_parts(root, hidden):
            with suppress(PermissionError):
                rules.allow_path(path, AccessFS.READ_FILE)
    contents = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
    making = AccessFS.MAKE_REG | AccessFS.MAKE_DIR | AccessFS.REFER
    removing = AccessFS.REMOVE_FILE | AccessFS.REMOVE_DIR
    rules.allow_path(os.devnull, contents)
    rules.allow_path(scratch, contents | making | removing | AccessFS.READ_DIR)
    return rules


def readable_parts(root: Path, hidden: Collection[Path]) -> Iterator[Path]:
    """All of root but the hidden paths. Landlock can only allow, so allow what is around them."""
    if root in hidden or root.is_symlink():
        return
    if any(path.is_relative_to(root) for path in hidden if os.path.lexists(path)):
        for child in root.iterdir():
            yield from readable_parts(child, hidden)
    else:
        yield root


def _call_rules() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(action: int, call: str, *conditions: Any) -> None:
        number = seccomp.resolve_syscall(seccomp.Arch.NATIVE, call)
        if number == UNKNOWN_CALL:
            number = NEWER_CALLS.get(call, UNKNOWN_CALL)
        if number != UNKNOWN_CALL:  # a call with no rule is refused, which is safe
            rules.add_rule(action, number, *conditions)

    def allow_if(call: str, argument: int, value: int, mask: int = 2**32 - 1) -> None:
        add(seccomp.ALLOW, call, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for call in ALLOWED_CALLS.split():
        add(seccomp.ALLOW, call)
    for call in IGNORED_CALLS.split():
        add(seccomp.ERRNO(0), call)
    add(seccomp.ERRNO(errno.ENOSYS), "clone3")  # the C library then uses clone, whose flags show
    allow_if("clone", 0, CLONE_THREAD, mask=CLONE_THREAD)
    allow_if("prlimit64", 2, 0, mask=2**64 - 1)  # reading a limit, not setting it
    allow_if("socketpair", 1, socket.SOCK_STREAM, mask=0xF)  # asyncio's; it leads nowhere else
    for call, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets a file that is opened only for reading be emptied.
        allow_if(call, flags, 0, mask=os.O_TRUNC)
        allow_if(call, flags, os.O_WRONLY, mask=os.O_ACCMODE)
        allow_if(call, flags, os.O_RDWR, mask=os.O_ACCMODE)
    for name in ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL"):
        allow_if("fcntl", 1, getattr(fcntl, name))
    # SQLite needs record locks. They never bind their own process, and no other shares its folder,
    # so taking one does nothing: a real one could be put on a library's file, for others to meet.
    allow_if("fcntl", 1, fcntl.F_GETLK)
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        add(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for name in ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO"):
        allow_if("ioctl", 1, getattr(termios, name))
    return rules
