"""The ways by which a phone gets to the page. Everything listens on loopback."""

import os
import shutil
import socket
import subprocess
import threading
import time
from contextlib import ExitStack, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import click
import httpx
import pytest
import zxingcpp
from playwright.sync_api import expect

from tests.serve.phones import roll
from tests.serve.serving import client_of

PREFIX = "/games/crown"
NGINX = """
daemon off; master_process off; pid nginx.pid; events {{}}
http {{
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .;
  scgi_temp_path .;
  server {{
    listen 127.0.0.1:{port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
    location / {{ return 404; }}
    location {prefix}/ {{
      proxy_pass {server}/; proxy_set_header Host $http_host; proxy_buffering off;
    }}
  }}
}}
"""


def program(name, package):
    found = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    return found or pytest.skip(f"needs {name}, from the package {package}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@pytest.fixture
def listening():
    """Starts a program, and waits until it listens on its port."""
    with ExitStack() as stack:

        def start(command, port, **how):
            process = stack.enter_context(subprocess.Popen(command, **how))
            stack.callback(process.terminate)
            for _ in range(400):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0:
                        return
                assert process.poll() is None
                time.sleep(0.05)
            pytest.fail(f"{command[0]} does not listen")

        yield start


def scanned(printed):
    """What a camera reads from a terminal, where each character is two modules, light on dark."""
    lines = [it for it in click.unstyle(printed).splitlines() if it and set(it) <= set(" ▀▄█")]
    rows = [[255 * (it in lit) for it in line] for line in lines for lit in ("▀█", "▄█")]
    zoomed = [bytes(it for it in row for _ in range(4)) for row in rows for _ in range(4)]
    image = memoryview(b"".join(zoomed)).cast("B", (len(zoomed), len(zoomed[0])))
    (code,) = zxingcpp.read_barcodes(image)
    return code.text


def rolls_at(link, browser, table):
    """Every request must be answered, and stay under the link's server and prefix."""
    with browser.new_context(ignore_https_errors=True) as phone:
        page, asked, trouble = phone.new_page(), [], []
        page.on("request", lambda it: asked.append(it.url))
        page.on("response", lambda it: it.status >= 400 and trouble.append(it.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(link)
        expect(page.locator("#link")).to_have_text("Live", timeout=15_000)
        n = table("check Mira stealth --dc 12 --call")["id"]
        page.locator("button.roll").click()
        expect(page.locator("button.roll")).to_have_count(0, timeout=15_000)
        assert fell(table, n) == "joint"
    root = link.partition("/t/")[0] + "/"
    assert trouble + [it for it in asked if not it.startswith((root, "data:", "blob:"))] == []


def fell(table, n):
    for _ in range(300):
        if (roll := table(f"explain {n}"))["status"] != "waiting":
            break
        time.sleep(0.05)
    return roll["origin"]


def test_the_printed_qr_code_opens_the_players_page(a5e, serve, browser):
    printed = a5e.text(f"invite Mira --address {serve(a5e).address}")
    link = scanned(printed)
    assert link == printed.splitlines()[-1]
    rolls_at(link, browser, a5e)


def test_the_page_works_behind_a_tls_proxy_under_a_prefix(a5e, serve, browser, listening):
    nginx, openssl, port = program("nginx", "nginx"), program("openssl", "openssl"), free_port()
    certificate = "req -x509 -newkey rsa:2048 -nodes -subj /CN=table -keyout key.pem -out cert.pem"
    subprocess.run([openssl, *certificate.split()], check=True, capture_output=True)
    Path("nginx.conf").write_text(NGINX.format(port=port, prefix=PREFIX, server=serve(a5e).address))
    listening([nginx, "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"], port)
    link = a5e(f"invite Mira --address https://127.0.0.1:{port}{PREFIX}")["link"]
    rolls_at(link, browser, a5e)


@pytest.fixture
def buffering():
    """Starts a proxy that passes on nothing of a response until it has all of it."""

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            with suppress(httpx.HTTPError, OSError):
                asked = server.request(
                    self.command, self.path, content=body, headers=dict(self.headers)
                )
                self.send_response(asked.status_code)
                self.send_header("content-type", asked.headers["content-type"])
                self.end_headers()
                self.wfile.write(asked.content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    def start(address):
        server.base_url = address
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        return f"127.0.0.1:{proxy.server_port}"

    server = client_of("")
    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        yield start
        proxy.shutdown()


def test_a_call_comes_through_a_proxy_that_buffers_the_stream(a5e, serve, join, buffering):
    def with_a_clock(page):
        page.clock.install()

    link = a5e(f"invite Mira --address {buffering(serve(a5e).address)}")["link"]
    mira = join(link, with_a_clock, status="Updating each second")
    # The page's own time is held still and then let run, so a busy machine cannot fail this.
    mira.clock.pause_at(mira.evaluate("Date.now() / 1000 + 60"))
    n = a5e("check Mira stealth --dc 12 --call")["id"]
    for _ in range(4):
        mira.wait_for_timeout(300)
        mira.clock.run_for(700)
    expect(mira.locator(".call")).to_have_count(1)
    mira.clock.resume()
    roll(mira)
    assert fell(a5e, n) == "joint"


def test_a_player_rolls_and_verifies_in_webkit(a5e, serve, listening):
    driver, xvfb = program("WebKitWebDriver", "webkit2gtk-driver"), program("Xvfb", "xvfb")
    from selenium import webdriver
    from selenium.webdriver.support.wait import WebDriverWait

    link, port = a5e(f"invite Mira --address {serve(a5e).address}")["link"], free_port()
    command = [xvfb, "-displayfd", "1", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as screen, ExitStack() as stack:
        stack.callback(screen.terminate)
        display = {"DISPLAY": f":{int(screen.stdout.readline())}"}
        listening([driver, "--host=127.0.0.1", f"--port={port}"], port, env=os.environ | display)
        webkit = webdriver.Remote(f"http://127.0.0.1:{port}", options=webdriver.WebKitGTKOptions())
        stack.callback(webkit.quit)

        def shown(selector, text=""):
            def found(_):
                return [
                    it for it in webkit.find_elements("css selector", selector) if text in it.text
                ]

            return WebDriverWait(webkit, 15, 0.05).until(found)[0]

        webkit.get(link)
        shown("#link", "Live")
        n = a5e("check Mira stealth --dc 12 --call")["id"]
        shown("button.roll:not([aria-disabled])").click()
        assert fell(a5e, n) == "joint"

        a5e("verifier -o verifier.html")
        webkit.get(Path("verifier.html").resolve().as_uri())
        webkit.execute_script(
            """const files = new DataTransfer();
            files.items.add(new File([arguments[0]], "players.jsonl"));
            document.forms[0].archive.files = files.files""",
            a5e.text("export --format jsonl"),
        )
        shown("button").click()
        shown(".verified.sound", "1 of 1 called roll")
