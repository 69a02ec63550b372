"""The verbs that are read, and the attribute that each gives. Wordings of one thing share a row."""

from dataclasses import dataclass

from claims.reading.prose.words import AMOUNTS, Kind
from documents.wording import vocabulary

# verbs | prepositions (- for none) | kinds of value | attribute | marks
# "be" begins passives and adjectives. The thing spoken of comes before the attribute ("parking price") unless the
# attribute is marked =; for - it is the verb.
# Other marks: + one of several, < said of the object, ! still true if said in the past tense.
_TABLE = """
deliver ship | to | address | delivery address | =
be delivered shipped | to | address | delivery address | =
be payable paid made remitted | to | name | payee | =
cost retail sell | - at for | money | price
be priced sold available offered listed | at for from | money | price
charge bill levy | - at | money percent | fee
be charged billed invoiced | - at | money percent | fee
pay reimburse | - at | money percent | rate
be paid reimbursed | - at | money percent | rate
earn | - | money | salary
total amount come | - to | money | total
be worth valued | - at | money | value
be capped limited restricted | at to | amount | limit
cap limit | at to | amount | limit
be insured covered | for | money | cover
weigh | - | quantity | weight
measure cover span occupy | - | quantity | size
seat hold accommodate sleep fit store carry | - | number quantity | capacity
employ | - | number | employees
take | - | duration | time
run continue | for | duration | duration
last | - for | duration | duration
be valid good | for | duration | validity
be valid | until through to | date | expiry date
expire lapse | on in at - | date | expiry date
expire lapse | after in | duration | validity
run last | until through to | date | end date
end finish terminate conclude | on in - | date | end date
start begin commence | on in - | date | start date | !
start begin commence | at | clock | start time
end finish | at | clock | end time
start begin | at from | money | starting price
renew | on in - | date | renewal date
be due payable | on by in - | date day clock | due date
be due payable settled | within in - | duration | due within
be scheduled set planned booked | for on | date | date
keep retain store hold | for | duration | retention period
be kept retained stored held | for | duration | retention period
be deleted purged archived | after | duration | retention period
be guaranteed warranted covered | for | duration | warranty
open | at from | clock | opening time
close shut | at | clock | closing time
be open | until till | clock | closing time
be open staffed available | from - | hours | opening hours
open operate trade | from - | hours | opening hours
be open | on from - | day | opening days | +
be closed shut | on - | day date | closed on | +
close shut | on | day | closed on | +
be based located situated found | in at on near | name address thing | location
be hosted stored kept housed | in at on | name address code | location
host store keep | in at | name address code | location
be stored kept | at - | quantity | storage temperature
live reside | in at on | name address code | location
operate | from | name address | location
live | at | url | url
be available published found hosted | at on | url | url
be headquartered | in at | name address | head office
be reached contacted reachable available emailed called | at on via | email | email
be reached contacted reachable available called | at on via | phone | phone
be founded established formed created | in on | date | founded | !
be founded established started created | in | name | founded in | !
be founded established started co-founded | by | name | founder | !+
found establish co-found | - | name | founder | !+<
be incorporated registered | in | name | registered in | !
be incorporated registered | in on | date | incorporated | !
be registered licensed | for | name thing | registered for | +
be certified accredited | to under for | name code | certification | +
be licensed released | under | name | licence
be built constructed | in | date | built | !
be released launched published | in on | date | release date | !
launch | in on | date | release date | !
open | in on | date | opening date | !
be signed executed | on in | date | signed on | !
be issued dated | on - | date | date | !
be born | in on | date | date of birth | !
be born | in at | name | place of birth | !
die | in on | date | date of death | !
die | in at | name | place of death | !
be educated | at | name | educated at | !+
be known famous | for | name | known for | +
join | - | name | joined | !+
join | in on | date | start date | !
be replaced superseded | by | name code | replaced by | !
be powered | by | thing name | powered by
be allergic | to | thing | allergic to | +
be eligible | for | thing name | eligible for | +
be exempt | from | thing name | exempt from | +
be suitable | for | thing | suitable for | +
be fluent | in | name | speaks | +
be contacted | by via | thing | contact method
be held | in at | name address | location
go | to | name | contact
apply | to | thing name | applies to | +
serve | in across throughout | name | serves | =+
be liable | for | thing | liable for | +
be addressed escalated referred directed sent | to | name | contact
look | after | thing name | responsible for | +
approve authorise authorize sign | - | money | approval limit | =
store | - | thing | stores | +
export | to | name | exports to | +
import | from | name | imports from | +
partner work | with | name | works with | +
consist | of | thing name | includes | +
grow brew repair install import export service rent print design develop monitor | - | thing | - | +
graduate | from | name | graduated from | !+
be extended renewed | until through | date | end date | !
be married | to | name | spouse
be owned | by | name thing | owner
be acquired bought purchased | by | name | owner | !
own | - | name | owner | <
acquire buy | - | name | owner | !<
belong | to | name | owner
be managed run | by | name thing | manager
manage run oversee | - | name | manager | <
be led headed | by | name | head
lead head | - | name | head | <
be chaired | by | name | chair
chair | - | name | chair | <
be operated | by | name | operator
be maintained serviced | by | name | maintainer
be audited | by | name | auditor
audit | - | name | auditor | <
be approved authorised authorized | by | name thing | approver
be insured underwritten | by with through | name | insurer
insure underwrite | - | name | insurer | <
be supplied provided | by | name | supplier
be bought purchased sourced ordered | from | name | supplier
buy purchase source order | from | name | supplier
be handled | by | name | handler
be made manufactured produced built | by | name | maker | !
be made manufactured produced assembled grown | in | name | made in | !
be made built | of from | thing | material
be taught | by | name | teacher
be developed created designed | by | name | developer | !
be written authored | by | name | author | !
be written | in | name | language
be published | by | name | publisher | !
be directed | by | name | director | !
be performed | by | name | performer | !
be regulated licensed | by | name | regulator
be represented | by | name | representative
be governed | by | name thing | governing law | =
be known called named | as - | name | also known as | +
trade operate | as | name | trading name
be employed | by at | name | employer
work | for at | name | employer
work | as | thing name | role
work | in from | name address | location
work | from | thing | location
work sit | in | thing name | department
report | to | name thing | reports to
bank | with at | name | bank
be responsible accountable | for | thing name | responsible for | +
manage handle oversee lead run head approve own maintain | - | thing | responsible for | +
ship dispatch | from | name address | ships from
be shipped dispatched | from | name address | ships from | =
depart leave | from | name address | departs from
ship deliver | by via | name thing | shipping method
be paid made | by via | thing | payment method | =
time | after | duration | timeout
listen | on | code | port
draw | - | quantity | power draw
consume | - | quantity | consumption
deliver ship | to in within across throughout | name thing | delivers to | +
operate trade | in across throughout | name | operates in | +
be available sold offered | in | name thing | available in | +
be compatible | with | name thing | compatible with | +
integrate sync | with | name | integrates with | +
run | on - | name code | runs on
be built | on | name | runs on
depend rely | on | name | depends on | +
comply | with | name code | complies with | +
specialise specialize | in | thing name | specialises in | +
bill invoice charge pay | in | name thing | currency
be billed invoiced charged paid priced | in | name thing | currency
pay | by via | thing name | payment method
accept | - | thing name | accepts | +
take | - | name | accepts | +
carry | - | thing | carries | +
offer provide | - | thing name | offers | +
supply | - | thing name | supplies | +
sell stock distribute | - | thing name | sells | +
make manufacture produce build | - | thing | makes | +
support | - | thing name code | supports | +
include | - | thing name | includes | +
come ship | with | thing name | includes | +
contain | - | thing name | contains | +
cover | - | thing name | covers | +
exclude | - | thing name | excludes | +
require need | - | thing name | requires | +
allow permit | - | thing | allows | +
serve | - | thing name | serves | +
use | - | name thing | uses | +
speak | - | name | speaks | +
teach | - | thing name | teaches | +
prefer | - | thing name | prefers | +
hold | - | thing name | holds | +
occupy | - | name address thing | premises
have | - | thing | has | +
"""


@dataclass(frozen=True, slots=True)
class Sense:
    kinds: frozenset[Kind]
    attribute: str
    marks: str = ""


def _senses() -> dict[tuple[str, str], list[Sense]]:
    senses: dict[tuple[str, str], list[Sense]] = {}
    for row in _TABLE.strip().splitlines():
        verbs, prepositions, kinds, attribute, *marks = row.split(" | ")
        prefix = "be " if verbs.startswith("be ") else ""
        wanted = frozenset(each for kind in kinds.split() for each in (AMOUNTS if kind == "amount" else [Kind(kind)]))
        for verb in verbs.removeprefix(prefix).split():
            sense = Sense(wanted, f"{verb}s" if attribute == "-" else attribute, *marks)
            for preposition in prepositions.split():
                senses.setdefault((prefix + verb, preposition.strip("-")), []).append(sense)
    return senses


SENSES = _senses()
# A verb that happens at a time or in a rhythm, as a noun: "collects on Fridays" gives the collection day.
_EVENTS = vocabulary(
    "collect:collection pick:pickup deliver:delivery ship:shipping dispatch:dispatch bill:billing invoice:billing"
    " charge:billing pay:payment meet:meeting open:opening close:closing depart:departure leave:departure"
    " arrive:arrival respond:response reply:response answer:response renew:renewal review:review inspect:inspection"
    " audit:audit service:service clean:cleaning visit:visit work:working return:return cancel:cancellation"
    " submit:submission resolve:resolution rotate:rotation update:update test:test back:backup report:reporting"
    " refund:refund operate:operating train:training restock:restock replace:replacement approve:approval"
    " calibrate:calibration sync:sync reset:reset publish:publication settle:settlement start:start end:end"
    " expire:expiry notify:notification"
)
EVENTS = dict(pair.split(":") for pair in _EVENTS)
# Verbs whose object names its own attribute: "charges a restocking fee of 12%".
HOLDS = vocabulary(
    "have charge levy impose offer give provide require need want include come carry attract incur apply receive get"
    " allow set grant pay take hold keep maintain guarantee accrue operate run enforce add ask extend support use earn"
    " report quote own employ serve contain cover bear deduct permit make produce handle process manage store entitle"
)
CHANGES = vocabulary(
    "change move increase decrease rise fall drop raise lower reduce cut extend shorten switch shift update revise"
    " relocate go push bring reschedule postpone grow jump lift migrate upgrade downgrade pass transfer adjust amend"
    " put double halve climb rename rebrand reassign tighten bump delay slip correct reset"
)
KNOWN = (
    frozenset(verb for verb, _ in SENSES) | HOLDS | CHANGES | frozenset(EVENTS) | vocabulary("owe replace remain stand")
)
# These tell of talk and feeling, or mean too many things.
NO_FACT = vocabulary(
    "thank say tell ask think believe hope wish love like welcome know feel want mean agree acknowledge understand"
    " write mention help let get come make give put find appreciate show describe refer represent consider"
)
