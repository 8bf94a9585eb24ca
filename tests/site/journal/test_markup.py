import html5lib
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from filmtrust.ratings.markup import to_html

ALLOWED = {"p", "br", "em", "strong", "s", "code", "a", "ul", "ol", "li", "blockquote", "hr", "label", "input", "span"}
ALLOWED |= {"h3", "h4", "h5", "h6"}
PIECES = [
    "||",
    "*",
    "**",
    "~~",
    "`",
    "[",
    "](https://a.example)",
    "![",
    "\n",
    "\n\n",
    "# ",
    "> ",
    "- ",
    "<b>",
    "x",
    " ",
]


def parsed(text):
    return html5lib.HTMLParser(strict=True, namespaceHTMLElements=False).parseFragment(to_html(text))


def in_the_open(text):
    tree = parsed(text)
    for label in tree.iter("label"):
        label[:] = []
    return " ".join("".join(tree.itertext()).split())


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
@example("![a](https://a.example/a.png) <img src=x> <script>x</script>")
def test_any_text_gives_valid_html_from_a_few_harmless_elements(text):
    assert {element.tag for element in parsed(text).iter()} - {"DOCUMENT_FRAGMENT"} <= ALLOWED


def test_emphasis_breaks_links_and_headings():
    assert to_html("# Big\n*a*\nb [c](https://a.example)") == (
        '<h3>Big</h3>\n<p><em>a</em><br>\nb <a href="https://a.example" rel="nofollow noopener ugc">c</a></p>\n'
    )


@pytest.mark.parametrize(
    "address", ["javascript:alert(1)", "JAVASCRIPT&#58;x", "data:image/png;base64,AA", "file:///a"]
)
def test_only_web_and_mail_addresses_are_links(address):
    assert "<a" not in to_html(f"[a]({address}) <{address}>")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("He is ||her *father*|| and ||dead||.", "He is and ."),
        ("*So ||it* was all|| over", "So over"),
        ("Start ||one\n\n- two\n\nthree|| end", "Start end"),
        ("this || that", "this || that"),
        (r"\|\|kept\|\| and `||code||`", "||kept|| and ||code||"),
    ],
)
def test_what_spoiler_marks_hide(text, shown):
    assert in_the_open(text) == shown


def test_what_looks_like_a_link_definition_is_still_shown():
    assert in_the_open("[edit]: /rewatched") == "[edit]: /rewatched"
