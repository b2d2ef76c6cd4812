import os

from django.conf import settings
from django.core.asgi import get_asgi_application

from config.database.connection import use_pool
from config.static_files import with_static_files

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
# Settings that are loaded already belong to a command or a test, not to a web process.
if not settings.configured:
    use_pool(settings.DATABASES["default"])

application = with_static_files(get_asgi_application())
