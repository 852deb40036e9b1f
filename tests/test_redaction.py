import time

import pytest

import burr_md
from burr_md.redaction import Redactor, find_secrets
from tests.support import git

# Put together at run time, so that no scanner takes this file for a leak.
RANDOM = "A1b2C3d4E5f6G7h8I9j0K1l2M3n4O5p6Q7r8"
ARMOUR = "-----{} RSA PRIVATE" + " KEY-----"
PREFIXES = (
    "ghp_ gho_ github_pat_ glpat- AIza xoxb- sk_live_ sk- sk-proj- sk-ant-api03- npm_ pypi-Ag hf_".split()
    + "dop_v1_ shpat_ hvs. lin_api_ SG.".split()
)
TOKEN = "ghp_" + RANDOM


def redacted(text, personal=True):
    return Redactor(personal=personal)(text)


@pytest.mark.parametrize("token", [*(prefix + RANDOM for prefix in PREFIXES), "AKIA" + RANDOM[:16].upper()])
def test_tokens_are_known_by_their_prefix(token):
    assert redacted(f"using {token}, as told", personal=False) == "using [SECRET], as told"


@pytest.mark.parametrize(
    "template",
    [
        "Authorization: Bearer {}",
        "curl -H 'authorization: Basic {}' x",
        "redis://:{}@cache:6379/0",
        "postgres://app:{}@db/shop",
        "GET /v1?api_key={}&page=2",
        "https://x.example/a?b=1&X-Amz-Signature={} failed",
        '{{"password": "{}", "user": "app"}}',
        r"body: \"{{\"password\":\"{}\"}}\"",
        "db_password={} other=1",
        "client_secret: {}",
        "accessToken: {},",
        "export AWS_SECRET_ACCESS_KEY='{}'",
        "os.environ['API_KEY'] = '{}'",
        "mysql --password {} shop",
        "mysql --password={} shop",
        "curl -u app:{} x",
        "DB_PASSWORD_PROD={}",
        "password = b'{}'",
        'password: str = "{}"',
        "**Password:** `{}`",
        "Server=db;Password={};Port=1",
        "Authorization:[Basic {}]",
        "app:{}@tcp(db:3306)/shop",
        "mysql -u app -p{} shop",
        "gh secret set DEPLOY --body {}",
        "echo {} | sudo -S make",
        '{{"name": "password", "value": "{}"}}',
        "docker login -u app -p {}",
        "- name: DB_PASSWORD\n  value: {}",
        "<password>{}</password>",
        "ALTER ROLE app WITH PASSWORD '{}';",
    ],
)
@pytest.mark.parametrize("secret", ["hunter2", "pw", RANDOM])
def test_a_secret_is_known_by_where_it_stands(template, secret):
    assert redacted(template.format(secret), personal=False) == template.format("[SECRET]")


@pytest.mark.parametrize(
    "template",
    [
        "Authorization: Api-Key {}",
        '{{"Authorization": "{}"}}',
        "DB_PASSWORD_PRIMARY={}",
        "**Password**: {}",
        "| password | {} |",
        "| Host | Password |\n|---|---|\n| one | see above |\n| two | none |\n| three | `{}` |",
        "the staging password is {}",
        "The password for the replica was {}.",
        "Use {} as the password.",
        "api_token: >-\n  {}",
        "define('DB_PASSWORD', '{}');",
        "redis-cli -h cache -a {} ping",
        "mongosh -u app -p {} shop",
        "sqlcmd -S db -U sa -P '{}'",
        "ldapsearch -x -w {} -b dc=example",
        "smbclient //nas/share -U app%{}",
        "keytool -list -storepass {}",
        "openssl pkcs12 -passout pass:{}",
        "machine example.com login app password {}",
    ],
)
@pytest.mark.parametrize("colour", ["{}", "\x1b[1;31m{}\x1b[0m"], ids=["plain", "coloured"])
def test_a_random_value_goes_however_its_name_is_laid_out(template, colour):
    words = [colour.format(word) if "{" not in word else word for word in template.split(" ")]
    text = " ".join(words).format(colour.format("Zq7madePw91x"))
    assert redacted(text, personal=False) == text.replace("Zq7madePw91x", "[SECRET]")


@pytest.mark.parametrize(
    "text",
    [
        "Put --token before the subcommand",
        "csrf_token: mismatch",
        "Design token: --color-primary",
        "password: minimum 12 characters",
        "Password: see 1Password",
        "fetch(u, {headers: {'X-Api-Key': apiKey}})",
        "heroku pg:credentials:url DATABASE_URL",
        "http://localhost:3000?u=a@b.com",
        "The password is base64 encoded.",
        "password_encryption = scram-sha-256",
        "API_KEY=your-api-key",
        '"jsonwebtoken": "^9.0.2"',
        "fn open(secret: [u8; 32], access_token: OAuth2Token)",
        "password hashing: argon2id",
        "postgres://USER:PASSWORD@HOST/db",
        "docker run -p 8080:80 mysql -p shop",
        "| `token` | The token to use | string |",
        "OAuth2PasswordBearer reads the token, since commit 3f9a1c07b2e4.",
        "GITHUB_TOKEN=ghp_" + "x" * 36,
    ],
)
def test_a_word_a_variable_or_a_placeholder_is_stored_as_typed(store, text):
    assert burr_md.add(store, "Card", body=text).body == text


def test_an_edit_redacts_only_what_it_adds(store):
    kept = f"POSTGRES_PASSWORD=postgres\nDB_PASSWORD=hunter2\nOld: {TOKEN}"
    card = burr_md.add(store, f"Key {TOKEN}", body=kept, redact=False)
    new = kept.replace("Old", "Revoked")
    edited = burr_md.edit(store, card.id, title=f"Old key {TOKEN}", body=f"API_KEY={RANDOM[::-1]}\n{new}")
    assert (edited.title, edited.body) == (f"Old key {TOKEN}", f"API_KEY=[SECRET]\n{new}")


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("'HTTP_COOKIE': 'sessionid=Zq7madePw91x'", "'HTTP_COOKIE': '[SECRET]'"),
        (f"a {TOKEN[:9]}\x1b[0m{TOKEN[9:]} b", "a [SECRET] b"),
        (
            f"key:\n{ARMOUR.format('BEGIN')}\n{RANDOM}\nab==\n{ARMOUR.format('END')}\nnext",
            "key:\n[SECRET]\nnext",
        ),
        (f"{ARMOUR.format('BEGIN')}\n{RANDOM}\nMII\nError: bad key", "[SECRET]\nError: bad key"),
        (f"{RANDOM}\nab==\n{ARMOUR.format('END')}", "[SECRET]"),
        (f'"{ARMOUR.format("BEGIN")}\\n{RANDOM}\\n{ARMOUR.format("END")}"', '"[SECRET]"'),
        (f"jwt eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM} expired", "jwt [SECRET] expired"),
        ("Cookie: sid=abc; theme=dark\nHost: x", "Cookie: [SECRET]\nHost: x"),
        (f"db | {ARMOUR.format('BEGIN')}\ndb | {RANDOM * 2}\ndb | done", "db | [SECRET]\ndb | done"),
        ("DB_PASSWORD=ab&c;d(e.f next", "DB_PASSWORD=[SECRET] next"),
        ("postgres://app:a/b@db/shop", "postgres://app:[SECRET]@db/shop"),
        (f"APP_KEY=base64:{RANDOM}", "APP_KEY=base64:[SECRET]"),
        ("curl --cookie 'sid=abc' x", "curl --cookie '[SECRET]' x"),
        ("Set-Cookie: sid=abc; Path=/", "Set-Cookie: [SECRET]"),
        ('password: "two words"', 'password: "[SECRET]"'),
        ("amqp://app:p@ss@mq.example.com/", "amqp://app:[SECRET]@mq.example.com/"),
    ],
)
def test_keys_web_tokens_and_cookies(text, result):
    assert redacted(text) == result
    assert redacted(result) == result


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("mail ops@example.com.", "mail [EMAIL]."),
        ("to 10.0.3.7:5432, 192.168.1.1 and 172.20.0.2", "to [IP]:5432, [IP] and [IP]"),
        ('File "/home/someone/app/x.py"', 'File "/home/[USER]/app/x.py"'),
        ("file:///Users/some.one/x", "file:///Users/[USER]/x"),
        (r"C:\Users\Some One\x", r"C:\Users\[USER]\x"),
    ],
)
def test_what_identifies_a_person_goes_from_memory_but_not_from_cards(text, result):
    assert redacted(text) == result
    assert redacted(text, personal=False) == text


@pytest.mark.parametrize(
    "text",
    [
        "Unexpected token: punc",
        "MAX_TOKENS=4096",
        "password: required",
        "token=$TOKEN",
        "src/pages/home/index.tsx",
        "git@github.com:org/repo",
        "logo@2x.png",
        "react@18.2.0",
        "da39a3ee5e6b4b0d3255bfef95601890afd80709",
        "123e4567-e89b-12d3-a456-426614174000",
        "token: ${{ secrets.DEPLOY }}",
        "password = os.environ['DB']",
        "connect(password=password)",
        "password: must have eight characters",
        "Authorization: Bearer <token>",
        "--password is required",
        "PWD=/srv/app",
        "127.0.0.1:8080, 8.8.8.8 and version 10.2.3",
        "task-management-and-scheduling-library",
        "syn::token::Comma",
        "const token = await getToken(user)",
        "token = fetch_token(user)",
        "token: CancellationToken",
        "cannot fetch token: 400 Bad Request",
        "{'password': 'This field is required.'}",
        "docker build --secret id=npmrc,src=.npmrc .",
        "use --token instead",
        "http://localhost:3000/@vite/client",
        "GET /home/dashboard 404",
        "SORT_KEY=created",
    ],
)
def test_what_only_looks_like_a_secret_is_left_alone(text):
    assert redacted(text) == text


@pytest.mark.slow
@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a@",
        "a.",
        "eyJ-",
        "token=",
        "://a:",
        "?a",
        " ",
        "-",
        "aaaa\n",
        "curl ",
        "mysql ",
        "://a:b@",
        "password:'",
        "password is ",
        "token\n",
        "| secret ",
        "Aa1password ",
        "\x1b[0mpw=",
        ARMOUR.format("BEGIN"),
    ],
)
def test_time_is_linear_in_the_input(unit):
    def seconds(size):
        started = time.process_time()
        redacted(unit * (size // len(unit)))
        return time.process_time() - started

    seconds(100)
    # A busy machine can slow one try, but not all.
    assert any(seconds(160_000) < 24 * seconds(20_000) + 0.05 for _ in range(3))


def test_no_secret_reaches_disk_index_or_history(store, home, notices):
    burr_md.add(store, f"Key {TOKEN}", body=f"ops@example.com has {TOKEN}")
    burr_md.edit(store, burr_md.add(store, "Other").id, append=TOKEN)
    coloured = f"{TOKEN[:9]}\x1b[0m{TOKEN[9:]}"
    burr_md.capture(
        store, f"Error: bad token {coloured}", command=f"deploy {TOKEN}", attempts=[TOKEN], why=TOKEN
    )
    burr_md.resolve(
        store,
        f"Error: rejected {TOKEN}",
        cause=TOKEN,
        fix=TOKEN,
        verification=f"3 passed {TOKEN}",
        title=TOKEN,
    )
    assert burr_md.search(store, "ops@example.com")[0].title == "Key [SECRET]"
    burr_md.search(store, TOKEN)
    assert sum(notice.startswith("Redacted before saving: 1 token.") for notice in notices) == 4
    needle = RANDOM[10:30].lower()
    for path in (*store.root.parent.rglob("*"), *home.rglob("*")):
        assert needle not in path.name.lower()
        assert not path.is_file() or needle.encode() not in path.read_bytes().lower()
    for each in store.both():
        assert needle not in git(each.state / "history", "log", "--patch").lower()


def test_no_redact_keeps_a_card_as_typed(store, burr):
    assert burr.json("add", "Key", "--body", TOKEN, "--no-redact")["body"] == TOKEN
    assert burr.json("edit", "Key", "--append", TOKEN)["body"] == f"{TOKEN}\n[SECRET]"


@pytest.mark.parametrize(
    "text", ["CREDENTİALS=hunter2abc99", "Cookıe: sid=hunter2abc99", "paſſword=hunter2abc99"]
)
def test_a_name_in_another_locales_case_still_gives_a_secret_away(text):
    assert "hunter2" not in Redactor(personal=False)(text)


@pytest.mark.parametrize("link", ["[[questions-e446d5d4#Can I|it]]", "[it](questions-e446d5d4.md#Can)"])
def test_a_link_to_a_heading_is_no_secret_near_the_word_password(link):
    assert list(find_secrets(f"If you forget your password, see {link}.")) == []
