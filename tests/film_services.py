"""Stand-ins for Wikidata and TMDB on loopback. They follow the services' documentation, and their films are made up."""

import json
import re
import struct
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

KEY = "0123456789abcdef0123456789abcdef"
TOKEN = "made-up.read-access.token"
FILM, ANIMATED, SERIES = "Q11424", "Q202866", "Q5398426"
SECOND, MINUTE, HOUR = (f"http://www.wikidata.org/entity/{unit}" for unit in ("Q11574", "Q7727", "Q25235"))


class Asked(NamedTuple):
    path: str
    query: dict
    headers: dict


class Reply(NamedTuple):
    body: object = b""
    status: int = 200
    headers: dict = {}
    pause: float = 0
    """Before the headers."""
    drip: float = 0
    """Before each byte."""


class Mock:
    """Gives the replies in `next` first, where None is the usual one. `asked` lists the requests."""

    def __init__(self):
        self.asked, self.next = [], []
        mock = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                address = urlsplit(self.path)
                mock.asked.append(asked := Asked(address.path, dict(parse_qsl(address.query)), dict(self.headers)))
                with suppress(ConnectionError):
                    self.send((mock.next and mock.next.pop(0)) or mock.answer(asked))

            def send(self, reply):
                body = reply.body if isinstance(reply.body, bytes) else json.dumps(reply.body).encode()
                time.sleep(reply.pause)
                self.send_response(reply.status)
                for name, value in {"Content-Length": len(body), **reply.headers}.items():
                    self.send_header(name, value)
                self.end_headers()
                for part in [body[at : at + 1] for at in range(len(body))] if reply.drip else [body]:
                    time.sleep(reply.drip)
                    self.wfile.write(part)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def claim(value, rank="normal"):
    snak = {"snaktype": "somevalue"} if value is None else {"snaktype": "value", "datavalue": {"value": value}}
    return {"mainsnak": snak, "type": "statement", "rank": rank}


def date(year, precision=11):
    return {"time": f"+{year}-00-00T00:00:00Z", "precision": precision}


class Wikidata(Mock):
    def __init__(self):
        super().__init__()
        self.entities, self.redirects, self.deleted, self.indexed = {}, {}, set(), {}
        for kind, label in {FILM: "film", ANIMATED: "animated film"}.items():
            self.item(label, qid=kind)

    def item(self, label, language="en", qid=None):
        qid = qid or f"Q{900 + len(self.entities)}"
        self.entities[qid] = {"id": qid, "labels": {language: {"language": language, "value": label}}, "claims": []}
        return {"entity-type": "item", "id": qid}

    def film(self, title, year=2001, *, imdb=None, tmdb=None, director=None, kind=FILM, language="en", **claims):
        qid = self.item(title, language)["id"]
        plain = {"P31": {"id": kind}, "P577": year and date(year), "P345": imdb, "P4947": tmdb and str(tmdb)}
        plain["P57"] = director and self.item(director, "mul")
        self.entities[qid]["claims"] = {name: [claim(value)] for name, value in plain.items() if value} | claims
        self.indexed[qid] = {*f"{title} {year} film".lower().split(), f"P31={kind}", f"P345={imdb}", f"P4947={tmdb}"}
        return qid

    def answer(self, asked):
        if not re.search(r"\(.+\)", asked.headers["User-Agent"]):
            return Reply(b"Please set a user-agent.", 403)
        assert asked.query["format"] == "json"
        return Reply({"query": self.search, "wbgetentities": self.get_entities}[asked.query["action"]](asked.query))

    def search(self, query):
        if len(query["srsearch"]) > 300:
            return {"error": {"code": "cirrussearch-query-too-long"}}
        terms = [set(term.removeprefix("haswbstatement:").split("|")) for term in query["srsearch"].split()]
        hits = [{"ns": 0, "title": qid} for qid, index in self.indexed.items() if all(term & index for term in terms)]
        start = int(query.get("sroffset", 0))
        end = start + int(query.get("srlimit", 10))
        more = {"continue": {"sroffset": end, "continue": "-||"}} if end < len(hits) else {}
        return {
            "batchcomplete": "",
            **more,
            "query": {"searchinfo": {"totalhits": len(hits)}, "search": hits[start:end]},
        }

    def get_entities(self, query):
        ids = query["ids"].split("|")
        if len(ids) > 50:
            return {"error": {"code": "toomanyvalues"}}
        if unknown := [qid for qid in ids if qid not in self.entities]:
            return {"error": {"code": "no-such-entity", "id": unknown[0]}}
        return {"entities": {qid: self.entity(qid, query) for qid in ids}, "success": 1}

    def entity(self, qid, query):
        if qid in self.deleted:
            return {"id": qid, "missing": ""}
        if target := self.redirects.get(qid):
            return self.entity(target, query) | {"redirects": {"from": qid, "to": target}}
        entity = {name: value for name, value in self.entities[qid].items() if name in f"id|{query['props']}"}
        languages = query["languages"].split("|")
        return entity | {"labels": {code: label for code, label in entity["labels"].items() if code in languages}}


def png(shade=0, width=2, height=3):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + bytes([shade, 200 * row // height, 120]) * width for row in range(height))
    header = struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")


def tmdb_error(status, code, **headers):
    return Reply({"success": False, "status_code": code, "status_message": "Made up."}, status, headers)


class Tmdb(Mock):
    """The API is under /3, and the images under /t/p."""

    def __init__(self):
        super().__init__()
        self.movies, self.images = {}, {}

    def film(self, pk, title, year=2001, *, imdb=None, director="Nobody Known", poster=None, offers=None, **fields):
        self.images[f"/t/p/w342/p{pk}.png"] = png(pk % 256) if poster is None else poster
        regions = {
            region: {"link": "https://tmdb.invalid/watch"}
            | {
                kind: [{"provider_id": len(name), "provider_name": name} for name in names]
                for kind, names in kinds.items()
            }
            for region, kinds in (offers or {}).items()
        }
        self.movies[pk] = {
            "id": pk,
            "title": title,
            "original_title": title,
            "release_date": f"{year}-05-01" if year else "",
            "overview": f"The story of {title}.",
            "poster_path": f"/p{pk}.png",
            "imdb_id": imdb,
            "runtime": 99,
            "genres": [{"id": 18, "name": "Drama"}],
            "credits": {"cast": [], "crew": [{"name": director, "job": "Director"}]},
            "watch/providers": {"results": regions},
        } | fields

    def answer(self, asked):
        path, query = asked.path, asked.query
        if path.startswith("/t/p/"):
            return Reply(self.images[path]) if path in self.images else Reply(b"<h1>File not Found</h1>", 404)
        if query.get("api_key") != KEY and asked.headers.get("Authorization") != f"Bearer {TOKEN}":
            return tmdb_error(401, 7)
        if path == "/3/search/movie":
            return self.search(query)
        if path.startswith("/3/find/") and query["external_source"] == "imdb_id":
            found = [self.brief(movie) for movie in self.movies.values() if movie["imdb_id"] == path.split("/")[-1]]
            return Reply({"movie_results": found, "tv_results": [], "person_results": []})
        if path.startswith("/3/movie/") and (movie := self.movies.get(int(path.split("/")[-1]))):
            left_out = {"credits", "watch/providers"} - set(query.get("append_to_response", "").split(","))
            return Reply({name: value for name, value in movie.items() if name not in left_out})
        return tmdb_error(404, 34)

    def search(self, query):
        page = int(query.get("page", 1))
        if not 1 <= page <= 500:
            return tmdb_error(400, 22)
        hits = [
            self.brief(movie)
            for movie in self.movies.values()
            if query["query"].lower() in movie["title"].lower() and query.get("year", "") in movie["release_date"]
        ]
        totals = {"total_pages": max(1, -(-len(hits) // 20)), "total_results": len(hits)}
        return Reply({"page": page, "results": hits[page * 20 - 20 : page * 20], **totals})

    def brief(self, movie):
        return {
            name: movie[name] for name in ("id", "title", "original_title", "release_date", "overview", "poster_path")
        }
