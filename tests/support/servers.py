"""Real Radicale, Dovecot, an SMTP server and a keyring on the loopback, with an authority of their own."""

import base64
import contextlib
import grp
import imaplib
import json
import math
import os
import pwd
import shutil
import socket
import ssl
import subprocess
import sys
import tempfile
import threading
import time
from email import message_from_bytes, policy
from email.message import EmailMessage
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import httpx
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from agents.services.accounts.account import Account
from app.bench.room import end, wait_for
from app.errors import WardenError
from tests.support.fetch import free_address

PASSWORD = "correct-Horse-9"
_OLD_DOVECOT = """
ssl_cert = <{0}/server.pem
ssl_key = <{0}/server.pem
mail_location = maildir:{0}/mail/%n
passdb {{
  driver = static
  args = password={1}
}}
userdb {{
  driver = static
  args = uid={2} gid={3} home={0}/mail/%n
}}
"""
_NEW_DOVECOT = """dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {0}/server.pem
ssl_server_key_file = {0}/server.pem
mail_driver = maildir
mail_path = {0}/mail/%{{user | username}}
passdb static {{
  password = {1}
}}
userdb static {{
  fields {{
    uid = {2}
    gid = {3}
  }}
}}
oauth2 {{
  introspection_mode = auth
  introspection_url = http://127.0.0.1:{4}/
}}
"""
_DOVECOT = """
base_dir = {0}/run
state_dir = {0}/state
log_path = {0}/dovecot.log
protocols = imap
listen = 127.0.0.1
ssl = required
auth_mechanisms = plain xoauth2
auth_failure_delay = 0
first_valid_uid = 1
default_login_user = {1}
default_internal_user = {1}
default_internal_group = {2}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {3}
  }}
  inet_listener imaps {{
    port = {4}
  }}
}}
"""


def free_port():
    return int(free_address().rpartition(":")[2])


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_keyring(room, tries=2):
    """A daemon that fails to come up is started once more, and its log is shown."""
    own = {"HOME": str(room.folder), "XDG_DATA_HOME": str(room.folder / "keys")}
    process = room.spawn(
        ["gnome-keyring-daemon", "--unlock", "--components=secrets", "--foreground"], own, stdin=subprocess.PIPE
    )
    process.stdin.write(b"test")
    process.stdin.close()
    ask = [
        "dbus-send",
        "--session",
        "--print-reply",
        "--dest=org.freedesktop.secrets",
        "/org/freedesktop/secrets/collection/login",
    ]
    ask += ["org.freedesktop.DBus.Properties.Get", "string:org.freedesktop.Secret.Collection", "string:Locked"]
    # A bus with services would start a second daemon for a question that comes too soon.
    owner = [*ask[:3], "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetNameOwner"]
    owner.append("string:org.freedesktop.secrets")
    try:
        wait_for(lambda: subprocess.run(owner, env=room.env, capture_output=True).stdout, "the keyring's name")
        wait_for(lambda: b"false" in subprocess.run(ask, env=room.env, capture_output=True).stdout, "the keyring")
    except WardenError:
        print(f"Its exit code: {process.poll()}", (room.folder / "log").read_text(errors="replace")[-2000:])
        if tries == 1:
            raise
        end(process)
        return start_keyring(room, tries - 1)
    return process


class _TokenCheck(BaseHTTPRequestHandler):
    """Dovecot 2.4 asks a server about an OAuth token, where 2.3 takes it for a password."""

    def do_GET(self):
        self.send_response(200 if self.headers["Authorization"] == f"Bearer {PASSWORD}" else 401)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps({"email": self.server.owner}).encode())

    def log_message(self, *_):
        pass


class Servers:
    """Any user name signs in with PASSWORD, so each test has mail and calendars of its own."""

    def trust(self):
        """A new one each time: httpx marks a context as for HTTP, and Dovecot 2.4 then refuses it."""
        return ssl.create_default_context(cafile=self.certificate)

    def __enter__(self):
        with contextlib.ExitStack() as self._stack:
            # Dovecot's own user must be able to reach it.
            self.folder = Path(self._stack.enter_context(tempfile.TemporaryDirectory(prefix="warden-")))
            self.folder.chmod(0o755)
            authority = trustme.CA()
            authority.cert_pem.write_to_path(self.folder / "authority.pem")
            authority.issue_cert("127.0.0.1").private_key_and_cert_chain_pem.write_to_path(
                self.folder / "server.pem"
            )
            self.certificate = str(self.folder / "authority.pem")
            self.identity = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            self.identity.load_cert_chain(self.folder / "server.pem")
            self.dav, self.imap, self.imaps, self.names = (
                free_port(),
                free_port(),
                free_port(),
                [f"user{n}" for n in range(99)],
            )
            self._start_radicale()
            self._start_dovecot()
            wait_for(lambda: listens(self.dav) and listens(self.imaps), "the servers")
            self._stack = self._stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def _spawn(self, *command):
        self._stack.callback(end, subprocess.Popen(list(map(str, command))))

    def _start_radicale(self):
        folder = self.folder
        (folder / "users").write_text("".join(f"{name}:{PASSWORD}\n" for name in self.names))
        (folder / "radicale.conf").write_text(
            f"[server]\nhosts = 127.0.0.1:{self.dav}\nssl = True\ncertificate = {folder}/server.pem\nkey = "
            f"{folder}/server.pem\n"
            f"[auth]\ntype = htpasswd\nhtpasswd_filename = {folder}/users\nhtpasswd_encryption = plain\ndelay = 0\n"
            f"[storage]\nfilesystem_folder = {folder}/dav\n[logging]\nlevel = critical\n"
        )
        self._spawn(sys.executable, "-m", "radicale", "--config", folder / "radicale.conf")

    def _start_dovecot(self):
        program = shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin")
        user = pwd.getpwnam("nobody") if os.getuid() == 0 else pwd.getpwuid(os.getuid())
        (self.folder / "mail").mkdir()
        os.chown(self.folder / "mail", user.pw_uid, user.pw_gid)
        own = _OLD_DOVECOT if subprocess.check_output([program, "--version"]).startswith(b"2.3") else _NEW_DOVECOT
        self.tokens = tokens = self._stack.enter_context(HTTPServer(("127.0.0.1", 0), _TokenCheck))
        threading.Thread(target=tokens.serve_forever, daemon=True).start()
        self._stack.callback(tokens.shutdown)
        (self.folder / "dovecot.conf").write_text(
            own.format(self.folder, PASSWORD, user.pw_uid, user.pw_gid, tokens.server_port)
            + _DOVECOT.format(self.folder, user.pw_name, grp.getgrgid(user.pw_gid).gr_name, self.imap, self.imaps)
        )
        self._spawn(program, "-F", "-c", self.folder / "dovecot.conf")


class Provider:
    """One user's side of the servers, as another of their programs would see it."""

    def __init__(self, servers):
        self.servers, self.user = servers, servers.names.pop()
        self.address = servers.tokens.owner = f"{self.user}@example.test"
        self.sent, self.dies_after_data, self.refused = [], False, ()
        self._smtp = Controller(
            self, "127.0.0.1", free_port(), tls_context=servers.identity, require_starttls=True, auth_required=True,
            authenticator=lambda *given: AuthResult(success=given[-1].password == PASSWORD.encode(), handled=False),
        )  # fmt: skip
        self._smtp.start()
        self.http = httpx.Client(
            base_url=f"https://127.0.0.1:{servers.dav}/{self.user}/",
            auth=(self.user, PASSWORD),
            verify=servers.trust(),
        )

    def close(self):
        self._smtp.stop()
        self.http.close()

    async def auth_XOAUTH2(self, _server, arguments):
        return AuthResult(success=f"Bearer {PASSWORD}".encode() in base64.b64decode(arguments[1]), handled=False)

    async def handle_RCPT(self, _server, _session, envelope, address, _options):
        envelope.rcpt_tos.append(address)
        return "550 No such user" if address in self.refused else "250 OK"

    async def handle_DATA(self, server, _session, envelope):
        self.sent.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        if self.dies_after_data:
            server.transport.abort()
        return "250 OK"

    def mail_account(self, **changes):
        servers = {"server": f"127.0.0.1:{self.servers.imaps}", "smtp": f"127.0.0.1:{self._smtp.port}"}
        return Account("mail", self.address, **servers | {"certificate": self.servers.certificate} | changes)

    def dav_account(self, **changes):
        server = {"server": f"https://127.0.0.1:{self.servers.dav}/", "certificate": self.servers.certificate}
        return Account("dav", self.user, **server | changes)

    @contextlib.contextmanager
    def mailbox(self):
        with imaplib.IMAP4_SSL("127.0.0.1", self.servers.imaps, ssl_context=self.servers.trust()) as client:
            client.login(self.address, PASSWORD)
            yield client

    def deliver(self, *messages, at=None):
        with self.mailbox() as client:
            for message in messages:
                assert (
                    client.append("INBOX", None, imaplib.Time2Internaldate(at or time.time()), bytes(message))[0]
                    == "OK"
                )

    def count(self, folder, criteria="ALL"):
        with self.mailbox() as client:
            return len(client.search(None, criteria)[1][0].split()) if client.select(folder, True)[0] == "OK" else 0

    def make(self, name, kind):
        """A calendar, or an addressbook."""
        space = f"urn:ietf:params:xml:ns:{'caldav' if kind == 'calendar' else 'carddav'}"
        properties = (
            f'<resourcetype><collection/><{kind} xmlns="{space}"/></resourcetype><displayname>{name}</displayname>'
        )
        body = f'<mkcol xmlns="DAV:"><set><prop>{properties}</prop></set></mkcol>'
        self.http.request("MKCOL", f"{name}/", content=body).raise_for_status()

    def stored(self):
        """The text of each item, by its address."""
        root = self.servers.folder / "dav" / "collection-root" / self.user
        return {str(path.relative_to(root)): path.read_text() for path in root.glob("*/[!.]*")}


def message(sender, subject, text, **headers):
    made = EmailMessage()
    for name, value in (
        {"From": sender, "Subject": subject, "Message_ID": f"<{time.time_ns()}@example.test>"} | headers
    ).items():
        made[name.replace("_", "-")] = value
    made.set_content(text)
    return made


class Relay:
    """Passes bytes on to a port, and breaks off once `limit` of them have come back."""

    def __init__(self, port):
        self.limit, self._target, self._socket = math.inf, port, socket.create_server(("127.0.0.1", 0))
        self.port = self._socket.getsockname()[1]
        threading.Thread(target=self._serve, daemon=True).start()

    def close(self):
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()

    def _serve(self):
        with contextlib.suppress(OSError):
            while True:
                near, far = self._socket.accept()[0], socket.create_connection(("127.0.0.1", self._target))
                threading.Thread(target=self._pump, args=(near, far, False), daemon=True).start()
                threading.Thread(target=self._pump, args=(far, near, True), daemon=True).start()

    def _pump(self, source, sink, counted):
        with source, contextlib.suppress(OSError):
            while data := source.recv(1024):
                self.limit -= len(data) * counted
                if counted and self.limit < 0:
                    break
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)
