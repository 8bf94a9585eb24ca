"""One set of settings for every size of site. docs/running.md lists the variables."""

import hashlib
from pathlib import Path
from urllib.parse import urlsplit

import django

from filmtrust import environment
from filmtrust.api import settings as api

environment.refuse_unknown_names()

PACKAGE_DIR = Path(__file__).resolve().parent
DATA_DIR = environment.data_dir()
STORAGE_DIR = environment.storage_dir(DATA_DIR)
SITE_URL = environment.site_url()
IS_PUBLIC = environment.is_public(SITE_URL)
REDIS_URL = environment.redis_url()

DEBUG = environment.debug(IS_PUBLIC)
SECRET_KEY = environment.secret_key(STORAGE_DIR)
ROOT_URLCONF = "filmtrust.urls"
WSGI_APPLICATION = "filmtrust.wsgi.application"
TIME_ZONE = "UTC"
LANGUAGE_CODE = "en-gb"
USE_I18N = False

INSTALLED_APPS = [
    "filmtrust.core",
    "filmtrust.jobs",
    "filmtrust.accounts",
    "filmtrust.films",
    "filmtrust.trust",
    "filmtrust.ratings",
    "filmtrust.recommendations",
    "filmtrust.social",
    "filmtrust.affinity",
    "filmtrust.nights",
    "filmtrust.catalogue",
    "filmtrust.lookups",
    "filmtrust.imports",
    "filmtrust.exports",
    "filmtrust.status",
    "filmtrust.community",
    "filmtrust.screening",
    "filmtrust.research",
    "filmtrust.server",
    "filmtrust.pages",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "django_htmx",
    "filmtrust.community.admin_config.ClubAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
]

MIDDLEWARE = [
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "filmtrust.pages.middleware.isolated",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "filmtrust.pages.styles.joined",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "filmtrust.pages.middleware.never_stored",
    "filmtrust.pages.middleware.bounded_uploads",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "filmtrust.pages.middleware.SignInMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]

TEMPLATES = [
    {
        "BACKEND": "filmtrust.pages.rendering.engine.Backend",
        "NAME": "jinja2",
        "DIRS": [PACKAGE_DIR / "jinja2"],
        "OPTIONS": {
            "environment": "filmtrust.pages.rendering.engine.environment",
            "context_processors": ["filmtrust.pages.rendering.visit.visit", "filmtrust.pages.social.frame.frame"],
        },
    },
    {  # for the admin, and for allauth's own pages and mail
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PACKAGE_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    },
]
FORM_RENDERER = "filmtrust.pages.forms.Renderer"

# State

DATABASES = {"default": environment.database(DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
BROKER_URL = REDIS_URL or "embedded://"
CACHES = {
    "default": {"BACKEND": "filmtrust.core.cache.RedisCache", "LOCATION": REDIS_URL}
    if REDIS_URL
    else {"BACKEND": "filmtrust.core.cache.FileCache", "LOCATION": DATA_DIR / "cache"}
}
FILE_UPLOAD_PERMISSIONS = 0o600  # the folder may be one that others can enter
STORAGES = {
    "snapshots": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": STORAGE_DIR / "snapshots"},
    },
    "exports": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": STORAGE_DIR / "exports"},
    },
    "posters": {
        "BACKEND": "django.core.files.storage.FileSystemStorage",
        "OPTIONS": {"location": STORAGE_DIR / "posters"},
    },
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

# Film data services, which are not called until an admin switches them on

WIKIDATA_URL = environment.service_url("FILMTRUST_WIKIDATA_URL", "https://www.wikidata.org/w/api.php")
TMDB_URL = environment.service_url("FILMTRUST_TMDB_URL", "https://api.themoviedb.org/3")
TMDB_IMAGES_URL = environment.service_url("FILMTRUST_TMDB_IMAGES_URL", "https://image.tmdb.org/t/p")
CATALOGUE_MIRROR = environment.service_url("FILMTRUST_CATALOGUE_URL", "")

# Static files are served from the package, under an address that changes with them, so browsers can keep them.

STATICFILES_DIRS = [PACKAGE_DIR / "static"]
_static = b"".join(path.read_bytes() for path in sorted(STATICFILES_DIRS[0].rglob("*.*")))
STATIC_URL = f"/static/{hashlib.sha256(_static + django.__version__.encode()).hexdigest()[:10]}/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0 if DEBUG else 30 * 24 * 3600

# Security. `core.proxy` has set each request's host, scheme and client before Django sees it.

_host = urlsplit(SITE_URL).hostname
_https = SITE_URL.startswith("https:")
PROXIES = environment.proxies()
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *([f"[{_host}]" if ":" in _host else _host] if _host else [])]
CSRF_TRUSTED_ORIGINS = [SITE_URL] if SITE_URL else []
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _https
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if _https and IS_PUBLIC else 0
# These ask for HSTS on every subdomain, and for browsers' preload lists. Either would shut people out of other sites
# under the same name, for a year or more, so they are for the domain's owner to add at the proxy.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
DATA_UPLOAD_MAX_MEMORY_SIZE = 2**20
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        **{name: ["'none'"] for name in ("default-src", "base-uri", "frame-ancestors")},
        **{name: ["'self'"] for name in ("script-src", "style-src", "img-src", "connect-src", "form-action")},
    }
}

# Accounts

AUTH_USER_MODEL = "accounts.Member"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "picks"
SESSION_COOKIE_AGE = 90 * 24 * 3600

_mail = environment.mail()
EMAIL_BACKEND = "django.core.mail.backends.dummy.EmailBackend"
vars().update(_mail)
MAIL_IS_SET_UP = bool(_mail)
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.mail_sender(_host or "localhost")

ACCOUNT_ADAPTER = "filmtrust.pages.joining.AccountAdapter"
ACCOUNT_FORMS = {
    "signup": "filmtrust.pages.joining.JoinForm",
    "login": "filmtrust.pages.passwords.LoginForm",
    "change_password": "filmtrust.pages.passwords.ChangePasswordForm",
    "set_password": "filmtrust.pages.passwords.FirstPasswordForm",
    "reauthenticate": "filmtrust.pages.passwords.ConfirmForm",
    "reset_password_from_key": "filmtrust.pages.passwords.NewPasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_SIGNUP_REDIRECT_URL = "welcome"
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_IS_SET_UP else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = "[FilmTrust] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
ACCOUNT_SESSION_REMEMBER = None
ACCOUNT_USERNAME_VALIDATORS = "filmtrust.accounts.usernames.VALIDATORS"
ACCOUNT_REAUTHENTICATION_REQUIRED = True
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]

MFA_TOTP_ISSUER = f"FilmTrust ({_host})" if _host else "FilmTrust"
MFA_TOTP_TOLERANCE = 1
MFA_ALLOW_UNVERIFIED_EMAIL = True  # a site with no mail can verify none

SOCIALACCOUNT_ADAPTER = "filmtrust.pages.signin.providers.ProviderAdapter"
SOCIALACCOUNT_FORMS = {"signup": "filmtrust.pages.signin.providers.ProviderJoinForm"}
SOCIALACCOUNT_AUTO_SIGNUP = False
SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"OAUTH_PKCE_ENABLED": True}}

REST_FRAMEWORK = api.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api.SPECTACULAR_SETTINGS

# Requests are logged only when they fail on our side, and `core.logs` leaves the data out.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "filmtrust.core.logs.DiscreetFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "urllib3": {"level": "ERROR"},  # its warnings quote addresses, and a TMDB key goes in the address
    },
}
