from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from filmtrust.core.finding import fetch_or_404
from filmtrust.pages.base import MemberRequest, member_or_404, refusal_shown_on
from filmtrust.pages.forms import Text
from filmtrust.social import reports
from filmtrust.social.models import LONGEST_DETAILS, Report
from filmtrust.trust.visibility import visible_members


class ReportForm(forms.Form):
    reason = forms.ChoiceField(label="What is wrong?", choices=Report.Reason.choices, widget=forms.RadioSelect)
    details = Text(
        label="Anything the moderators should know",
        required=False,
        max_length=LONGEST_DETAILS,
        widget=forms.Textarea(attrs={"rows": 3}),
    )


def report(request: MemberRequest, kind: str, subject_id: int = 0, username: str = "") -> HttpResponse:
    member, sort, pk = request.user, Report.Kind(kind), member_or_404(request, username).pk if username else subject_id
    subject = fetch_or_404(lambda: reports.reportable(member, sort).filter(pk=pk))
    form = ReportForm(request.POST or None)
    if form.is_valid():
        with refusal_shown_on(form):
            return redirect("report_sent", reports.report(request.user, subject, **form.cleaned_data).pk)
    context = {"kind": kind, "subject": subject, "author": reports.author_of(subject), "form": form}
    return render(request, "social/report.html", context)


def sent(request: MemberRequest, report_id: int) -> HttpResponse:
    made = get_object_or_404(request.user.reports, pk=report_id)
    author = visible_members(request.user).filter(pk=made.reported_id).first()
    return render(request, "social/report_sent.html", {"author": author, "comment": reports.comment_to_delete(made)})
