"""Passwords that are known by their place: in a URL, or among the arguments of a common client."""

from burr_md.redaction.named import VALUE, is_secret
from burr_md.redaction.rule import Rule
from burr_md.redaction.values import Strength

# What stands before the password, and the programs that take it so. The same letter is a port to other programs.
_OPTIONS = {
    "-p": "mysql mariadb 7z rar unrar",
    "-p ": "login sshpass mongo cqlsh security",
    "-P ": "sqlcmd bcp isql mosquitto_ zip unzip ipmitool",
    "-a ": "redis- valkey-",
    "-w ": "ldap security",
    "-N ": "ssh-keygen",
    "-k ": "openssl",
    r"""(?:-u ?|--user[ =]|-a |--auth[ =]|--proxy-user )["']?[^\s:"']{0,100}:""": "curl http",
    r"""(?:-U ?|--user[ =])["']?[^\s%]{1,100}%""": "smbclient rpcclient",
    r"-u [^\s,]{1,100},": "lftp",
    "(?:--body|-b) ": "secret",
    r"-\w{0,3}b\w{0,3} \S{1,200} \S{1,100} ": "htpasswd",
    r"(?:add_user|change_password) \S{1,100} ": "rabbitmqctl",
}
_ARGUMENTS = r"[\w.-]{0,20}+(?: (?:[^\n|;&]|\\\n){0,300}?)?(?<=[\w\"' \t])[ \t](?<! run )"
_UNQUOTED = r"""([^\s"'`]{1,200}+)"""

RULES = (
    *(
        Rule(
            "password",
            f"{program}& -| add_user| change_password",
            rf"(?<![\w.-]){program}{_ARGUMENTS}{option}(?!-){_UNQUOTED if option[-1] in ':%,' else VALUE}",
            is_secret,
        )
        for option, programs in _OPTIONS.items()
        for program in programs.split()
    ),
    Rule(
        "password",
        "echo |printf &sudo -s|--password-stdin|--with-token|passwd",
        rf"""\b(?:echo|printf)(?: -n)? (?:["']?\w{{1,32}}:)?{VALUE}"""
        r"""(?=['"]? ?\|[^\n|]{0,100}?(?:sudo -S|--password-stdin|--with-token|passwd))""",
        is_secret,
    ),
    Rule(
        "password",
        "sqlplus|expdp|impdp",
        r"\b(?:sqlplus|expdp|impdp) (?:-\w+ )?\w{1,64}/([^\s@]++)",
        is_secret,
    ),
    Rule("password", "securestring", rf"(?i:ConvertTo-SecureString (?:-String )?){VALUE}", is_secret),
    Rule(
        "password",
        "password '|identified ",
        rf"(?i:\bPASSWORD|IDENTIFIED(?: WITH \w{{1,40}})? BY) (?=['\"]){VALUE}",
        is_secret,
    ),
    Rule(
        "password",
        "auth|credential|login|connect&(",
        rf"""(?i:auth|credentials?|login|connect(?:ion)?) ?=? ?\( ?(?:[^,()\n]{{1,200}}+, ?)?"""
        rf"""["'][^"'\n]{{1,100}}+["'], ?(?=["']){VALUE}""",
        lambda match: is_secret(match, Strength.CHOSEN),
    ),
    Rule(
        "password",
        "://&@",
        r"""://[^\s:/@"']{0,200}+:(?!\d{1,5}[/?#]|\$?\{)([^\s"']{1,200}?)@(?=[\w\[][^\s/@"']{0,200}+(?!@))""",
        lambda match: is_secret(match) or (not match[1].isalpha() and "/" in match[1]),
    ),
    Rule(
        "token",
        "://&@",
        r"://([A-Za-z0-9_-]{20,200}+)(?::[\w-]{0,20})?@",
        lambda match: is_secret(match, Strength.RANDOM),
    ),
    Rule("password", "@tcp(|@unix(", r"\b\w{1,64}+:([^\s:@]{1,200}+)@(?:tcp|unix)\(", is_secret),
)
