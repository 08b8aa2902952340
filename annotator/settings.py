"""Settings come from the environment, and the defaults need no services."""

import shlex
import sys
from datetime import timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from annotator.secret import stored_secret

env = environ.Env()


def _folder(name: str, default: Path) -> Path:
    return Path(env.str(name, "") or default).expanduser().resolve()


def _need_driver(setting: str, module: str, extra: str) -> None:
    if not find_spec(module):
        raise ImproperlyConfigured(
            f"{setting} needs the package “{module}”. In Figura's source folder, run:"
            f" {shlex.quote(sys.executable)} -m pip install '.[{extra}]'"
        )


FIGURA_HOME = _folder("FIGURA_HOME", platformdirs.user_data_path("figura"))
FIGURA_FILES = _folder("FIGURA_FILES", FIGURA_HOME / "files")
FIGURA_URL: str = env.str("FIGURA_URL", "").rstrip("/")
_upload_mb = env.str("FIGURA_UPLOAD_MB", "") or "2000"
if not _upload_mb.isdecimal():
    raise ImproperlyConfigured(f"FIGURA_UPLOAD_MB is “{_upload_mb}”. It must be a whole number.")
FIGURA_UPLOAD_MB = int(_upload_mb)

_url = urlsplit(FIGURA_URL)
if FIGURA_URL and (_url.scheme not in ("http", "https") or not _url.hostname or _url.path):
    raise ImproperlyConfigured(
        f"FIGURA_URL is “{FIGURA_URL}”. It must look like https://figura.example.org, with no path."
    )

# Lazy, so that `detect` and `evaluate` leave no data folder behind.
SECRET_KEY = env.str("FIGURA_SECRET_KEY", "") or lazy(stored_secret, str)(FIGURA_HOME)
DEBUG = False
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", *env.list("FIGURA_HOSTS", default=[])]
if _url.hostname:
    ALLOWED_HOSTS.append(_url.hostname)
    CSRF_TRUSTED_ORIGINS = [FIGURA_URL]
if _url.scheme == "https":
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True

INSTALLED_APPS = [
    "annotator",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "annotator.courtesy.noting_requests",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
ROOT_URLCONF = "annotator.urls"

DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(env.str("DATABASE_URL"))
    if env.str("DATABASE_URL", "")
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": FIGURA_HOME / "figura.sqlite3"}
}
DATABASES["default"].update(CONN_MAX_AGE=None, CONN_HEALTH_CHECKS=True)
if DATABASES["default"].get("ENGINE") == "django.db.backends.sqlite3":
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;"
            # A batch fits in the cache, and few decisions have to wait for a checkpoint.
            "PRAGMA cache_size=-16000; PRAGMA wal_autocheckpoint=10000"
        ),
    }
elif DATABASES["default"].get("ENGINE") != "django.db.backends.postgresql":
    raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name.")
else:
    _need_driver("DATABASE_URL", "psycopg", "postgresql")
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL: str = env.str("CELERY_BROKER_URL", "")
if CELERY_BROKER_URL.startswith(("redis://", "rediss://")):
    _need_driver("CELERY_BROKER_URL", "redis", "redis")
elif CELERY_BROKER_URL and not CELERY_BROKER_URL.startswith(("amqp://", "amqps://")):
    raise ImproperlyConfigured(
        "CELERY_BROKER_URL must look like redis://host:6379/0 or amqp://user:password@host/."
    )

# A wheel carries templates and static files inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
_assets = _package if (_package / "templates").is_dir() else _package.parent
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [_assets / "templates"],
        "OPTIONS": {
            "environment": "annotator.pages.environment.Environment",
            "context_processors": [
                "annotator.pages.rendering.page_context",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
FORM_RENDERER = "annotator.pages.rendering.FormRenderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [_assets / "static"]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
WHITENOISE_USE_FINDERS = True
# Browsers revalidate each file, so an upgrade never meets last release's script.
WHITENOISE_MAX_AGE = 0

LOGIN_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "sign-in"
SESSION_ENGINE = "annotator.team.sessions"
# Cookies ignore ports, so the default name would clash with other apps on localhost.
SESSION_COOKIE_NAME = "figura_session"
CSRF_FAILURE_VIEW = "annotator.pages.errors.csrf_failure"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword")
]
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "annotator.team.sessions.AccountBackend",
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=5)
AXES_LOCKOUT_PARAMETERS = ["username"]
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = AXES_VERBOSE = False
SILENCED_SYSTEM_CHECKS = [
    # The sign-in view answers a lockout itself, which spares every other request a middleware.
    "axes.W002",
    # Guesses are counted by account: behind a proxy, or in a classroom, all share one address.
    "axes.W006",
    # Browsers' HSTS preload list binds a whole domain for years. That is its owner's choice.
    "security.W021",
]
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "object-src": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}
DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 1000
FILE_UPLOAD_HANDLERS = [
    "annotator.serving.uploading.SizeLimit",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
    "django.core.files.uploadhandler.TemporaryFileUploadHandler",
]

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "annotator.api.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["annotator.api.rendering.JsonRenderer"],
    "DEFAULT_PARSER_CLASSES": ["annotator.api.parsing.JsonParser"],
    "DEFAULT_SCHEMA_CLASS": "annotator.api.schema.OperationSchema",
    "EXCEPTION_HANDLER": "annotator.api.errors.handle",
    # `?format=` names an export's format, not a renderer.
    "URL_FORMAT_OVERRIDE": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Figura API",
    "DESCRIPTION": "Offsets count Unicode code points, and a span's end is exclusive.",
    "OAS_VERSION": "3.1.0",
    "AUTHENTICATION_WHITELIST": ["annotator.api.authentication.TokenAuthentication"],
    "COMPONENT_SPLIT_REQUEST": True,
    # A PATCH may have required fields too.
    "COMPONENT_SPLIT_PATCH": False,
    # Choices stay in their fields, rather than becoming components with made-up names.
    "POSTPROCESSING_HOOKS": [],
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "SORT_OPERATIONS": False,
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("pl", "Polish")]
LANGUAGE_COOKIE_NAME = "figura_language"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600
LANGUAGE_COOKIE_SAMESITE = "Lax"
FORMAT_MODULE_PATH = "annotator.locale"
TIME_ZONE = "UTC"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "{asctime} {levelname} {message}", "style": "{"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"level": "ERROR"}},
}
