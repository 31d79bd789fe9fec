// privacy.cl as amended: a processor has 24 hours to raise the alarm.

calendar {
  zone "Europe/Brussels"
  holidays "BE"
  roll forward
}

party controller, processor
sort Person, Request, Incident
enum Right { access, erasure, restriction }
enum Basis { ordinary, storage, consent, legal_claim, public_interest }

action request(id: Request, person: Person, right: Right) by person
action answer(id: Request), refuse(id: Request), charge(id: Request), find_excessive(id: Request) by controller
action doubt(id: Request), identify(id: Request) by controller
action publish(person: Person), erase(person: Person), tell_others(person: Person) by controller
action restrict(person: Person), warn(person: Person), lift(person: Person), process(person: Person, basis: Basis) by controller
action hold(person: Person), release(person: Person) by controller
action learn(incident: Incident, risky: Bool), record(incident: Incident) by controller
action notify(incident: Incident, complete: Bool), explain_delay(incident: Incident) by controller
action detect(incident: Incident), alert(incident: Incident) by processor
power extend(id: Request) by controller

define closed(r: Request) := answer(r) | refuse(r)
define workday_from(d: Date) := d - 1 day + 1 business day
define restricted(p: Person) := count(restrict(p) since lift(p)) > 0
define held(p: Person) := count(hold(p) since release(p)) > 0

contract privacy {
  clause reply "A request is answered, or refused with reasons, within a month. After a doubt about who asks, the month runs from the proof":
    always [request(?r, _, _) | identify(?r)](O(closed(r)) within 1 month ends on extend(r) | doubt(r))
  clause extension "Within that month the controller may give notice that it needs two months more":
    always [request(?r, _, _)]let received = today in
      (always (today <= workday_from(received + 1 month) => P(extend(r))) and
       always [extend(r)]O(closed(r)) by received + 3 months ends on closed(r))
  clause free "Nothing is charged, unless the request is shown to be unfounded or excessive":
    always F(charge(?r) where (count(find_excessive(r)) = 0))
  clause erasing "A request for erasure is granted only by erasing the data":
    always [request(?r, ?p, erasure)](always F(answer(r)) ends on erase(p))
  clause spreading "Who has published data that it erases tells those who process it":
    always [erase(?p)](count(publish(p)) > 0 => O(tell_others(p)) eventually)
  clause retention "Data that the law or a legal claim needs is not erased":
    always F(erase(?p) where (held(p)))
  clause restricting "A request for restriction is granted only by restricting the data":
    always [request(?r, ?p, restriction)](always F(answer(r)) ends on restrict(p))
  clause restricted_use "Restricted data is only stored, but for consent, a legal claim or the public interest":
    always F(process(?p, ordinary) where (restricted(p)))
  clause lifting "The person is told before a restriction is lifted":
    always F(lift(?p) where (old(count(warn(p) since restrict(p))) = 0))
  clause breach "A breach that puts people at risk is notified within 72 hours, or else with the reasons for the delay":
    always [learn(?i, true)](O(notify(i, _)) within 72 hours else (O(notify(i, _)) eventually and O(explain_delay(i)) eventually))
  clause phases "What a first notice leaves out follows later":
    always [notify(?i, false)]O(notify(i, true)) eventually
  clause chain "A processor alerts the controller to a breach within 24 hours":
    always [detect(?i)]O(alert(i)) within 24 hours
  clause register "Every breach is recorded":
    always [learn(?i, _)]O(record(i)) eventually
}
