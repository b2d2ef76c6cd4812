from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("kb", "0028_rule_tests"),
    ]

    operations = [
        migrations.AddField(
            model_name="space",
            name="reshaped_at",
            field=models.DateTimeField(auto_now=True),
        ),
    ]
