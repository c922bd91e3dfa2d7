"""A django-oscar shop with Django's admin, in one file. Usage: shop.py DATA_DIRECTORY HOST:PORT"""

import gettext
import pathlib
import sys

import django
import oscar
from django.conf import settings
from oscar import defaults

DATA_DIRECTORY = pathlib.Path(sys.argv[1])
LOCALE_DIRECTORY = pathlib.Path(oscar.__file__).parent / "locale"
PASSWORD = "shop-pw-Lm9x2Qr7"
LABELS = ["Add to basket", "Continue", "Log In", "Place order", "Register", "Search", "Ship to this address"]


def list_languages():
    """Return the code of each catalogue that Django can activate and that translates any of LABELS, with English."""
    from django.utils.translation import to_language, to_locale

    codes = ["en"]
    for path in sorted(LOCALE_DIRECTORY.glob("*/LC_MESSAGES/django.mo")):
        locale = path.parts[-3]
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)
        is_translated = any(catalogue.gettext(label) != label for label in LABELS)
        if is_translated and locale.replace("_", "").isalpha() and to_locale(to_language(locale)) == locale:
            codes.append(to_language(locale))
    return codes


settings.configure(
    **{name: value for name, value in vars(defaults).items() if name.startswith("OSCAR_")}
    | {"OSCAR_ALLOW_ANON_CHECKOUT": True, "OSCAR_REQUIRED_ADDRESS_FIELDS": ["last_name", "line1", "country"]},
    DEBUG=True,
    SECRET_KEY="test",
    ALLOWED_HOSTS=["*"],
    ROOT_URLCONF=__name__,
    SITE_ID=1,
    LANGUAGE_CODE="en",
    LANGUAGES=[(code, code) for code in list_languages()],
    STATIC_URL="/static/",
    MEDIA_URL="/media/",
    MEDIA_ROOT=DATA_DIRECTORY,
    EMAIL_BACKEND="django.core.mail.backends.dummy.EmailBackend",
    PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIRECTORY / "shop.db", "OPTIONS": {"init_command": "PRAGMA synchronous=OFF"}}},
    INSTALLED_APPS=[*oscar.INSTALLED_APPS, "sorl.thumbnail"],
    HAYSTACK_CONNECTIONS={"default": {"ENGINE": "haystack.backends.whoosh_backend.WhooshEngine", "PATH": str(DATA_DIRECTORY / "index")}},
    AUTHENTICATION_BACKENDS=["oscar.apps.customer.auth_backends.EmailBackend", "django.contrib.auth.backends.ModelBackend"],
    MIDDLEWARE=[
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.locale.LocaleMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "oscar.apps.basket.middleware.BasketMiddleware",
    ],
    TEMPLATES=[{
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {"context_processors": [
            "django.template.context_processors.request",
            "django.template.context_processors.i18n",
            "django.contrib.auth.context_processors.auth",
            "django.contrib.messages.context_processors.messages",
            "oscar.apps.search.context_processors.search_form",
            "oscar.apps.checkout.context_processors.checkout",
            "oscar.apps.communication.notifications.context_processors.notifications",
            "oscar.core.context_processors.metadata",
        ]},
    }],
)
django.setup()

from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.http import JsonResponse
from django.urls import include, path
from django.utils import translation

get_model = apps.get_model


def report_state(request):
    """Tell the test what the database holds."""
    return JsonResponse({
        "orders": get_model("order", "Order").objects.count(),
        "users": User.objects.count(),
        "basketItems": sum(line.quantity for line in get_model("basket", "Line").objects.all()),
        "groups": list(Group.objects.values_list("name", flat=True)),
        "partners": list(get_model("partner", "Partner").objects.values_list("name", flat=True)),
        "staff": list(User.objects.filter(is_staff=True).values_list("username", flat=True)),
    })


def report_labels(request):
    """Tell the test what the controls are called in each language."""
    labels = {}
    for code, _ in settings.LANGUAGES:
        with translation.override(code):
            labels[code] = {label: translation.gettext(label) for label in LABELS}
    return JsonResponse(labels)


def create_customer(request, name):
    """Give the test a customer who has a saved address and an empty basket."""
    user = User.objects.create_user(name, f"{name}@home.example", PASSWORD)
    get_model("address", "UserAddress").objects.create(user=user, last_name="Lind", line1="12 Elm Road", country_id="IE")
    return JsonResponse({"email": user.email})


urlpatterns = [
    path("test/state", report_state),
    path("test/labels", report_labels),
    path("test/customer/<name>", create_customer),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/", admin.site.urls),
    path("", include(apps.get_app_config("oscar").urls[0])),
]


def populate_database():
    call_command("migrate", verbosity=0)
    User.objects.create_superuser("admin", "admin@home.example", PASSWORD)
    User.objects.create_user("bo", "bo@home.example", PASSWORD)
    Group.objects.create(name="Editors")
    get_model("address", "Country").objects.create(iso_3166_1_a2="IE", printable_name="Ireland", name="Ireland", is_shipping_country=True)
    product_class = get_model("catalogue", "ProductClass").objects.create(name="Mugs", track_stock=False)
    product = get_model("catalogue", "Product").objects.create(title="Blue mug", product_class=product_class)
    partner = get_model("partner", "Partner").objects.create(name="Pottery")
    get_model("partner", "Partner").objects.create(name="Old supplier")
    get_model("partner", "StockRecord").objects.create(product=product, partner=partner, partner_sku="mug", price="29.00")
    call_command("rebuild_index", interactive=False, verbosity=0)


populate_database()
call_command("runserver", sys.argv[2], use_reloader=False, skip_checks=True)
