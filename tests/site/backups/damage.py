"""Backups spoiled on purpose. Most get a right checksum afterwards, so that the damage reaches the code behind it."""

import hashlib
import io
import json
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec


def sealed(content):
    return content[:-64] + hashlib.sha256(content[:-64]).hexdigest().encode()


def entries_of(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(content, changes):
    """With these entries in place of its own. None removes one."""
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        archive.comment = bytes(64)
        for name, entry in (entries_of(content) | changes).items():
            if entry is not None:
                archive.writestr(name, entry)
    return sealed(packed.getvalue())


def with_manifest(content, change):
    manifest = json.loads(entries_of(content)["manifest.json"])
    change(manifest)
    return repacked(content, {"manifest.json": json.dumps(manifest)})


def with_value(content, table, column, value):
    """In the first row of a small table."""
    entries = entries_of(content)
    rows = msgspec.msgpack.decode(entries[f"tables/{table}"][4:])
    rows[0][json.loads(entries["manifest.json"])["tables"][table]["columns"].index(column)] = value
    batch = msgspec.msgpack.encode(rows)
    return repacked(content, {f"tables/{table}": len(batch).to_bytes(4) + batch})


def mutated(content, random):
    """By a few random bytes, in the ZIP's own structure or in one entry."""

    def spoil(data):
        at = random.randrange(len(data))
        return data[:at] + random.randbytes(random.choice((0, 1, 1, 4))) + data[at + random.choice((1, 1, 4, 50)) :]

    if random.random() < 0.4:
        at = random.choice((0, content.index(b"PK\x01\x02"), len(content) - 200))
        return sealed(content[:at] + spoil(content[at:]))
    entries = entries_of(content)
    name = "manifest.json" if random.random() < 0.3 else random.choice([name for name in entries if entries[name]])
    return repacked(content, {name: spoil(entries[name])})
