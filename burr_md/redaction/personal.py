"""What identifies a person or a network. Debugging memory travels between projects, so it loses these too."""

import re

from burr_md.redaction.rule import Rule

_FILE_ENDINGS = frozenset("png jpg jpeg gif svg webp avif js css json service".split())
_ADDRESS = r"(?<![\w.+-])[\w.+-]{1,64}+@(?:[A-Za-z0-9-]{1,63}+\.){1,8}[A-Za-z]{2,24}+(?![\w-])"
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"
_PRIVATE = rf"(?:10\.{_OCTET}|192\.168|172\.(?:1[6-9]|2\d|3[01])|169\.254)\.{_OCTET}\.{_OCTET}"
_UNIX_HOME = r"(?<![\w.~@*\]}-])(?<!GET )(?<!POST )(?:/mnt/\w|/var|/usr)?/(?:home|Users)/"
_WINDOWS_HOME = r"\b[A-Za-z]:[\\/]{1,4}Users[\\/]{1,4}"
_USER = r"(?!Shared\b|Public\b|linuxbrew\b)(\w[\w.@-]{0,63}+(?: \w{1,30}+(?=\\))?)"


def _is_mail(match: re.Match[str]) -> bool:
    return match[0].rpartition(".")[2].lower() not in _FILE_ENDINGS and not match[0].startswith("git@")


RULES = (
    Rule("e-mail address", "@", _ADDRESS, _is_mail, "[EMAIL]"),
    Rule(
        "private address",
        "10.|192.168|172.|169.254",
        rf"(?<![\w.-])(?<!==)(?<!version ){_PRIVATE}(?!\.?\d)",
        replacement="[IP]",
    ),
    Rule(
        "private address",
        ":&fc|fd|fe80",
        r"(?i)(?<![\w:])(?:f[cd][0-9a-f]{2}|fe80)(?::[0-9a-f]{0,4}){2,7}",
        replacement="[IP]",
    ),
    Rule(
        "user name", "/home/|users/|users\\", f"(?:{_UNIX_HOME}|{_WINDOWS_HOME}){_USER}", replacement="[USER]"
    ),
)
