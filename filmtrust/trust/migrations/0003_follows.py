from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("trust", "0002_evidence")]

    operations = [
        migrations.AddIndex("link", models.Index(fields=["truster", "following", "trusted"], name="friends")),
        migrations.AddIndex("link", models.Index(fields=["trusted", "following", "truster"], name="followers")),
    ]
