"""Tells a label from a value, and the name of something from a topic."""

import re
from functools import lru_cache

from claims.reading.fields import singular
from claims.reading.kinds import PARTIES, POSSESSIONS, ROLES
from claims.reading.layout.glossary import english
from claims.reading.routes import may_name_a_route
from claims.reading.subjects import could_be_name
from claims.rules.names import without_legal_suffix
from claims.rules.values import typed
from documents.wording import vocabulary, words_of

REGISTRATIONS = vocabulary("abn acn nzbn gstin cin siret siren ein vat gst kvk uen duns")
BILLED = vocabulary(
    "bill_to billed_to billing_address bill_to_address invoice_to invoiced_to sold_to to customer client buyer attn"
    " attention customer_name client_name guest_name guest recipient issued_to prepared_for quote_for customer_details"
    " client_details billing_details received_from paid_by"
)
SHIPPED = vocabulary("ship_to shipped_to deliver_to delivered_to shipping_address delivery_address ship_to_address")
ISSUING = vocabulary(
    "from bill_from billed_from invoice_from issued_by billed_by sold_by seller supplier vendor issuer merchant"
    " service_provider provider supplier_name vendor_name seller_name supplier_details"
)
# A phrase that ends with one of these names an attribute.
_ATTRIBUTES = REGISTRATIONS | vocabulary(
    "name number id code reference ref date day time hour period term limit address phone telephone mobile fax email"
    " website url price cost fee rate amount total subtotal tax balance discount charge surcharge due paid currency"
    " method mode type status category tier level quantity size weight location city country region postcode zip"
    " description title role department value revenue profit income budget salary storage support seat user sla"
    " deadline duration frequency end start expiry capacity version warranty notice allowance minimum maximum"
    " threshold deposit commission industry headcount symbol cashier incoterm shipping uptime retention margin expense"
    " check_in check_out cash change approver"
)
_TOPICS = vocabulary(
    "overview summary introduction background detail information info general note profile guide handbook manual"
    " procedure process rule condition requirement schedule list directory register report sheet form record fact"
    " data faq question appendix section part chapter scope purpose definition return security privacy compliance"
    " insurance finance legal operation service product logistic access history update agreement memo minute agenda"
    " item other miscellaneous travel leave hour pricing billing banking setting feature specification table page"
    " document file untitled instruction arrangement step office staff people quality safety clearance"
    " transfer wire domestic international overseas"
)
_SORTS = vocabulary(
    "our your other additional general current approved preferred standard key important third about how what why"
    " when who getting using frequently related special required"
)
# "Harlow Logistics" and "Acme Services" are firms.
_TRADES = vocabulary(
    "logistic service partner product company insurance security finance travel office supplier transport shipping"
    " legal data storage international overseas"
)
_ABOUT_SOMEONE = re.compile(
    r"(?i)(?: (?:supplier|vendor|company|customer|account|contact))? (?:profile|details|fact ?sheet|overview)$"
)
_JOINING = vocabulary("of the and for de la van von der")
_LABEL = re.compile(r"(?:[^\W\d_]|#)[^:;!?@=\t]{0,59}")
_TITLE_PARTS = re.compile(r": | [-–—|] ")
EMAIL = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,4}"
DEPARTMENT = re.compile(
    r"(?i)(?:\W{1,3}(?:accounts?|receivable|payable|billing|finance|sales|support|team|department|dept|no-?reply)){1,3}$"
)
_CONTACTS = re.compile(
    rf"(?P<email>{EMAIL})|(?P<phone>(?:\+\d|\(\d|0\d|\d{{3}}[.-]\d{{3}}[.-])[\d ().-]{{3,18}}\d)"
    r"|(?P<website>(?:https?://|www\.)[\w.-]{3,100}/?|[a-z0-9-]{2,60}\.(?:com|net|org|io|co)(?:\.[a-z]{2})?)"
)


def could_be_label(text: str, *, most_words: int = 7) -> bool:
    return bool(_LABEL.fullmatch(text)) and text.count(" ") < most_words and bool(words_of(text) or text == "#")


@lru_cache(maxsize=4096)
def is_known_label(text: str) -> bool:
    """With no colon to go by."""
    if not could_be_label(text) or any(map(str.isdigit, text)) or has_legal_suffix(text):
        return False
    phrase = english(re.sub(r" ?\(.*\)$", "", text))
    words = re.split(" (?:of|per|for) ", phrase)[0].split()
    if not 0 < len(words) <= 4:
        return False
    head = singular(words[-1])
    return (
        head in _ATTRIBUTES
        or head in ROLES
        or words[0] == "total"
        or any(phrase in labels for labels in (_ATTRIBUTES, PARTIES, BILLED, SHIPPED, ISSUING))
        or (may_name_a_route(phrase) and (head != "bank" or len(words) == 1))
    )


def contact_kind(text: str) -> str:
    """ "email", "phone" or "website", for a text that is one by its shape."""
    match = _CONTACTS.fullmatch(text)
    if match and match["phone"] and (sum(map(str.isdigit, text)) < 9 or text.isdigit()):
        return ""
    return match.lastgroup or "" if match else ""


def has_legal_suffix(text: str) -> bool:
    return without_legal_suffix(text) != " ".join(text.split()) and text.count(" ") < 8 and not text[0].islower()


def is_proper_name(text: str) -> bool:
    """Capitalised as a name is, and not a label or a topic."""
    words = text.split()
    if not 0 < len(words) <= 7 or re.search(r"[:!?@$€£%=*#/]|\d{3}|^\W|^\d+\W", text) or not could_be_name(text):
        return False
    if has_legal_suffix(text):
        return True
    is_capitalised = not any(word.islower() and word not in _JOINING for word in words) and not words[0].islower()
    return is_capitalised and not _is_topic(text) and not is_known_label(text) and typed(text).type == "text"


@lru_cache(maxsize=1024)
def entity_in(heading: str) -> str:
    """The name in "Harlow Freight" or "Supplier profile: Harlow Freight"; none in "Payments"."""
    for part in _TITLE_PARTS.split(re.sub(r"^(?:[\d.]+|[A-Z]\.) ", "", heading[:200]))[:3]:
        name = _ABOUT_SOMEONE.sub("", part)
        # One word that is a plural or ends as an abstract noun does is a topic that we have not listed.
        is_abstract = re.fullmatch(r"(?i)\w+(?:ing|ion|ment|[ae]nce|ity|[^s]s)|.* (?:of|and|&|for|the|to) .*", name)
        if is_proper_name(name) and (not is_abstract or has_legal_suffix(name)):
            return name
    return ""


def _is_topic(text: str) -> bool:
    words = [singular(word) for word in english(text).split() if not re.fullmatch(r"\d+|[ivx]+|[a-z]", word)]
    if not words or words[0] in _SORTS:
        return True
    kinds = (_TOPICS, _ATTRIBUTES, PARTIES, POSSESSIONS, ROLES)
    first, last = (any(word in kind for kind in kinds) for word in (words[0], words[-1]))
    return last and (first or words[-1] not in _TRADES)
