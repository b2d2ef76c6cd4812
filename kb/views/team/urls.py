from allauth.account import views as allauth
from django.urls import path

from kb.views.team import accounts

urlpatterns = [
    path("setup/<str:secret>", accounts.set_up, name="setup"),
    path("accounts/login/", allauth.login, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/inactive/", allauth.account_inactive, name="account_inactive"),
]
