// fob.cl as amended: the buyer pays within 7 days.

party buyer, seller, carrier
sort Port, Topic

const price: Real = 80000
const nomination_day: Date = 2027-03-10
const shipment_day: Date = 2027-03-31
const import_day: Date = 2027-04-20

action invoice "send the invoice", pack "pack the goods", clear_export "clear the goods for export",
  secure "meet the security rules", identify "identify the goods", load(port: Port) "load the goods at {port}",
  procure "procure goods that are afloat", notify "give notice of delivery",
  tender(conforming: Bool) "tender the documents" by seller
action nominate(port: Port) "nominate a ship at {port}", clear_import "clear the goods for import",
  take_over "take over the goods", pay(amount: Real) "pay {amount}", pay_extra_costs "pay the extra costs" by buyer
action issue_bill(negotiable: Bool, originals: Int) "issue a bill of lading",
  fail_to_load "fail to load the goods" by carrier
action ask(who: Party, topic: Topic) "ask for help with {topic}", assist(who: Party, topic: Topic) "help with {topic}",
  reimburse(who: Party, topic: Topic) "reimburse the costs of {topic}" by who
power suspend "suspend delivery" by seller
power reject "reject the goods" by buyer
power terminate(who: Party) "terminate the contract" by who

define delivered := load(_) | procure
define counterpart(p: Party) := if p = buyer then seller else buyer
define unless_terminated(A: Formula) := A ends on terminate(_)

var rejected: Bool = false on reject := true on tender(true) := false

contract fob {
  clause invoicing "The seller provides the commercial invoice" initially:
    unless_terminated(O(invoice) eventually)
  clause preparation "Before delivery the seller packs and marks the goods, clears them for export and meets the security rules":
    always (count(pack) = 0 or count(clear_export) = 0 or count(secure) = 0 => F(delivered))
  clause nomination "The buyer names the vessel and the port by 10 March" initially:
    O(nominate(_)) by nomination_day
  clause delivery "The seller loads the goods at that port, or procures goods so loaded, by 31 March":
    unless_terminated(always [nominate(?p)](O(load(p) | procure) by max(shipment_day, today + 7 days) ends on suspend))
  clause bill "The bill of lading is issued by the same day, with three originals if it is negotiable":
    always [delivered]O(issue_bill(?n, ?k) where (!n or k >= 3)) by max(shipment_day, today)
  clause documents "The seller hands over the proof of delivery":
    unless_terminated(always [delivered]O(tender(_)) eventually)
  clause notice "The seller tells the buyer within two days that the goods are on board, or that the vessel did not take them":
    unless_terminated(always [delivered | fail_to_load]O(notify) within 2 days)
  clause importing "The buyer clears the goods for import by 20 April" initially:
    unless_terminated(O(clear_import) by import_day)
  clause taking "The buyer takes over the goods within 30 days of their delivery":
    unless_terminated(always [delivered]O(take_over) within 30 days)
  clause assistance "Each helps the other with documents and information on request":
    unless_terminated(always [ask(?p, ?t)]O(assist(counterpart(p), t)) eventually)
  clause costs "Who is helped pays what that costs":
    unless_terminated(always [assist(?p, ?t)]O(reimburse(counterpart(p), t)) eventually)
  clause payment "The buyer pays within 7 days of the documents, even after a termination. Days on which they stand rejected do not count":
    always (count(tender(_)) > 0 and count(delivered) > 0 and count(pay(price)) = 0 => O(pay(price)) within 7 days while (!rejected))
  clause rejection "The buyer may reject documents that do not conform":
    always (count(tender(false) since tender(true)) > 0 => P(reject))
  clause extra_costs "A buyer who names no vessel in time, or whose vessel does not load, bears the extra costs of goods set aside for it":
    always [violated(nomination) | fail_to_load](count(identify) > 0 => O(pay_extra_costs) eventually)
  clause suspension "In that case the seller may suspend delivery. A new nomination revives it, with at least a week to load":
    always [violated(nomination) | fail_to_load](always P(suspend) ends on nominate(_) | suspend)
  clause no_delivery "The buyer may terminate if the seller does not deliver":
    always (count(violated(delivery)) > 0 => P(terminate(buyer)))
  clause no_taking "The seller may terminate if the buyer does not take the goods":
    always (count(violated(taking)) > 0 => P(terminate(seller)))
}
