import os
from pathlib import Path

import django_stubs_ext

from config.caches import PROCESS_CACHE, cache_settings
from config.clusters import cluster_settings
from config.database import connection_settings
from config.embeddings import embedding_settings
from config.environment import listed, whole_number
from config.file_store import file_store
from config.home import home_folder, secret_key
from config.language_model import language_model_price, language_model_settings, tested_models
from config.mail import mail_server
from config.monitoring.logs import log_settings
from config.monitoring.token import metrics_token
from config.oidc import allauth_providers, oidc_domains, oidc_issuer, oidc_name
from config.public_address import public_hosts, public_url, trusted_proxies

django_stubs_ext.monkeypatch()

_package = Path(__file__).resolve().parent
# A wheel carries templates/ and static/ inside this package; a checkout has them beside it.
_assets = _package if (_package / "templates").is_dir() else _package.parent

LOREWELL_HOME = home_folder()
SECRET_KEY = secret_key()
LOREWELL_KEY_IS_GENERATED = not os.environ.get("LOREWELL_SECRET_KEY")
DEBUG = False

LOREWELL_URL = public_url()
LOREWELL_TRUSTED_PROXIES = trusted_proxies()
ALLOWED_HOSTS = [
    "localhost",
    "127.0.0.1",
    "[::1]",
    *public_hosts(),
    *listed("LOREWELL_ALLOWED_HOSTS"),
]
CSRF_TRUSTED_ORIGINS = [LOREWELL_URL] if LOREWELL_URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = LOREWELL_URL.startswith("https:")
SECURE_HSTS_SECONDS = (
    whole_number("LOREWELL_HSTS_SECONDS", 31_536_000, least=0) if SESSION_COOKIE_SECURE else 0
)
SILENCED_SYSTEM_CHECKS = [
    # HSTS for subdomains, and preloading: pledges about a whole domain, which is not ours.
    "security.W005",
    "security.W021",
    # config.https redirects in place of SECURE_SSL_REDIRECT, and says why.
    *(["security.W008"] if SESSION_COOKIE_SECURE else []),
]

INSTALLED_APPS = [
    "config",
    "kb",
    "ingest",
    "dreaming",
    "allauth",
    "allauth.account",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "django_htmx",
    "django_q",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "config.monitoring.probes.answer_probes",
    "config.https.redirect_to_https",
    "kb.views.middleware.security_headers",
    "kb.api.problems.uniform_problems",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

ROOT_URLCONF = "config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [_assets / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "kb.templatetags.lorewell"],
        },
    }
]

DATABASES = {"default": connection_settings()}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
CACHES = cache_settings()
# A cluster writes its statistics to its cache twice a second.
Q_CLUSTER = cluster_settings() | {"cache": PROCESS_CACHE}
LOREWELL_START_SECONDS = whole_number("LOREWELL_START_SECONDS", 60, least=0)
LOREWELL_STOP_SECONDS = whole_number("LOREWELL_STOP_SECONDS", 25, least=1)

AUTH_USER_MODEL = "kb.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
CSRF_FAILURE_VIEW = "kb.views.errors.form_expired"
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "kb.views.team.accounts.ClosedSignupAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_LOGIN_METHODS = {"email"}
ACCOUNT_RATE_LIMITS = {
    "login_failed": "10/m/ip,5/5m/key",
    "change_password": "5/5m/user",
    "send_link": "30/h/ip,3/15m/key",
    "address_taken": "5/d/key",
}
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_SIGNUP_FIELDS = ["email*", "password1*"]
ACCOUNT_USER_MODEL_USERNAME_FIELD = None

LOREWELL_OIDC_ISSUER = oidc_issuer()
LOREWELL_OIDC_NAME = oidc_name()
LOREWELL_OIDC_DOMAINS = oidc_domains()
SOCIALACCOUNT_ADAPTER = "kb.views.team.oidc.SignOnAdapter"
SOCIALACCOUNT_PROVIDERS = allauth_providers()
SOCIALACCOUNT_REQUESTS_TIMEOUT = 10

LOREWELL_REQUESTS_PER_MINUTE = whole_number("LOREWELL_REQUESTS_PER_MINUTE", 6_000, least=0)
LOREWELL_AGENT_QUEUE_LIMIT = whole_number("LOREWELL_AGENT_QUEUE_LIMIT", 100, least=1)

LOREWELL_LLM = language_model_settings()
LOREWELL_LLM_PRICE = language_model_price()
LOREWELL_LLM_TESTED_MODELS = tested_models()
LOREWELL_EMBEDDINGS = embedding_settings()

_mail = mail_server()
EMAIL_HOST = _mail.host
EMAIL_PORT = _mail.port
EMAIL_HOST_USER = _mail.user
EMAIL_HOST_PASSWORD = _mail.password
EMAIL_USE_TLS = _mail.starts_tls
EMAIL_USE_SSL = _mail.is_tls
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _mail.sender

STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
MEDIA_ROOT = LOREWELL_HOME / "files"
STORAGES = {
    "default": file_store(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
FILE_UPLOAD_PERMISSIONS = 0o600
FILE_UPLOAD_DIRECTORY_PERMISSIONS = 0o700
# Room for the largest page body once a form has percent-encoded it.
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = log_settings()
LOGGING_CONFIG = "config.monitoring.logs.configure"
LOREWELL_METRICS_TOKEN = metrics_token()
