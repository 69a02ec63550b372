from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from claims.reading.candidates import Change, Duty
from claims.reading.frames import Frame
from claims.reading.prose import context_of, load_parser, payee_in, read_prose
from claims.rules.guards import starting_guard
from claims.rules.names import Mention
from claims.rules.states import Bearing, Guard, Listing, Mode
from claims.rules.values import absent, typed, written
from documents.segmenter import segment
from hyperstruck.parser_model import ensure_parser_model

HANDBOOK = Frame(title="Handbook")
MARCH = datetime(2027, 3, 1, tzinfo=UTC)


def read(text, frame=HANDBOOK):
    outline = segment(text)
    return read_prose(load_parser(ensure_parser_model()), outline, [frame] * 9, range(len(outline.units)))


def claims(text, frame=HANDBOOK):
    return [f"{each.subject.label} / {each.attribute} / {written(each.value.shown)}" for each in read(text, frame)]


@pytest.mark.parametrize(
    ("sentence", "claim"),
    [
        (
            "Ashgrove Pty Ltd's export limit is 100 records a page.",
            "Ashgrove Pty Ltd / export limit / 100 records a page",
        ),
        ("Mei Tanaka is the CFO of Ashgrove.", "Ashgrove / cfo / Mei Tanaka"),
        ("Mei Tanaka is Ashgrove's Managing Director.", "Ashgrove / managing director / Mei Tanaka"),
        ("The Finance Director of Ashgrove is Tom Reed.", "Ashgrove / finance director / Tom Reed"),
        ("The Monthly Fee is $400.", "Handbook / monthly fee / $400"),
        ("Ashgrove's delivery window is 9 to 5.", "Ashgrove / delivery window / 9 to 5"),
        ("Ashgrove's crew size is 3 to 5.", "Ashgrove / crew size / 3 to 5"),
        ("The capital of Veldoria is Port Amsel.", "Veldoria / capital / Port Amsel"),
        ("Marek Dvorak plays the sport of handball.", "Marek Dvorak / sport / handball"),
        ("Slack is based in Denver.", "Slack / location / Denver"),
        ("The Corvin X2 has a battery life of 14 hours.", "Corvin X2 / battery life / 14 hours"),
        ("Müller Logistik GmbH ships from Köln.", "Müller Logistik GmbH / ships from / Köln"),
        ("青山物流's export limit is 100.", "青山物流 / export limit / 100"),
        ("Stripe charges a $15 dispute fee.", "Stripe / dispute fee / $15"),
        ("Invoice INV-7732 totals $18,406.50.", "INV-7732 / total / $18,406.50"),
        ("Ashgrove's ABN is 51 824 753 556.", "Ashgrove / abn / 51 824 753 556"),
        ("Ashgrove can be reached at ap@ashgrove.example.", "Ashgrove / email / ap@ashgrove.example"),
        ("We are open Monday to Friday, 9 am to 5 pm.", "Handbook / opening hours / Monday to Friday, 9 am to 5 pm"),
        ("Employees are entitled to 25 days of annual leave.", "Handbook / annual leave / 25 days"),
        ("For billing queries, contact Priya Nair.", "Handbook / contact for billing queries / Priya Nair"),
    ],
)
def test_a_plain_sentence_gives_one_whole_claim(sentence, claim):
    assert claims(sentence) == [claim]
    (candidate,) = read(sentence)
    assert sentence[slice(*candidate.span)] == candidate.leaves[0] == claim.rpartition(" / ")[2]
    assert (candidate.bearing, candidate.listing, candidate.change) == (Bearing.ANSWER, Listing.ALONE, None)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Ashgrove opens at 8 am and closes at 6 pm.", {"opening time / 8 am", "closing time / 6 pm"}),
        ("Ashgrove, which was founded in 1962, employs 40 people.", {"founded / 1962", "employees / 40"}),
        ("Ashgrove, a freight carrier, is based in Perth.", {"type / freight carrier", "location / Perth"}),
        ("Ashgrove accepts cash but does not ship to Fiji.", {"accepts / cash", "delivers to / not Fiji"}),
    ],
)
def test_each_clause_is_read_and_judged_alone(sentence, expected):
    assert set(claims(sentence)) == {f"Ashgrove / {each}" for each in expected}


WORDINGS = {
    "clinic day": [
        "Northside Clinic's clinic day is Tuesday.",
        "Northside Clinic's clinic day has moved to Thursday.",
        "The clinic day at Northside Clinic is now Friday.",
        "The new clinic day is Monday.",
    ],
    "collection day": ["Ashgrove collects on Fridays.", "Collections are on Mondays."],
    "owner": ["Ashgrove is owned by Marl Group.", "Marl Group owns Ashgrove.", "The owner of Ashgrove is Marl Group."],
    "fiscal year end": ["Ashgrove's fiscal year ends in June.", "Ashgrove's fiscal year end is 30 June."],
    "delivery address": [
        "Deliver to 14 Wharf Road, Newcastle NSW 2300.",
        "All goods must be delivered to Unit 4, 18 Kent Street, Sydney.",
        "Deliveries for Ashgrove should go to 3 Dock Road, Hull.",
        "Please use 9 Mill Lane, Leeds for deliveries instead.",
        "Ashgrove's shipping address is 9 Mill Lane, Leeds.",
        "Send all orders to 9 Mill Lane, Leeds.",
        "Use the new address instead: 9 Mill Lane, Leeds.",
        "Deliver Ashgrove's orders to 9 Mill Lane, Leeds instead.",
        "Going forward, please send all shipments to 9 Mill Lane, Leeds.",
    ],
    "payment terms": [
        "Ashgrove pays on net 30 terms.",
        "Ashgrove pays on 60-day terms.",
        "Ashgrove must pay invoices within 45 days.",
        "Invoices are due within 30 days.",
        "Invoices must be settled within 14 days.",
        "We offer 60-day terms.",
    ],
    "credit limit": [
        "Ashgrove's credit line is $50,000.",
        "We have cut the credit limit for Ashgrove to $10,000.",
        "We have given Ashgrove a credit limit of $50,000.",
        "Ashgrove can buy up to $20,000 on credit.",
    ],
    "payee": [
        "Make cheques payable to Harlow Holdings Ltd.",
        "The payee is Harlow Holdings Ltd.",
        "Please send all payments to Harlow Holdings Ltd.",
        "Please pay Harlow Holdings Ltd instead.",
        "Payments should now go to Harlow Holdings Ltd.",
        "All invoices should be paid to Harlow Holdings Ltd.",
    ],
    "card surcharge": [
        "A surcharge of 2% applies to card payments.",
        "The card surcharge is now 3%.",
        "We charge a 2% surcharge for payments by card.",
        "No surcharge applies to card payments.",
    ],
    "late fee": ["A late fee of $25 is charged on overdue invoices.", "The late payment fee has increased to $40."],
    "site contact": ["Ashgrove's site contact is Ann.", "Bo Lind has taken over as site contact at Ashgrove."],
    "contact for billing queries": [
        "Ashgrove's contact for billing queries is Lee Park.",
        "Billing queries now go to Omar Haddad.",
    ],
    "coverage": ["Ashgrove's coverage is 4.", "Ashgrove's coverage is 4 sites."],
    "opening hours": ["Ashgrove's opening hours are 9 to 5.", "Ashgrove is open 9 to 5."],
    "hotel limit": ["The hotel cap is $220 per night.", "Hotels are capped at $250 per night."],
    "lease end date": ["The lease expires on 31 August 2028.", "The lease has been extended until 31 August 2030."],
    "warehouse address": ["The warehouse is located at 5 Ridge Way.", "The warehouse has moved to 90 Dock Street."],
    "place of birth": ["Ines Carvalho was born in Porto.", "Ines Carvalho's birthplace is Braga."],
}


@pytest.mark.parametrize(("attribute", "sentence"), [(name, each) for name in WORDINGS for each in WORDINGS[name]])
def test_wordings_of_one_thing_give_one_attribute(attribute, sentence):
    assert [(each.attribute, each.qualifiers) for each in read(sentence)] == [(attribute, {})]


@pytest.mark.parametrize("attribute", ["delivery address", "payment terms", "credit limit", "payee"])
def test_the_wordings_chosen_for_guarded_things_are_guarded(attribute):
    assert starting_guard(attribute) != Guard.NONE


@pytest.mark.parametrize(
    ("text", "cases"),
    [
        ("A surcharge of 2% applies to orders over $50.", ["orders over $50"]),
        ("Tickets cost €120 for members and €180 for guests.", ["members", "guests"]),
        ("The depot closes at 6 pm on weekdays.", ["weekdays"]),
        ("Ashgrove has no delivery fee in Europe.", ["Europe"]),
        ("Ashgrove does not accept cash for large orders.", ["large orders"]),
        ("# Late payment\n\nThe fee is $5.\n\n# Returns\n\nThe fee is $9.", ["late payment", "returns"]),
    ],
)
def test_what_narrows_a_value_is_kept(text, cases):
    assert [candidate.qualifiers for candidate in read(text)] == [{"for": case} for case in cases]


@pytest.mark.parametrize(
    ("text", "values", "listing"),
    [
        ("The doctors at Northside Clinic are Dr Patel and Dr Wong.", ["Dr Patel", "Dr Wong"], Listing.WHOLE),
        ("Ashgrove supplies pallets, crates and straps.", ["pallets", "crates", "straps"], Listing.PART),
        ("We accept:\n\n- Visa\n- bank transfers", ["Visa", "bank transfers"], Listing.PART),
        ("Payment methods:\n\n- Visa\n- Mastercard", ["Visa", "Mastercard"], Listing.PART),
        ("Ashgrove is based in Austin, Texas.", ["Austin, Texas"], Listing.ALONE),
    ],
)
def test_a_second_true_value_never_replaces_the_first(text, values, listing):
    units = segment(text).units
    found = [(units[each.unit].text[slice(*each.span)], each.listing) for each in read(text)]
    assert found == [(value, listing) for value in values]


def test_a_named_value_is_a_link_and_a_balance_is_a_reading():
    (manager,), (balance,) = read("Ashgrove is managed by Mei Tanaka."), read("The outstanding balance is $4,200.")
    assert (manager.related, manager.value.type, manager.is_reading) == (Mention(name="Mei Tanaka"), "entity", False)
    assert (balance.related, balance.value, balance.is_reading) == (None, typed("$4,200"), True)


@pytest.mark.parametrize(
    ("sentence", "new", "old", "since"),
    [
        ("The clinic day has moved to Thursday.", "Thursday", None, None),
        ("The clinic day has moved from Monday to Wednesday.", "Wednesday", "Monday", None),
        ("Ashgrove raised its minimum order from $200 to $300.", "$300", "$200", None),
        ("Ashgrove now delivers on Fridays instead of Mondays.", "Friday", "Monday", None),
        ("Mei Tanaka took over from Tom Reed as CFO of Ashgrove.", "Mei Tanaka", "Tom Reed", None),
        ("Ashgrove's site contact is now Bo, replacing Ann.", "Bo", "Ann", None),
        ("Ashgrove's site contact is Bo Lind, who replaces Ann Wu.", "Bo Lind", "Ann Wu", None),
        ("Ashgrove's invoice terms have changed to net 30.", "net 30", None, None),
        ("The lead time has gone up to 15 days.", "15 days", None, None),
        ("The export limit will increase to 500 on 1 March 2027.", "500", None, MARCH),
        ("From 1 March 2027, the export limit will be 500.", "500", None, MARCH),
        ("Effective 03/04/2027, the rent is $900.", "$900", None, None),
    ],
)
def test_a_change_says_what_it_replaces_and_since_when(sentence, new, old, since):
    (candidate,) = read(sentence)
    assert (candidate.value.key, candidate.change) == (typed(new).key, Change(typed(old) if old else None))
    assert (candidate.effective_at, candidate.bearing, candidate.qualifiers) == (since, Bearing.ANSWER, {})


@pytest.mark.parametrize(
    ("sentence", "attribute", "value", "bearing"),
    [
        ("No surcharge applies.", "surcharge", absent("none"), Bearing.ANSWER),
        ("Ashgrove has no minimum order.", "minimum order", absent("none"), Bearing.ANSWER),
        ("Ashgrove doesn't charge a delivery fee.", "delivery fee", absent("none"), Bearing.ANSWER),
        ("Ashgrove has dropped the fuel surcharge.", "fuel surcharge", absent("none"), Bearing.ANSWER),
        ("Ashgrove does not accept cash.", "accepts", absent("not cash", of=typed("cash")), Bearing.ANSWER),
        ("Cash is not accepted.", "accepts", absent("not Cash", of=typed("cash")), Bearing.ANSWER),
        ("We have stopped accepting cash.", "accepts", absent("no longer cash", of=typed("cash")), Bearing.ANSWER),
        ("The clinic day is not Monday.", "clinic day", absent("not Monday", of=typed("Monday")), Bearing.ASIDE),
        ("The limit is no longer 100.", "limit", absent("no longer 100", of=typed("100")), Bearing.ANSWER),
    ],
)
def test_a_denial_is_never_the_positive_claim(sentence, attribute, value, bearing):
    (candidate,) = read(sentence)
    assert (candidate.attribute, candidate.value, candidate.bearing) == (attribute, value, bearing)
    if value.key != "none:":
        assert (candidate.listing, bool(candidate.change)) == (Listing.PART, "no longer" in written(value.shown))


@pytest.mark.parametrize(
    ("sentence", "bearing"),
    [
        ("This week only, Ashgrove collects on Thursday.", Bearing.OCCASION),
        ("The clinic day has moved to Friday for this week.", Bearing.OCCASION),
        ("I think Ashgrove has about 30 trucks.", Bearing.VIEW),
        ("Ashgrove reportedly has 60 employees.", Bearing.VIEW),
        ("The export limit might be 500.", Bearing.VIEW),
        ("The export limit will be 500.", Bearing.FORECAST),
        ("The rent is expected to rise to $2,400 on 1 March 2027.", Bearing.FORECAST),
        ("If we sign today, the fee is $5.", Bearing.CONDITION),
        ("The fee is $5 unless you cancel.", Bearing.CONDITION),
        ("Ashgrove used to ship from Hull.", Bearing.PAST),
        ("Until 2021, the CEO of Ashgrove was Tom Reed.", Bearing.PAST),
        ("> Thanks for asking. The export limit is 900.", Bearing.PAST),
        ("The delivery window now starts at 10 am.", Bearing.PART),
        ("The fuel levy rose by 2%.", Bearing.PART),
        ("By comparison, the export limit is 900.", Bearing.NEIGHBOUR),
        ("For example, the export limit is 900.", Bearing.ASIDE),
        ("Ashgrove was founded in 1998.", Bearing.ANSWER),
        ("Please note that the export limit is 100.", Bearing.ANSWER),
    ],
)
def test_only_what_holds_now_is_an_answer(sentence, bearing):
    assert [candidate.bearing for candidate in read(sentence)] == [bearing]


@pytest.mark.parametrize(
    ("text", "debtor", "deed", "duty"),
    [
        ("Ashgrove must pay invoice INV-42 by 1 March 2027.", "Ashgrove", "pay invoice inv 42", Duty(due_at=MARCH)),
        ("Ashgrove has paid invoice INV-42.", "Ashgrove", "pay invoice inv 42", Duty(mode=Mode.DONE)),
        ("Ashgrove's late fee was waived.", "Ashgrove", "pay late fee", Duty(mode=Mode.DROPPED)),
        ("Ashgrove no longer has to submit reports.", "Ashgrove", "submit reports", Duty(mode=Mode.DROPPED)),
        ("Ashgrove owes Marl Group $2,300.", "Ashgrove", "pay amount owed", Duty(Mention(name="Marl Group"))),
        ("Usage reports must be submitted by Ashgrove.", "Ashgrove", "submit usage reports", Duty()),
        ("The Supplier must:\n\n- submit an insurance certificate", "Supplier", "submit insurance certificate", Duty()),
        ("The Tenant shall not keep pets.", "Tenant", "not keep pets", Duty()),
    ],
)
def test_an_obligation_is_its_debtors_and_is_named_by_its_deed(text, debtor, deed, duty):
    (found,) = read(text)
    assert (found.subject.name, found.attribute, found.duty, found.listing) == (debtor, deed, duty, Listing.WHOLE)


@pytest.mark.parametrize(
    ("owed", "later", "mode"),
    [
        ("must deliver the audit report by 30 June 2027", "delivered the audit report on 12 June 2027", Mode.DONE),
        ("will send the draft contract by 10 March 2027", "has sent the draft contract", Mode.DONE),
        ("must repair the roof", "has repaired the roof", Mode.DONE),
        ("must submit a certificate of insurance", "has submitted its insurance certificate", Mode.DONE),
        ("owes us $4,200", "has paid the $4,200", Mode.DONE),
        ("must return the pallets", "does not need to return the pallets any more", Mode.DROPPED),
    ],
)
def test_an_obligation_keeps_its_line_when_it_is_met_or_dropped(owed, later, mode):
    (first,), (second,) = read(f"Ashgrove {owed}."), read(f"Ashgrove {later}.")
    assert (first.subject, first.attribute, first.qualifiers) == (second.subject, second.attribute, second.qualifiers)
    assert (first.duty.mode, second.duty.mode) == (Mode.OWED, mode)


@pytest.mark.parametrize(
    ("sentence", "attribute", "value", "wording"),
    [
        ("The delivery window now starts at 10.", "delivery window", "10", "delivery window starts at"),
        ("Northside Clinic now closes at 4.", "opening hours", "4", "closing time"),
        ("The fuel levy rose by 2%.", "fuel levy", "rose by 2%", "fuel levy"),
    ],
)
def test_a_change_to_part_of_a_value_is_on_the_line_of_the_whole(sentence, attribute, value, wording):
    (part,) = (each for each in read(sentence) if each.bearing == Bearing.PART)
    assert (part.attribute, part.leaves, part.wording, part.change) == (attribute, (value,), wording, Change())


DECLARED = Frame(subject=Mention(name="Marl Group"), title="Handbook")


@pytest.mark.parametrize(
    ("text", "frame", "subject"),
    [
        ("# Harlow Freight\n\nAshgrove's export limit is 100.", DECLARED, "Ashgrove"),
        ("# Harlow Freight\n\nThe export limit is 100.", DECLARED, "Marl Group"),
        ("# Harlow Freight\n\n## Payments\n\nThe export limit is 100.", HANDBOOK, "Harlow Freight"),
        ("# Harlow Freight\n\nHarlow's export limit is 100.", HANDBOOK, "Harlow Freight"),
        ("# Getting Started\n\nThe export limit is 100.", HANDBOOK, "Handbook"),
        ("Our export limit is 100.", DECLARED, "Marl Group"),
        ("We rang Ashgrove Freight. Its export limit is 100.", DECLARED, "Ashgrove Freight"),
        ("We rang Ashgrove Freight. The company's export limit is 100.", HANDBOOK, "Ashgrove Freight"),
        ("Ashgrove Freight wrote to Mei Tanaka. Her export limit is 100.", HANDBOOK, "Mei Tanaka"),
        ("Ashgrove Freight rang. The export limit is 100.", Frame(title="Call notes"), "Ashgrove Freight"),
        ("Bo Lindqvist rang. The export limit is 100.", Frame(title="Call notes"), "Call notes"),
        ("The export limit is 100.", Frame(title="Brindle Packaging update"), "Brindle Packaging"),
        ("Our export limit is 100.", Frame(title="Supplier notes: Brindle Packaging"), "Brindle Packaging"),
        ("The export limit is 100.", Frame(title="Corvid Retail payments policy"), "Corvid Retail"),
        ("Ashgrove rang. Sara Odell is the CFO. She is in Leeds. Their export limit is 100.", HANDBOOK, "Ashgrove"),
        ("The export limit is 100.", Frame(title="Credit Card policy"), "Credit Card policy"),
        ("The export limit is 100.", Frame(title="Travel policy"), "Travel policy"),
        ("Ashgrove rang. We then met Priya Nair. Their export limit is 100.", HANDBOOK, "Ashgrove"),
        ("We rang Marl Pty Ltd. Ashgrove's export limit is 100.", HANDBOOK, "Ashgrove"),
    ],
)
def test_the_subject_is_the_nearest_that_is_named(text, frame, subject):
    assert claims(text, frame)[-1:] == [f"{subject} / export limit / 100"]


@pytest.mark.parametrize(
    "sentence",
    [
        "Thanks again for your patience, Omar.",
        "Is Ashgrove's export limit 100?",
        "Please send me the Ashgrove file by Friday.",
        "Make sure the export limit is 100.",
        "It is not true that Ashgrove ships from Hull.",
        "We do not know whether Ashgrove ships from Hull.",
        "Neither Ashgrove nor Marl Group accepts cash.",
        "Good communication is the key to any partnership.",
        "We offer a wide range of solutions.",
        "Ashgrove is a wonderful partner.",
        "You must keep your password safe.",
        "“Service” means any software made by Ashgrove, and includes the Ashgrove API.",
        "A User must be at least 13 years of age.",
        "Legal notice to Ashgrove must be in writing.",
        "Ashgrove shall have no liability of any kind.",
        "Ashgrove has paid $100.",
        "Ashgrove sent the wrong parts.",
        "Pay attention to Ashgrove Freight.",
        "Section 4 covers termination.",
        "Its export limit is 100.",
        "The API key is [REDACTED:credential].",
        "[REDACTED:name]'s export limit is 100.",
        "Harlow Freight's account number is ••••••Ends 1234.",
        "Harlow Freight's BSB is 062-000.",
        "Harlow Freight's bank details have changed.",
    ],
)
def test_prose_with_no_fact_gives_nothing(sentence):
    assert claims(f"# Overview\n\n{sentence}") == []


def test_only_wanted_units_are_read_and_the_others_are_their_context():
    outline = segment("Ashgrove's fee is $5. Its export limit is 100.")
    (found,) = read_prose(load_parser(ensure_parser_model()), outline, [HANDBOOK], {1})
    assert (found.unit, found.subject.name) == (1, "Ashgrove")


@pytest.mark.parametrize(
    ("before", "after", "last", "is_read_again"),
    [
        ("We rang Ashgrove.", "We rang Marl Group.", "Its export limit is 100.", True),
        ("We rang Ashgrove.", "We wrote to Ashgrove.", "Its export limit is 100.", False),
        ("We rang Ashgrove.", "We rang Marl Group.", "Harlow Freight's export limit is 100.", False),
        ("Ashgrove Freight rang.", "Marl Group rang.", "The export limit is 100.", True),
        ("Ashgrove Freight rang.\n\n", "Marl Group rang.\n\n", "The export limit is 100.", False),
        ("Ashgrove rang. We met Priya Nair.", "Kelmere rang. We met Priya Nair.", "Their export limit is 100.", True),
        ("We rang.", "> We rang.", "Harlow Freight's export limit is 100.", True),
    ],
)
def test_a_units_context_changes_only_if_its_reading_can(before, after, last, is_read_again):
    outlines = (segment(f"{first} {last}") for first in (before, after))
    old, new = (context_of(outline, len(outline.units) - 1) for outline in outlines)
    assert (old != new) == is_read_again


@pytest.mark.parametrize(
    ("sentence", "payee"),
    [
        ("Harlow Freight's BSB is •••Ends 1234.", "Harlow Freight"),
        ("Please pay Harlow Freight into account •••Ends 1234 at Westpac.", "Harlow Freight"),
        ("The account for Harlow Freight is •••Ends 1234.", "Harlow Freight"),
        ("Please pay into our account with Westpac, •••Ends 1234.", "Marl Group"),
        ("Transfer the money to Westpac account •••Ends 1234.", "Marl Group"),
        ("Pay into Commonwealth Bank, account •••Ends 1234.", "Marl Group"),
    ],
)
def test_the_payee_is_never_the_bank(sentence, payee):
    assert payee_in(load_parser(ensure_parser_model()), segment(sentence), [DECLARED], 0) == Mention(name=payee)


PIECES = [word for sentences in WORDINGS.values() for sentence in sentences for word in sentence.split()]
ODDITIES = [
    "(",
    ",",
    ":",
    "'s",
    "and",
    "not",
    "no",
    "if",
    "who",
    "must",
    "\n\n- ",
    "\n\n# ",
    "•••Ends 1234",
    "[REDACTED]",
]


@given(st.lists(st.sampled_from(PIECES) | st.sampled_from(ODDITIES) | st.text(max_size=4), max_size=20))
def test_no_text_raises_and_no_mask_gets_into_a_claim(pieces):
    text = " ".join(pieces).replace("|", "")
    outline = segment(text)
    for candidate in read(text):
        assert outline.units[candidate.unit].text[slice(*candidate.span)] == candidate.leaves[0]
        assert "Ends 1234" not in repr(candidate)
        assert "REDACTED" not in repr(candidate)
    for unit in outline.units:
        context_of(outline, unit.index)
