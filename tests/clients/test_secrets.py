import pytest

from upheld.clients.secrets import WITHHELD, secret_lines, withheld


@pytest.mark.parametrize(
    "note",
    [
        "the password is in the vault",
        '- Credentials: password manager collection "Acme" (never copy values here)',
        "Password: in 1Password",
        "Password: see the vault",
        "**Password:** ask Ines",
        "Password: Ines has it",
        "Their password manager is 1Password",
        "The password is 1Password's job",
        'Password: "Shop admin" in Bitwarden',
        "Password: none",
        "The password is required",
        "The password is weak; tell Ines",
        "The password is different for each shop",
        "The password for staging is separate",
        "The password is twelve characters",
        "The passphrase is kept offline by Ines",
        "The passphrase is something Ines knows",
        "User bo, password unknown",
        "Password: ********",
        "Password: shared by phone",
        "API key: stored in Vault",
        "api_key: $SHOP_API_KEY",
        "API key: op://Clients/Shop/key",
        "Token: SHOP_TOKEN in the CI settings",
        "Credentials: https://vault.example/shop",
        "Secret: they plan a fourth shop",
        "The Secret Santa budget is 500EUR",
        "The token limit is 200000",
        "Password reset is due 2026-10-01",
        "The password was changed on 2026-03-01",
        "Password expiry is 90-days",
        "Password resets go to it@shop.example",
        "Secretary: Jo, +44 20 7946 0958",
        "Order 4000 1234 5678 9011, commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "git@git.example:shop/site.git and postgres://app:$DB_PASSWORD@db.example/shop",
        "Password: available on request",
        "Password policy: 12chars+MFA",
        "Login: admin2026",
        "Password for the portal: 1Password",
        "primary_key: customer_id",
        "Pin 2026 prices to the board",
        "Key contact: Ines; boarding pass: printed",
    ],
)
def test_ordinary_notes_pass(note):
    assert withheld([note]) == [note]


@pytest.mark.parametrize(
    ("note", "secret"),
    [
        ("password: {}", "swordfish"),
        ("- Wifi password is {}", "hunter2!"),
        ("**Password:** {}", "Tr0ub4dor"),
        ("Password: {} (also in the vault)", "Summer2026"),
        ("Passphrase: {} horse battery", "correct"),
        ('The password is "{}"', "open sesame"),
        ("| Password | {} |", "s3cretive"),
        ("user ines, pw: {}", "bikes4ever"),
        ("DB_PASSWORD={}", "swordfish"),
        ("api_key={}", "a1b2c3d4"),
        ("The token is {}", "9fceb02d0ae598e95dc9"),
        ("Use {} for billing", "sk-" + "a1" * 12),
        ("{} and more", "ghp_" + "A" * 36),
        ("aws {}", "AKIA" + "A" * 16),
        ("postgres://app:{}@db.example/shop", "swordfish"),
        ("Password for the portal: {}", "Summer2026!"),
        ("Password - {}", "Summer2026!"),
        ("Login: admin / {}", "Summer2026!"),
        ("password: {}", "the-big-cat"),
        ("the password is {}", "swordfish"),
        ("Password for the portal is {}, user is ines", "Dragonfly"),
        ("The admin password was changed to **{}**.", "letmein"),
        ("The passphrase is {}", "correct horse battery staple"),
        ("User bo, password {}", "swordfish"),
        ("pw: {}", "swordfish"),
        ("The door code is {}", "4821"),
        ("Amex {}", "3782 822463 10005"),
        ("Alarm PIN {}", "4821"),
        ("Card {}", "4242 4242 4242 4242"),
    ],
)
def test_likely_secrets_are_withheld_once(note, secret):
    [shown] = withheld([note.format(secret)])
    assert WITHHELD in shown and secret not in shown
    assert withheld([shown]) == [shown]


def test_a_label_on_an_earlier_line_counts():
    table = ["| Site | Password |", "|---|---|", "| shop | swordfish |", "| bank | in the vault |", ""]
    assert secret_lines([*table, "| a | b |", "Password:", "  hunter2", "Password:", "- ask Ines"]) == [3, 8]


def test_a_private_key_is_withheld_line_for_line():
    edge = "-----{} RSA PRIVATE KEY-----"
    assert secret_lines(["a", edge.format("BEGIN"), "MIIE", "abc=", edge.format("END"), "b"]) == [2, 3, 4, 5]
