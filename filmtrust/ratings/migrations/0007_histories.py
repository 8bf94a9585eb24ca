from django.conf import settings
from django.db import migrations, models

OWN_INDEX = "ratings_rating_member_id_e0010dee"


class Migration(migrations.Migration):
    dependencies = [("ratings", "0006_browsing")]

    operations = [
        migrations.AddIndex("rating", models.Index(fields=["film", "private", "stars", "id", "member"], name="raters")),
        migrations.AddIndex(
            "rating", models.Index(fields=["member", "film", "stars", "private", "rated_at", "id"], name="rated")
        ),
        migrations.AddIndex("viewing", models.Index(fields=["member", "film", "private", "watched_on"], name="seen")),
        migrations.AddIndex("listitem", models.Index(fields=["film_list", "position", "id", "film"], name="in_order")),
        migrations.RemoveIndex("rating", "histogram"),
        # Altering the field would copy the table, or check every row.
        migrations.RunSQL(
            f"DROP INDEX {OWN_INDEX}",
            f"CREATE INDEX {OWN_INDEX} ON ratings_rating (member_id)",
            state_operations=[
                migrations.AlterField(
                    "rating",
                    "member",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="ratings", db_index=False),
                )
            ],
        ),
    ]
