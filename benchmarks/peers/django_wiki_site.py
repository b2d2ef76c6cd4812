"""django-wiki with its usual plugins, on SQLite. It runs in an environment of its own.

python django_wiki_site.py                 makes its tables
python django_wiki_site.py NOTES_FOLDER    loads the notes, and prints a cookie and their paths
gunicorn django_wiki_site:application      serves them
"""

import json
import sys
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.urls import include, path

PLUGINS = ["attachments", "notifications", "images", "macros"]
CONTRIB = ["auth", "contenttypes", "sessions", "messages", "staticfiles", "sites", "humanize"]

settings.configure(
    SECRET_KEY="only for a benchmark on loopback",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "wiki.sqlite3"}},
    # It caches rendered pages, and the default cache would hold only 300 of them.
    CACHES={
        "default": {
            "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
            "OPTIONS": {"MAX_ENTRIES": 100_000},
        }
    },
    INSTALLED_APPS=[
        *(f"django.contrib.{name}" for name in CONTRIB),
        *("django_nyt", "mptt", "sekizai", "sorl.thumbnail", "wiki"),
        *(f"wiki.plugins.{name}" for name in PLUGINS),
    ],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
    TEMPLATES=[
        {
            "BACKEND": "django.template.backends.django.DjangoTemplates",
            "APP_DIRS": True,
            "OPTIONS": {
                "context_processors": [
                    "django.contrib.auth.context_processors.auth",
                    "django.contrib.messages.context_processors.messages",
                    "django.template.context_processors.request",
                    "sekizai.context_processors.sekizai",
                ]
            },
        }
    ],
)
application = get_wsgi_application()
urlpatterns = [path("notifications/", include("django_nyt.urls")), path("", include("wiki.urls"))]


def load(folder: Path) -> None:
    from django.contrib.auth.models import User
    from django.test import Client
    from wiki.models import URLPath

    parents = {folder: URLPath.create_root(title="Notes")}

    def parent_for(place: Path) -> URLPath:
        if place not in parents:
            parents[place] = URLPath.create_urlpath(
                parent_for(place.parent), place.name, title=place.name
            )
        return parents[place]

    paths = {}
    for number, note in enumerate(sorted(folder.rglob("*.md"))):
        page = URLPath.create_urlpath(
            parent_for(note.parent),
            f"note-{number}",
            title=note.stem,
            content=note.read_text("utf-8"),
        )
        paths[note.relative_to(folder).as_posix()] = page.get_absolute_url()
    client = Client()
    client.force_login(User.objects.create_user("member"))
    print(json.dumps({"session": client.cookies["sessionid"].value, "paths": paths}))


if __name__ == "__main__":
    if sys.argv[1:]:
        load(Path(sys.argv[1]))
    else:
        call_command("migrate", verbosity=0)
        print("{}")
