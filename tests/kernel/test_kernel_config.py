"""Config files, as people save them."""

import getpass

import pytest

from gpuimg._tools.jupyter.config import load_config

TEXT = '# Our lab\nformat = 1\nsource = "oras://registry/lab/gpuimg"\nbind = ["/données"]\n'


def test_later_settings_win_and_lists_add_up(account, tmp_path, monkeypatch):
    (tmp_path / "site.toml").write_text('source = "site"\nkey = "site.pem"\nmodules = ["a/1"]')
    assert load_config().source == str(tmp_path / "site")
    account.configure('source = "~/user"\nmodules = "b"\nstore = "/scratch/{user}/$HOME"')
    config = load_config()
    assert config.source == str(account.home / "user")
    assert config.key == tmp_path / "site.pem"
    assert config.modules == ("a/1", "b")
    assert str(config.store) == f"/scratch/{getpass.getuser()}/$HOME"
    monkeypatch.setenv("GPUIMG_KERNEL_SOURCE", "/environment")
    assert load_config(source=None).source == "/environment"
    assert load_config(source="/flag").source == "/flag"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(account, encoding, newline):
    account.configure(TEXT.replace("\n", newline).encode(encoding))
    config = load_config()
    assert (config.source, config.bind) == ("oras://registry/lab/gpuimg", ("/données",))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('sorce = "x"', "Did you mean 'source'?"),
        ('[kernel]\nsource = "x"', "The keys are source, store"),
        ("source = /project", "line 1"),
        ("store = 3", "must be a text in quotes"),
        ('store = ""', "must be a text in quotes"),
        ('modules = ["a; touch pwned"]', "not a valid entry of modules"),
        ('env = ["$(touch pwned)"]', "not a valid entry of env"),
        ('bind = ["/data:/mnt"]', "under its own path"),
        ("format = 2", "Upgrade gpuimg"),
        (TEXT.encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_mistake_is_named(account, text, reason):
    account.configure(text)
    message = account.refused("list")
    assert reason in message
    assert "kernel.toml" in message


def test_a_named_site_file_must_exist(account, tmp_path):
    (tmp_path / "site.toml").unlink()
    assert "GPUIMG_KERNEL_SITE_CONFIG" in account.refused("list")


def test_a_user_without_a_home_is_told_what_to_set(account, monkeypatch):
    def unknown(user):
        raise KeyError(user)

    monkeypatch.delenv("HOME")
    monkeypatch.setattr("pwd.getpwuid", unknown)
    assert "Set HOME or XDG_" in account.refused("install", "1.2.3")
