"""The labels of French, German, Dutch, Spanish and Italian business papers, in English."""

import re
import unicodedata
from functools import lru_cache

from documents.wording import phrase_of

_LABELS = {
    "invoice": "facture rechnung factuur factura fattura",
    "receipt": "recu quittung kassenbon beleg kassabon kwitantie recibo ricevuta scontrino ticketdecaisse",
    "quote": "devis angebot offerte presupuesto preventivo",
    "credit note": "avoir facturedavoir gutschrift creditnota creditfactuur notadecredito notadicredito",
    "statement": "releve relevedecompte kontoauszug rekeningoverzicht estadodecuenta estrattoconto",
    "remittance advice": "avisdepaiement zahlungsavis betalingsspecificatie avisodepago avvisodipagamento",
    "order": "commande bondecommande bestell bestellung auftrags auftrag bestelling pedido ordine",
    "customer": "client kunde kunden klant debiteur debiteuren cliente",
    "date": "datum fecha data",
    "invoice date": "datedefacture datedelafacture datedefacturation datedemission rechnungsdatum factuurdatum"
    " fechadefactura fechafactura fechadeemision datafattura dataemissione datadiemissione",
    "due date": "echeance datedecheance datelimitedepaiement falligam falligkeit falligkeitsdatum zahlbarbis"
    " vervaldatum vencimiento fechadevencimiento scadenza datadiscadenza datascadenza",
    "order date": "datedecommande bestelldatum orderdatum besteldatum fechadepedido dataordine",
    "delivery date": "datedelivraison lieferdatum leistungsdatum leverdatum fechadeentrega datadiconsegna",
    "total": "totalttc montantttc montanttotal gesamt gesamtbetrag gesamtsumme summe rechnungsbetrag bruttobetrag"
    " endbetrag totaal totaalbedrag totaalinclbtw importetotal totalfactura totale totalefattura totaledocumento",
    "amount due": "netapayer resteapayer totalapayer zuzahlen zahlbetrag tebetalen totalapagar nettoapagare",
    "subtotal": "totalht soustotal zwischensumme nettobetrag netto summenetto subtotaal baseimponible imponibile"
    " subtotale totaleimponibile",
    "total excluding tax": "exclusiefbtw exclbtw totaalexclbtw",
    "vat": "tva totaltva montanttva mwst ust zzglmwst zzglust umsatzsteuer mehrwertsteuer btw iva",
    "vat number": "tvaintracommunautaire tvaintracom ustidnr ustid umsatzsteuerid btwid partitaiva piva",
    "tax number": "steuernummer steuernr stnr nif cif nifcif codicefiscale",
    "company number": "kvk kvknummer kvknr handelsregister hrb",
    "discount": "remise rabatt korting descuento sconto",
    "payment terms": "conditionsdepaiement conditionsdereglement zahlungsbedingungen zahlungsziel betalingstermijn"
    " betalingsvoorwaarden condicionesdepago condizionidipagamento terminidipagamento",
    "payment method": "modedepaiement modedereglement zahlungsart betaalmethode betaalwijze formadepago"
    " metododepago modalitadipagamento metododipagamento",
    "payment reference": "verwendungszweck betalingskenmerk causale",
    "bill to": "facturea factureraa adressedefacturation rechnungan rechnungsadresse rechnungsempfanger factuuradres"
    " factuuraan aan facturara destinatario destinataire spettle intestatario",
    "ship to": "adressedelivraison lieferadresse lieferanschrift afleveradres direcciondeenvio indirizzodiconsegna",
    "supplier": "fournisseur emetteur vendeur lieferant leverancier proveedor emisor fornitore",
    "address": "adresse anschrift adres direccion domicilio indirizzo siegesocial sedelegale",
    "phone": "tel ph telefon telefoon telefono tlf tfno",
    "email": "email mail courriel correo correoelectronico",
    "website": "web internet siteweb webseite sitioweb sitoweb",
    "account name": "titulaire titulaireducompte kontoinhaber tnv tennamevan titular",
    "bank account": "rekeningnummer bankrekening rib numerodecuenta cuentabancaria contocorrente",
    "bank": "bankverbindung",
    "bank code": "branchcode",
    "transit number": "transit branchtransit",
    "description": "designation libelle beschreibung bezeichnung leistung artikel omschrijving descripcion concepto"
    " descrizione",
    "quantity": "qty qte quantite menge anzahl aantal cantidad quantita qta",
    "unit price": "prixunitaire prixunitaireht puht einzelpreis prijsperstuk preciounitario prezzounitario",
    "price": "prix preis prijs precio prezzo",
    "amount": "montant montantht betrag gesamtpreis bedrag importe importo",
}
_ENGLISH = {spelling: label for label, spellings in _LABELS.items() for spelling in spellings.split()}
_NUMBER_OF = re.compile(
    r"(?:numero|num|no|nr|n)(?:de|di|du)?(?:la)?(?P<before>.+)|(?P<after>.+?)(?:nummer|numero|nr|no|n)"
)
RATE = re.compile(r"\d[\d.,]{0,5} ?%")
_ASIDE = re.compile(r"(?i) ?[(\d@*]| (?:on|at|by) (?=\w+ \d|\W{0,2}\d)")
_FOREIGN_MONTHS = [
    "janvier januar januari enero gennaio",
    "fevrier februar februari febrero febbraio",
    "mars marz maart marzo",
    "avril abril aprile",
    "mai mei mayo maggio",
    "juin juni junio giugno",
    "juillet juli julio luglio",
    "aout augustus agosto",
    "septembre septiembre settembre",
    "octobre oktober octubre ottobre",
    "novembre noviembre",
    "decembre dezember diciembre dicembre",
]
MONTH_NUMBERS = {name: number for number, names in enumerate(_FOREIGN_MONTHS, 1) for name in names.split()}


def letters_of(text: str) -> str:
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKD", text).lower())


@lru_cache(maxsize=4096)
def plain(label: str) -> str:
    """A label as an attribute: "Order #" and "Order No." are both "order number"."""
    words = phrase_of(re.sub(r"['’]s\b", "", label).replace("#", " number "))
    return re.sub(r"(?<= )(?:no|nr|num|n)$", "number", words)


def stem_of(label: str) -> str:
    """In English, without a rate, a date or an aside: "VAT (20%)" is "vat"."""
    return english(_ASIDE.split(RATE.sub("", label).strip())[0] or label)


@lru_cache(maxsize=4096)
def english(label: str) -> str:
    letters = letters_of(label.replace("#", "no"))
    if letters in _ENGLISH:
        return _ENGLISH[letters]
    match = _NUMBER_OF.fullmatch(letters)
    if match and (numbered := _ENGLISH.get(match["before"] or match["after"])):
        return f"{numbered.removesuffix(' number')} number"
    return "order number" if letters == "ordernummer" else plain(label)
