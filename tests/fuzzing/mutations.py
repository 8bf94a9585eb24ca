"""Spoils a valid file at the level of its own structure: members, JSON values, XML, arrays, rows, cells or bytes."""

import gzip
import io
import json
import re
import zipfile
from contextlib import suppress

import numpy as np

LONG = 60_000
"""Repeats in a stretched value. A quadratic pass over it takes seconds, and a linear one milliseconds."""

NUMBERS = ["0", "-1", "-0", "1e999", "1e308", "-1e308", "1e-320", "nan", "inf", "0.25", "1,5", "0/0", "1/0", "²", "٣٤"]
NUMBERS += [str(2**31 - 1), str(2**31), str(2**63), "9" * 30, "9" * 5000, "1_0", "0x1f", "１９９５", "tt" + "9" * 5000]
DATES = ["0000-00-00", "0001-01-01", "9999-12-31", "1874-01-01", "2021-02-30", "31/12/69", "1/2/3", "2020-W01-1"]
DATES += ["0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01T00:00:00Z", "9999-12-31T23:59:59Z"]
DATES += ["2020-01-01T23:59:60Z", "2020-01-01 10:00 +99:99", "4 May 2021 1e9", "May 4 2021 10:00 UTC+25", "+0000-01"]
DATES += ["2020-01-01T00:00:00+00:00:01.5", "99999", "9999999999", "May 99999999999999999999"]
TEXTS = [
    "",
    " ",
    "\0",
    "a\0b",
    "\ud800",
    "\uffff",
    "\u2028",
    "\x85",
    "\x1c",
    "\u202e",
    "İß",
    "🎬",
    "\ufdfa" * 300,
    "...",
]
TEXTS += ["&#0;", "&#xd800;", "&#99999999;", "<![", "<b><![x", "<a href='\0'>", "<ol start='²'><li>a", "=1+1", "%s{}"]
TEXTS += ["../..", "/", "\\N", "\\", "(1995)", "x" * 301, "x" * 20_001, "tt0000011", "[a](javascript:b)", "<script>"]
MARKS = [
    *"\"',;\t|\n\r#:()[]{}<>&*_`~\\ .-/01a",
    "::",
    "||",
    "\r\n",
    "<b>",
    "<li>",
    "](",
    "(a) ",
    "> ",
    "- ",
    "a, ",
    "&a",
]
WORDS = NUMBERS + DATES + TEXTS + MARKS
VALUES = [None, True, 0, -1, 0.5, 2**30 - 1, 2**31, 2**63, 10**400, 1e308, float("nan"), [], {}, [[]], [None], {"": 0}]
BYTES = [b"\0", b"\xff", b"\xff\xff\xff\xff", b"\xff\xff\xff\x7f", b"\0\0\0\0", b"\xed\xa0\x80", b"\xef\xbb\xbf", b"\1"]


def mutated(content, random):
    """`content` with one change."""
    if random.random() < 0.15 or not content:
        return _bytes(content, random)
    change = next((change for start, change in _BY_START.items() if content.startswith(start)), _table)
    with suppress(Exception):  # an earlier change has broken the structure
        return change(content, random)
    return _bytes(content, random)


def mutated_files(files, random):
    """A folder, as contents by name, with one change."""
    files, name = dict(files), random.choice(list(files))
    match random.randrange(16):
        case 0 if len(files) > 1:
            del files[name]
        case 1:
            files[random.choice([f"a/{name}", f"{name}.gz", random.choice(WORDS)[:100] + name])] = files.pop(name)
        case 2:
            files[name] = random.choice(list(files.values()))
        case _:
            files[name] = mutated(files[name], random)
    return files


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name.encode(errors="replace").decode()), content, compression)
    return buffer.getvalue()


def size_of(content):
    """Unpacked, where it can be."""
    with suppress(Exception):
        if content.startswith(b"PK"):
            return sum(map(size_of, _members(content).values()))
        return size_of(gzip.decompress(content)) if content else 0
    return len(content)


def _members(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def word(old, random):
    """Something to put in the place of a cell or a string."""
    at = random.randint(0, len(old))
    match random.randrange(12):
        case 0:
            return old[:at] + "".join(random.choices(MARKS, k=random.randint(1, 2))) * LONG + old[at:]
        case 1:
            return old[:at] + "".join(random.choices(MARKS, k=random.randint(1, 3))) * random.choice([90, 5000]) + "x"
        case 2 | 3 | 4:
            return old[:at] + random.choice(WORDS) + old[at:]
    if re.match(r"\+?\d{4}-", old) and random.random() < 0.7:
        return random.choice(DATES)
    return random.choice(NUMBERS if old[:1].isdigit() and random.random() < 0.7 else WORDS)


def _bytes(content, random):
    at, piece = random.randint(0, len(content)), random.choice([*BYTES, random.randbytes(1), random.randbytes(3)])
    match random.randrange(10):
        case 0:
            return content[:at]
        case 1:
            return content[:at] + content[random.randint(0, len(content)) :]
        case 2:
            return content[:at] + piece + content[at:]
        case 3:
            return gzip.compress(content, mtime=0)
        case 4:
            return content.decode(errors="replace").encode(random.choice(["utf-16", "utf-16-be", "cp1252"]), "replace")
    return content[:at] + piece + content[at + len(piece) :]


def _table(content, random):
    """CSV, and any other text."""
    text = content.decode()
    lines, separator = text.split("\n"), max(["::", "\t", ";", ",", " "], key=text.count)
    at = random.choice([number for number, line in enumerate(lines) if line])
    cells = lines[at].split(separator)
    column = random.randrange(len(cells))
    match random.randrange(14):
        case 0:
            del cells[column]
        case 1:
            cells[column : column + 1] *= random.choice([2, 2, 300, LONG // 10])
        case 2:
            random.shuffle(cells)
        case 3:
            lines.append("\n".join([lines[at]] * random.choice([1, 1, 30, 2000])))
        case 4:
            lines, at = lines[at:] if random.random() < 0.5 else lines[: at + 1], 0
            cells = lines[0].split(separator)
        case 5 | 6:
            cells[column] = '"{}"'.format(word(cells[column], random).replace('"', '""'))
        case _:
            cells[column] = word(cells[column], random)
    lines[at] = separator.join(cells)
    return "\n".join(lines).encode(errors="surrogatepass")


def _json(content, random):
    root = [json.loads(content)]
    parent, key = random.choice(list(_places(root)))
    match random.randrange(12):
        case 0 if parent is not root:
            del parent[key]
        case 1 if isinstance(parent, list):
            parent += [parent[key]] * random.choice([1, 1, 30, 300])
        case 1:
            parent[word(key, random)] = parent.pop(key)
        case 2:
            other, its = random.choice(list(_places(root)))
            parent[key] = json.loads(json.dumps(other[its]))
        case 3:
            parent[key], depth = "DEEP", random.choice([20, 900, LONG])
            return json.dumps(root[0]).replace('"DEEP"', "[" * depth + "]" * depth).encode()
        case kind:
            is_text = isinstance(parent[key], str) and kind > 4
            parent[key] = word(parent[key], random) if is_text else random.choice(VALUES)
    return json.dumps(root[0]).encode()


def _places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from _places(node[key])


def _xml(content, random):
    """An attribute's value, a text or a tag."""
    text = content.decode()
    part = random.choice(list(re.finditer(r'(?<==")[^"]*|(?<=>)[^<]+|<[^>]*>', text)))
    new = random.choice(["", part[0] * 2, part[0] * 2000]) if part[0].startswith("<") else word(part[0], random)
    return (text[: part.start()] + new + text[part.end() :]).encode(errors="surrogatepass")


def _array(content, random):
    array, buffer = np.load(io.BytesIO(content)), io.BytesIO()
    match random.randrange(5):
        case _ if array.tobytes().startswith(b'{"'):
            array = np.frombuffer(_json(array.tobytes(), random), np.uint8)
        case 0:
            array = random.choice([array[1:], array[:0], array[None], array.sum()])
        case 1:
            array = array.astype(random.choice([str, bool, np.int8, np.float64, complex]))
        case 2:
            return re.sub(rb"'shape': \(.{14}", b"'shape': (9999999999,),}", content, count=1)
        case _:
            array.flat[random.randrange(array.size)] = random.choice([-1, 2**31 - 1, np.nan, np.inf])
    np.save(buffer, array)
    return buffer.getvalue()


def _zip(content, random):
    if random.random() < 0.2:  # a field of a member's header, or of the directory
        at = random.choice(list(re.finditer(rb"PK(?:\1\2|\3\4|\5\6)", content))).start() + random.randrange(4, 46)
        return content[:at] + (piece := random.choice([*BYTES, b"\x08", b"\x0c", b"\x0e"])) + content[at + len(piece) :]
    return zipped(mutated_files(_members(content), random), random.choices([0, 8, 12, 14], [10, 10, 1, 1])[0])


def _gzip(content, random):
    return gzip.compress(mutated(gzip.decompress(content), random), 1, mtime=0)


_BY_START = {b"PK": _zip, b"\x1f\x8b": _gzip, b"\x93NUMPY": _array, b"{": _json, b"[": _json, b"<": _xml}
