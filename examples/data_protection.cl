// Data protection: notice of a breach, consent for each person, and erasure on request.
// It shows the notation, and is no statement of any law.

party controller
sort Person
sort Incident

action grant(p: Person), withdraw(p: Person), request_erasure(p: Person) by p
action process(p: Person), erase(p: Person), notify(i: Incident), explain_delay(i: Incident) by controller
action breach(i: Incident), bill(p: Person)

var consent(p: Person): Bool = false
  on grant(p) := true
  on withdraw(p) := false

contract privacy {
  clause notice "A breach is notified within 72 hours, or the delay is explained within a week":
    always [breach(?i)](O(notify(i)) within 72 hours else O(explain_delay(i)) within 7 days)
  clause lawful "A person's data is processed only with their consent":
    always F(process(?p) where (!old(consent(p))))
  clause erasure "Data is erased within 30 days of a request":
    always [request_erasure(?p)]O(erase(p)) within 30 days
  clause retention "Whatever the request, data is kept for a year after a bill" overrides erasure:
    always [bill(?p)]F(erase(p)) for 365 days
}

theorem withdrawal_works: [withdraw(?p)]!consent(p)
theorem no_processing_after_withdrawal: privacy.lawful => [withdraw("Ann")]F(process("Ann"))
refute grant_is_not_enough: [grant(?p)]consent(p) // the same step may withdraw it

// Without `overrides`, the last two clauses could not both be kept.
theorem clash: O(erase("Ann")) within 30 days and F(erase("Ann")) for 365 days => false
