"""What kind of value an argument holds, by its name."""

import re
from functools import cache

from .programs import Hole

# The last word of a name decides. Each kind is a method of `Values`.
KINDS = {
    "number": "len length count num n i j k idx index size total max min limit offset pos line lineno port pid uid gid fd tid "
    "attempt attempts retries retry seq sequence priority prio errno rc ret rv retval code depth height width bytes sz "
    "sizeof capacity threshold major minor number no nr cnt rows ttl score percent rate epoch term generation revision rev "
    "slot partition remaining available weight step ntohs ntohl wexitstatus wtermsig returncode exitcode statuscode flags mask "
    "amount counter x y sec secs seconds ms millis usec getpid",
    "duration": "timeout elapsed duration delay interval latency since took period wait backoff delta diff age",
    "identifier": "id uuid guid hash digest sha checksum etag token sid cid jid txid oid ids nonce fingerprint handle ptr signature",
    "address": "addr address ip peer remote endpoint ipaddress addrs socket sock sockaddr ntoa ntop mac bind listen",
    "host": "host hostname domain fqdn server origin zone",
    "path": "path file filename fname filepath dir directory dirname folder root src dst dest destination source target location "
    "pathname fullpath basename mountpoint pidfile certfile keyfile configfile basedir cwd home device dev",
    "url": "url uri href link repo repository",
    "version": "version ver release",
    "moment": "time timestamp now date deadline expires expiry ts when",
    "state": "state status type kind mode action op operation event level phase stage role protocol proto format encoding algorithm "
    "family direction policy scheme opcode strategy sig signal typ what verb result outcome platform arch method",
    "class_name": "class classname cls simplename handler driver provider listener callback factory impl plugin module component",
    "error": "e err error ex exc exception cause strerror errmsg reason errstr t why failure errors stderr",
    "text": "msg message text description desc detail details output line title subject comment summary note stdout info str string",
    "command": "cmd command argv cmdline query sql expr script",
    "listing": "args keys names values items list files join fields parts missing aslist tags labels ports hosts features",
    "record": "config options opts params kwargs data payload request req response res resp context ctx this self obj entry "
    "item headers properties body metadata settings conn connection session task job message_obj spec frame packet",
    "person": "person",
    "prose": "prose",
    "boolean": "enabled ok force success found flag valid active required disabled",
    "entity": "name user username owner group groupname key label tag topic queue table bucket namespace ns service node cluster "
    "project package pkg alias account client interface iface ifname channel worker app db database collection field "
    "property prop attr option param section column env branch volume pool scope prefix resource instance container image",
}
KIND_OF_WORD = {
    word: kind for kind, words in reversed(KINDS.items()) for word in words.split()
}
KIND_OF_SPEC = {
    "d": "number",
    "f": "fraction",
    "x": "hexadecimal",
    "p": "pointer",
    "m": "error",
}


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


@cache
def kind_of(hole: Hole, word_before: str) -> str | None:
    """The kind that the format, the argument's name or else the word before it tells."""
    if hole.spec in KIND_OF_SPEC:
        return KIND_OF_SPEC[hole.spec]
    words = words_of(hole.name)
    if words[:1] in (["num"], ["max"], ["min"], ["total"], ["n"]):
        return "number"
    if words[:1] in (["is"], ["has"], ["use"], ["enable"]):
        return "boolean"
    for word in [hole.name.lower(), *reversed(words)]:
        if word in KIND_OF_WORD:
            return KIND_OF_WORD[word]
    if hole.spec == "o":
        return "record"
    if len(word_before) > 2 and word_before in KIND_OF_WORD:
        return KIND_OF_WORD[word_before]
    return "listing" if words and re.search(r"[^su]s$", words[-1]) else None
