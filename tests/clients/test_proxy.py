"""Signing in through nginx, which ends TLS as the manual advises."""

import socket
import subprocess

import pytest
from conftest import press, reaches
from playwright.sync_api import expect

HOST = "desk.example.org"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy; fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    server {
        listen 127.0.0.1:PORT ssl;
        ssl_certificate desk.pem;
        ssl_certificate_key desk.key;
        client_max_body_size 64m;
        location / {
            proxy_pass BEHIND;
            proxy_set_header Host $http_host;
        }
    }
}
"""


@pytest.fixture
def proxy(desk):
    """Its address, and the tokens of an analyst and a reviewer."""
    tokens = desk.token("Analyst", "submit"), desk.token("Reviewer", "review")
    certify = f"openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN={HOST} -keyout desk.key -out desk.pem"
    subprocess.run(certify.split(), cwd=desk.folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = desk.write(
        "nginx.conf", NGINX.replace("PORT", str(port)).replace("BEHIND", desk.serve("--allow-host", HOST))
    )
    nginx = subprocess.Popen(["nginx", "-p", desk.folder, "-c", settings, "-e", "stderr"])
    desk.servers.append(nginx)
    while nginx.poll() is None:
        with socket.socket() as client:
            if client.connect_ex(("127.0.0.1", port)) == 0:
                break
    return f"https://{HOST}:{port}", *tokens


def test_two_people_sign_in_ask_and_approve_behind_tls(desk, proxy, launch):
    url, analyst, reviewer = proxy
    browser = launch(args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"])
    page = browser.new_page(locale="en-GB", ignore_https_errors=True)
    page.goto(url)
    page.get_by_label("Your token").fill(analyst)
    press(page, "Sign in")
    page.get_by_label("Tables (").set_input_files(desk.counties(40, "t.csv"))
    [cookie] = page.context.cookies()
    assert (cookie["secure"], cookie["httpOnly"], cookie["domain"]) == (True, True, HOST)
    page.get_by_label("What do you want to know?").fill("Give policy advice for Qinglan County")
    press(page, "Run")
    reaches(page, "needs_human_review")
    address = page.url
    assert address.startswith(url)

    press(page, "Sign out")
    expect(page.get_by_label("Your token")).to_be_visible()
    assert page.goto(address).status == 401
    page.get_by_label("Your token").fill(reviewer)
    press(page, "Sign in")
    press(page, "Approve")
    reaches(page, "succeeded")
    assert page.url == address and desk.shown(page)["reviews"][0]["by"] == "Reviewer"
