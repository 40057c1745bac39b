"""Reads a package's own hand-written source files from its archive, unpacking nothing."""

import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path

SUFFIXES = {
    "c": (".c", ".h", ".cc", ".cpp", ".hpp"),
    "go": (".go",),
    "java": (".java",),
    "javascript": (".js", ".mjs", ".cjs"),
    "python": (".py",),
    "ruby": (".rb",),
    "rust": (".rs",),
}
MAX_FILE_BYTES = 500_000
MINIFIED_LINE_BYTES = 200
FOREIGN_OR_TEST = re.compile(
    r"""(?:^|/)(?:
        _*vendor\w*|third[-_]?party|3rd[-_]?party|node_modules|deps|extern(?:al)?|bundled
        |\w*[-_]tests?|_*test[\w-]*|it|e2e|integration|spec|fixtures?|mocks?|\w*fuzz\w*
        |examples?|samples?|demos?|docs?|bench\w*|generated|locales?|static|public|assets
    )/
    |(?:^|/|[_.-])(?:tests?|spec|mock|min|pb|pb2|generated|bundle)[_.-][^/]*$
    |Tests?(?:Case)?\.java$|/lemon\.c$""",
    re.VERBOSE,
)
# Code that wraps a program whose logs are test data often repeats its messages.
HELD_OUT = re.compile(
    r"postgres|pgsql|etcd|(?<![a-z])raft|bolt|dask|rclone|paramiko|ssh|mosquitto|npm|pacote|puppet"
    r"|facter|rocksdb|leveldb|openldap|supervisor|tomcat|vault|hadoop|hdfs|spark"
    r"|zookeeper|openstack|android|redis|valkey|dnsmasq|dovecot|unbound|postfix|openvpn"
    r"|celery|kombu|jetty|activemq|maven|cargo|(?<![a-z])(?:nats|pam|pip|salt)(?![a-z])",
    re.IGNORECASE,
)
GENERATED = re.compile(
    rb"(?i)do not edit|@generated|auto-?generated|generated (?:by|from)"
)


def source_files(archive: Path, language: str) -> Iterator[tuple[str, str]]:
    def wanted(path: str, size: int) -> bool:
        return (
            path.endswith(SUFFIXES[language])
            and size <= MAX_FILE_BYTES
            and not FOREIGN_OR_TEST.search(path)
            and not HELD_OUT.search(path)
        )

    members = wheel_members if archive.suffix == ".whl" else tar_members
    # Packages ship the same file for several module systems or versions.
    seen = set()
    for path, content in members(archive, wanted):
        minified = len(content) > MINIFIED_LINE_BYTES * (content.count(b"\n") + 1)
        if not (minified or GENERATED.search(content, 0, 1000) or content in seen):
            seen.add(content)
            yield path, content.decode(errors="replace").replace("\r\n", "\n")


def wheel_members(
    archive: Path, wanted: Callable[[str, int], bool]
) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(archive) as wheel:
        for member in wheel.infolist():
            if wanted(member.filename, member.file_size):
                yield member.filename, wheel.read(member)


def tar_members(
    archive: Path, wanted: Callable[[str, int], bool]
) -> Iterator[tuple[str, bytes]]:
    with tarfile.open(archive) as tar:
        for member in tar:
            path = member.name.removeprefix("./").split("/", 1)[-1]
            readable = member.isfile() and wanted(path, member.size)
            if readable and (file := tar.extractfile(member)):
                yield path, file.read()
