"""A newcomer on a phone reviews a film. The host finds it in the feed, likes it, comments, and moderates a report."""

from playwright.sync_api import expect

from tests.live.test_browser import PHONE, invite_and_join


def walk(live, page):
    with page.context.browser.new_context(base_url=live.url, **PHONE) as phone:
        critic = invite_and_join(page, phone.new_page(), "columnist")
        write(critic)
        like_and_comment(page)
        hear_and_report(critic)
        moderate(page, critic)


def write(critic):
    critic.get_by_role("link", name="Parasite (2019)").click()
    critic.get_by_role("link", name="Write a review").click()
    critic.locator("main textarea").fill("Mind the *stairs*.")
    critic.get_by_role("button", name="Save review").click()
    expect(critic.get_by_text("No comments yet.")).to_be_visible()


def like_and_comment(host):
    host.get_by_role("navigation", name="Main").get_by_role("link", name="Feed").click()
    story = host.locator(".story", has_text="Mind the stairs.")
    like = story.get_by_role("button", name="Like")
    like.press("Enter")
    expect(like).to_have_attribute("aria-pressed", "true")
    expect(like).to_be_focused()
    story.get_by_role("link", name="Comment").click()
    host.get_by_label("Your comment").fill("And ||the basement||.")
    host.get_by_role("button", name="Post comment").click()
    expect(host.locator(".comment:target")).to_be_visible()
    expect(host.get_by_text("the basement")).to_be_hidden()


def hear_and_report(critic):
    critic.reload()
    critic.get_by_text("More", exact=True).click()
    expect(critic.get_by_role("link", name="Movie night")).to_be_visible()
    critic.keyboard.press("Escape")
    expect(critic.get_by_role("link", name="Movie night")).to_be_hidden()
    critic.get_by_role("link", name="Notifications, 3 unread").click()
    expect(critic.get_by_role("link", name="Notifications", exact=True)).to_be_visible()
    expect(critic.locator(".unread")).to_contain_text(["followed you", "commented on", "liked your review"])
    critic.get_by_role("link", name="commented on your review of Parasite").click()
    critic.get_by_role("link", name="Report this comment").click()
    critic.get_by_label("Spoilers without a warning").check()
    critic.get_by_role("button", name="Send report").click()
    expect(critic.get_by_role("button", name="Block host")).to_be_visible()


def moderate(host, critic):
    """The host is not shown the report about their own comment, only the one that they make."""
    host.get_by_role("link", name="Report this review").click()
    host.get_by_label("Spam or advertising").check()
    host.get_by_role("button", name="Send report").click()
    host.get_by_label("Your account").click()
    host.get_by_role("link", name="Reports 1 to answer").click()
    host.get_by_role("link", name="A review by columnist").click()
    host.get_by_label("Delete the review").check()
    host.get_by_role("button", name="Answer the report").click()
    expect(host.get_by_text("The content is removed.")).to_be_visible()
    critic.goto("/people/columnist/reviews/")
    expect(critic.get_by_role("heading", name="No reviews yet")).to_be_visible()
