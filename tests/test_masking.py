"""The secret shapes, as the plugin and the harness see them. Every secret here is made up."""

import pytest

from upheld.masking import mask_secrets
from upheld_harness.redact import Redactor


@pytest.mark.parametrize("secret", ["swordfish", "Tr0ub4dor"])
@pytest.mark.parametrize(
    "shape",
    [
        "The password {} was refused",
        "mysql -u root -p{} shop",
        "curl -s -u ana:{} example.org",
        "docker login -u ana -p {} registry",
        "sshpass -p {} ssh -p 22 host",
        "AccountName=shop;AccountKey={};Suffix=x",
        "/a.zip?X-Amz-Expires=60&X-Amz-Signature={}",
        "<password>{}</password>",
        "postgres://ana:{}@db/shop",
        "glpat-{0}{0}",
    ],
)
def test_both_hide_the_secret_and_keep_the_rest(shape, secret):
    text = f"Tried: {shape.format(secret)} again"
    masked = mask_secrets(text)
    assert secret not in masked
    assert masked.startswith("Tried: ")
    assert masked.endswith(" again")
    assert Redactor().text(text) == masked == mask_secrets(masked)


@pytest.mark.parametrize(
    "text",
    [
        "mysql -u root -p shop",
        "mkdir -p out && docker run -p 80:80 web",
        "docker login && docker run -p 80:80 web",
        "curl -u ana example.org",
        "The password reset was refused",
    ],
)
def test_look_alikes_stay(text):
    assert mask_secrets(text) == text
