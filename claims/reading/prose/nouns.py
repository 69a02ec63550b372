"""What is known of ordinary words. Each list is a guess at business prose, and safe to add to."""

from documents.wording import vocabulary

WE = vocabulary("we our us")
PERSONAL = vocabulary("he she his her")
PRONOUNS = PERSONAL | vocabulary("it its they their")
# "The company" stands for a name, as "it" does.
STAND_FOR_NAMES = vocabulary(
    "company firm business supplier vendor organisation organization carrier clinic contractor provider group practice"
    " manufacturer retailer agency charity hotel school platform product"
)
# Those for whom a rule is made. "Customers get 10 days" needs no word about customers.
ANYONE = vocabulary("you customers users employees staff clients guests members buyers people")
PARTIES = vocabulary(
    "supplier customer client vendor contractor tenant landlord buyer seller purchaser licensee licensor developer"
    " sponsor company provider employer employee consultant borrower lender distributor partner lessee lessor"
)
# Contracts put these in capitals, and they are still no names.
DEFINED_TERMS = vocabulary(
    "agreement contract service website content user data information account program product terms feedback policy"
    " fee price date period term goods software party order listing application modification material document premises"
    " notice preview deliverable work site organization license licence"
)
PAYMENTS = vocabulary("payment cheque check remittance")
CURRENCIES = vocabulary("dollars euros pounds sterling yen francs rupees yuan kronor kroner rand pesos")
ROLES = vocabulary(
    "director manager head president chair chairman chairwoman officer secretary treasurer owner founder lead partner"
    " principal dean editor mayor governor minister counsel controller coordinator administrator supervisor chief"
)
# With a name before it, each of these makes a longer name: "the Pro plan", "the Dunmarrow warehouse".
NAMED_THINGS = vocabulary(
    "warehouse office plan tier contract project site depot branch store team lease agreement clinic room plant server"
    " factory package campus building service database cluster facility programme program model line hub fund api app"
    " portal unit shop"
)
# Nouns that name an attribute outright, whatever value follows.
ATTRIBUTES = vocabulary(
    "address allowance amount balance bank budget cap capacity carrier charge code colour color commission contact"
    " cost count currency cut-off cutoff cycle date day deadline deposit discount duration email end excess extension"
    " fee format frequency headcount headquarters hours id interest interval language length level limit location"
    " manager margin markup maximum method minimum model name notice number office owner payee penalty period phone"
    " plan port premium price priority quantity quota rate rating rebate region rent retainer revenue salary schedule"
    " size start status supplier surcharge target temperature term threshold tier time timeout timezone total type url"
    " value venue version warranty website weight window zone levy turnover tuition fare leave branch provider role"
    " title department channel unit category grade class policy mode database system protocol speed fine bonus wage"
    " point expiry validity uptime"
)
# A phrase that ends in one of these gives an opinion or points at the text. It is no attribute, type or value.
EMPTY = vocabulary(
    "goal aim mission vision passion purpose idea benefit advantage problem question answer reason result key secret"
    " truth news pleasure joy delight example exception step section table figure chapter list summary guide overview"
    " option thing bit lot success commitment focus promise hope thought apology thanks door journey story difference"
    " future choice place experience must leader reminder note rest fact issue case matter way need doubt moment"
    " information action ability right opportunity solution tip range variety rush hurry worry obligation effect person"
    " responsibility chance look word history reputation approach mind lesson takeaway challenge basis writing"
)
PRAISE = vocabulary(
    "great good best better excellent amazing wonderful fantastic lovely brilliant awesome exceptional world-class"
    " unparalleled unrivalled unbeatable innovative passionate proud happy pleased important perfect seamless"
    " incredible cutting-edge exciting terrible awful nice real true ultimate valued trusted favourite favorite"
    " beautiful fun"
)


def is_among(word: str, nouns: frozenset[str]) -> bool:
    return word in nouns or word.removesuffix("s") in nouns


def is_empty(text: str) -> bool:
    words = text.lower().split()
    return bool(words) and (is_among(words[-1], EMPTY) or not PRAISE.isdisjoint(words))
