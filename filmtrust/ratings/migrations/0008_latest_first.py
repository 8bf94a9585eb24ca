from django.db import migrations, models

from filmtrust.ratings.indexes import LatestFirst, Unsourced

TYPED = [
    ("filmlist", "typed_lists", "created_at"),
    ("review", "typed_reviews", "written_at"),
    ("viewing", "typed_viewings", "logged_at"),
    ("rating", "typed_ratings", "rated_at"),
]
IS_TYPED = models.Q(source=None, private=False)


class Migration(migrations.Migration):
    dependencies = [("ratings", "0007_histories")]

    operations = [
        migrations.AddIndex("viewing", LatestFirst(fields=["member", "watched_on", "id"], name="diary")),
        migrations.AddIndex("review", LatestFirst(fields=["member", "written_at", "id"], name="reviews_by")),
        *(migrations.RemoveIndex(model, name) for model, name, _ in TYPED),
        *(
            migrations.AddIndex(model, Unsourced(fields=["source", "member", moment], condition=IS_TYPED, name=name))
            for model, name, moment in TYPED
        ),
    ]
