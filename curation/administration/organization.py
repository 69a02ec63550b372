from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from curation.administration.kit import ask, done, explained, way_back
from curation.forms import Form
from curation.pages import Context, page, show, takes_forms
from hyperstruck.access import Person
from hyperstruck.members import set_requires_second_factor
from hyperstruck.organizations import members_of


class RuleForm(Form):
    rule = forms.ChoiceField(
        label="A second factor is",
        widget=forms.RadioSelect,
        choices=explained(
            [
                ("optional", "Optional", "Each member decides."),
                ("required", "Required", "A member without one must set it up before their next page. Keys go on."),
            ]
        ),
    )


@require_safe
@page
def organization_page(request: HttpRequest, person: Person) -> HttpResponse:
    members = members_of(person)
    context = {"members": members.count(), "without": members.filter(user__authenticator=None).count()}
    return show(request, person, "admin/organization.html", context | {"organization": person.membership.organization})


@takes_forms
@page
def second_factor_rule(request: HttpRequest, person: Person) -> HttpResponse:
    person.require_admin()
    person.require_fresh_sign_in()

    def act(values: Context) -> str:
        set_requires_second_factor(actor=person, is_required=values["rule"] == "required")
        return done(request, f"A second factor is now {values['rule']}.", "organization")

    rule = "required" if person.membership.organization.requires_second_factor else "optional"
    words = {"title": "The rule on second factors", "button": "Save the rule"}
    form = RuleForm.of(request, initial={"rule": rule})
    return ask(request, person, form, act, back=way_back("Organization", "organization"), **words)
