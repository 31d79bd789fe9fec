// privacy.cl as amended: a processor has 24 hours to raise the alarm.

calendar {
  zone "Europe/Brussels"
  holidays "BE"
  roll forward
}

party controller, processor
sort Person, Incident
enum Right { access, erasure, restriction }
enum Basis { ordinary, storage, consent, legal_claim, public_interest }

action request(person: Person, right: Right) "make a request under the right {right}", prove_identity(person: Person, right: Right) "prove their identity for the right {right}" by person
action answer(person: Person, right: Right, plain: Bool) "answer {person} on {right}", refuse(person: Person, right: Right, plain: Bool) "refuse {person} on {right}",
  doubt(person: Person, right: Right) "doubt the identity of {person} over {right}" by controller
action find_ground(person: Person, right: Right) "find that {person} has a ground for {right}", find_excessive(person: Person) "find the requests of {person} excessive",
  charge(person: Person) "charge {person} a fee" by controller
action show_icons(readable: Bool) "show icons" by controller
action publish(person: Person) "publish the data of {person}", erase(person: Person) "erase the data of {person}",
  tell_others(person: Person) "tell other controllers about {person}" by controller
action restrict(person: Person) "restrict the data of {person}", warn(person: Person) "warn {person}",
  lift(person: Person) "lift the restriction for {person}",
  process(person: Person, basis: Basis) "process the data of {person}" by controller
action hold(person: Person) "put a legal hold on {person}", release(person: Person) "release the hold on {person}" by controller
action learn(incident: Incident, risky: Bool) "learn of {incident}",
  record(incident: Incident) "record {incident}" by controller
action notify(incident: Incident, complete: Bool) "notify the authority of {incident}",
  explain_delay(incident: Incident) "explain the delay over {incident}" by controller
action detect(incident: Incident) "detect {incident}",
  alert(incident: Incident, promptly: Bool) "alert the controller to {incident}" by processor
power extend(person: Person, right: Right) "extend the time for {person} on {right}" by controller

define closed(p: Person, r: Right) := answer(p, r, _) | refuse(p, r, _)
define founded(p: Person, r: Right) := count(find_ground(p, r) since request(p, r)) > 0
define excessive(p: Person) := count(find_excessive(p) since request(p, _)) > 0
define workday_from(d: Date) := d - 1 day + 1 business day
define restricted(p: Person) := count(restrict(p) since lift(p)) > 0
define held(p: Person) := count(hold(p) since release(p)) > 0

contract privacy {
  clause reply "A request is answered, or refused with reasons, within a month. After a doubt about who asks, the month runs from the proof":
    always [request(?p, ?r) | prove_identity(?p, ?r)](O(closed(p, r)) within 1 month ends on extend(p, r) | doubt(p, r))
  clause extension "Within that month the controller may give notice that it needs two months more":
    always [request(?p, ?r)]let received = today in
      (always (today <= workday_from(received + 1 month) => P(extend(p, r))) and
       always [extend(p, r)]O(closed(p, r)) by received + 3 months ends on closed(p, r))
  clause free "Nothing is charged, unless the request is shown to be unfounded or excessive":
    always F(charge(?p) where (!excessive(p)))
  clause grounds "A request that has a ground in the law is refused only if it is excessive, or the data must be kept":
    always F(refuse(?p, ?r, _) where (founded(p, r) and !excessive(p) and !held(p)))
  clause wording "An answer or a refusal is concise, easy to get at, and in clear and plain language":
    always F(answer(_, _, false) | refuse(_, _, false))
  clause icons "Icons on a screen can be read by a machine":
    always F(show_icons(false))
  clause erasing "A request for erasure is granted only by erasing the data":
    always [request(?p, erasure)](always F(answer(p, erasure, _)) ends on erase(p))
  clause spreading "Who has published data that it erases tells those who process it":
    always [erase(?p)](count(publish(p)) > 0 => O(tell_others(p)) eventually)
  clause retention "Data that the law or a legal claim needs is not erased":
    always F(erase(?p) where (held(p)))
  clause restricting "A request for restriction is granted only by restricting the data":
    always F(answer(?p, restriction, _) where (!restricted(p)))
  clause restricted_use "Restricted data is only stored, but for consent, a legal claim or the public interest":
    always F(process(?p, ordinary) where (restricted(p)))
  clause lifting "The person is told before a restriction is lifted":
    always F(lift(?p) where (old(count(warn(p) since restrict(p))) = 0))
  clause breach "A breach that puts people at risk is notified within 72 hours, or else with the reasons for the delay":
    always [learn(?i, true)](O(notify(i, _)) within 72 hours else (O(notify(i, _)) eventually and O(explain_delay(i)) eventually))
  clause phases "What a first notice leaves out follows later":
    always [notify(?i, false)]O(notify(i, true)) eventually
  clause chain "A processor alerts the controller to a breach without undue delay, and within 24 hours":
    always [detect(?i)]O(alert(i, _)) within 24 hours and always F(alert(_, false))
  clause register "Every breach is recorded":
    always [learn(?i, _)]O(record(i)) eventually
}
