"""Chromium, kept off the network."""

import os
from contextlib import contextmanager

from support import tools

OFF_THE_NETWORK = (
    *("--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = tools.need("chromium") / "chromium"
    fonts = {name: value for name, value in os.environ.items() if name == "FONTCONFIG_FILE"}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=program,
            args=[*OFF_THE_NETWORK, "--enable-unsafe-swiftshader"],
            env={"PATH": os.defpath, **fonts},
        )
        yield browser
        browser.close()
