import django.db.models.functions.text
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0029_reshaped_at"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="artifact",
            index=models.Index(
                models.F("space"),
                django.db.models.functions.text.Lower("title"),
                models.F("id"),
                name="artifact_by_title",
            ),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("relation", "derived-from")),
                fields=["revision"],
                name="link_origins",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("kind__in", ["cue", "lesson"])),
                fields=["id"],
                name="revision_cues",
            ),
        ),
    ]
