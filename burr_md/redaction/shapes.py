"""Secrets that are known by their own shape: private keys, and tokens with their issuer's prefix.

The kinds are those that the gitleaks scanner knows.
"""

import re

from burr_md.redaction.rule import Rule, removed_text
from burr_md.redaction.values import Strength, strength

# What follows the prefix, and the prefixes that it follows.
_TOKENS = {
    r"[\w-]{20,}+": """
        ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ GR1348941 AIza GOCSPX- sk- whsec_ npm_ pypi- hf_ api_org_ rubygems_
        CLOJARS_ AKCp cmVmd dop_v1_ doo_v1_ dor_v1_ HRKU- fo1_ dckr_pat_ dckr_oat_ nfp_ sbp_ sb_secret_ pul- pnu_
        PMAK- lin_api_ ntn_ figd_ rdme_ shpat_ shpca_ shppa_ shpss_ sq0atp- sq0csp- shippo_live_ shippo_test_
        duffel_live_ duffel_test_ FLWSECK EZAK EZTK xkeysib- sntryu_ glsa_ NRAK- sgp_ squ_ sqp_ sqa_ pplx- gsk_
        xai- r8_ tskey- tk-us- fio-u- ico- p8e- sha256~ hvs. hvb. hvr. dp.pt. dp.st. AGE-SECRET-KEY-""",
    r"[\w-]{15,}+(?:\.[\w-]++){0,3}": """
        glpat- gldt- glrt- glptt- glcbt- gloas- glsoat- glft- glffct- glimt- glagent- ya29. SG. dt0c01.
        pscale_tkn_ pscale_pw_ pscale_oauth_""",
    r"[\w-]{10,}+": "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_ xoxa- xoxb- xoxe- xoxp- xoxr- xoxs- xapp-",
    r"[\w+/=-]{40,}+": "ABSK ATATT ATCTT EAA ops_eyJ sntrys_ glc_ eyJrIjoi fm1a_ fm1r_ fm2_ bedrock-api-key-",
    r"[A-Z0-9]{16}\b": "AKIA ASIA ABIA ACCA",
    r"[A-Za-z0-9]{20}\b": "LTAI",
    r"[0-9a-f]{32}\b": "dapi SK",
    r"[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5}": "A3-",
}
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%3D))"

_ARMOUR = r"[A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
_BASE_64 = "[A-Za-z0-9+/=]"
# A key that was cut short ends where its lines do. A logger or a quotation may have put something before each.
_KEY_LINE = (
    rf"(?>(?:\s|\\[rn])+)(?:{_BASE_64}{{16,}}+|{_BASE_64}++(?=[\r\n\\\"]|\Z|\s-)|(?:Proc-Type|DEK-Info): \S+)"
    rf"|\r?\n[^\n]{{0,80}}?{_BASE_64}{{40,}}+"
)


def _has_key_material(match: re.Match[str]) -> bool:
    """Instructions quote the armour with nothing, or only dots, inside it."""
    return re.search(f"{_BASE_64}{{16}}", match[0]) is not None


def _is_random(match: re.Match[str]) -> bool:
    return strength(re.sub("(?i)xxxx", "x0x0", removed_text(match))) >= Strength.CHOSEN


def _has_random_body(match: re.Match[str]) -> bool:
    """As opposed to a mask, or a name that happens to start as a token does."""
    body = match[0].removeprefix(match["prefix"])
    return bool(body.strip("xX0_-")) and (body.isalnum() or _is_random(match))


RULES = (
    *(
        Rule("private key", "private key", pattern, _has_key_material)
        for pattern in (
            rf"-----BEGIN {_ARMOUR}(?>(?:(?!-----(?:BEGIN|END) )[\s\S]){{0,20000}})-----END {_ARMOUR}",
            rf"-----BEGIN {_ARMOUR}{_BASE_64}*+(?>(?:{_KEY_LINE})*)",
            rf"(?m)^(?>(?:{_BASE_64}{{4,80}}+\r?\n){{1,100}})-----END {_ARMOUR}",
        )
    ),
    *(
        Rule("token", prefix.lower(), rf"{_START}((?P<prefix>{re.escape(prefix)}){body})", _has_random_body)
        for body, prefixes in _TOKENS.items()
        for prefix in prefixes.split()
    ),
    Rule("token", "eyj", r"(?<![\w-])eyJ[\w-]{5,}+\.[\w-]{5,}+(?:\.[\w-]*+){0,3}"),
    Rule("token", ".atlasv1.", r"(?<!\w)\w{14}\.atlasv1\.[\w=-]{40,}+"),  # Terraform Cloud
    Rule("token", "q~", r"(?<![\w~.-])[\w~.]{3}\dQ~[\w~.-]{30,40}+"),  # Microsoft Entra
    Rule("token", ":aa", r"(?<!\d)\d{8,10}:AA[\w-]{30,}+"),  # Telegram
    Rule("token", "pat&.", r"\bpat[A-Za-z0-9]{14}\.[0-9a-f]{64}"),  # Airtable
    Rule(
        "token",
        "hooks.slack.com|/api/webhooks/|/webhookb2/",
        r"(?:hooks\.slack\.com/\w{1,12}|discord(?:app)?\.com/api/webhooks|\.office\.com/webhookb2)/([\w/@-]{20,}+)",
        _is_random,
    ),
)
