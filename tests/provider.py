"""A small OpenID Connect provider on loopback: discovery, PKCE, signed id tokens and their keys."""

import base64
import hashlib
import hmac
import json
import secrets
import threading
import time
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa

CLIENT_ID, CLIENT_SECRET = "film-club", "the-client-secret"


@cache
def key(name):
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


class Provider(ThreadingHTTPServer):
    """Signs in as `person`. A test can spoil its id token with `claims` or `signer`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.person = {"sub": "17", "preferred_username": "ada", "email": "ada@example.org", "email_verified": True}
        self.claims, self.signer, self.requests, self.codes, self.tokens = {}, "own", [], {}, set()
        self.form = {
            "name": "Work",
            "provider_id": "work",
            "issuer": self.url,
            "client_id": CLIENT_ID,
            "new_secret": CLIENT_SECRET,
        }
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def approve(self, asked):
        """Where the browser goes once the person agrees."""
        code = secrets.token_hex()
        self.codes[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def redeem(self, form):
        asked = self.codes.pop(form["code"], {})
        proof = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).decode().rstrip("=")
        expected = (CLIENT_ID, CLIENT_SECRET, asked.get("redirect_uri"), asked.get("code_challenge"))
        if (form["client_id"], form.get("client_secret"), form["redirect_uri"], proof) != expected:
            return None
        self.tokens.add(token := secrets.token_hex())
        claims = {"iss": self.url, "aud": CLIENT_ID, "exp": time.time() + 60, **self.person, **self.claims}
        signed = self.signer and jwt.encode(claims, key(self.signer), "RS256", {"kid": "1"})
        return {"access_token": token, "token_type": "Bearer", "id_token": signed}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, path = self.server, urlsplit(self.path).path
        server.requests.append(path)
        if path == "/.well-known/openid-configuration":
            endpoints = {f"{name}_endpoint": f"{server.url}/{name}" for name in ("authorization", "token", "userinfo")}
            self.reply({"issuer": server.url, "jwks_uri": f"{server.url}/keys", **endpoints})
        elif path == "/keys":
            public = jwt.algorithms.RSAAlgorithm.to_jwk(key("own").public_key(), as_dict=True)
            self.reply({"keys": [{"kid": "1", **public}]})
        elif path == "/userinfo":
            self.reply(server.person if self.headers["Authorization"].split()[1] in server.tokens else None)
        elif path == "/authorization":
            back = server.approve(dict(parse_qsl(urlsplit(self.path).query)))
            self.send(200, "text/html", f'<link rel="icon" href="data:,"><a href="{escape(back)}">Allow</a>')
        else:
            self.reply(None)

    def do_POST(self):
        self.reply(self.server.redeem(dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))))

    def reply(self, answer):
        self.send(200 if answer else 400, "application/json", json.dumps(answer or {"error": "invalid_request"}))

    def send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def totp(secret, steps_ahead=0):
    """What an authenticator app shows, by RFC 6238."""
    step = (int(time.time()) // 30 + steps_ahead).to_bytes(8)
    digest = hmac.digest(base64.b32decode(secret), step, "sha1")
    return f"{(int.from_bytes(digest[digest[-1] & 15 :][:4]) & 0x7FFFFFFF) % 10**6:06}"
