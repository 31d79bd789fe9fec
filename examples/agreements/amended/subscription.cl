// subscription.cl as amended: content is deleted within 30 days.

party customer, provider
sort Invoice, Breach

const yearly_fee: Real = 36500

action use "use the service", misuse "misuse the service", remedy "remedy the misuse", pay(id: Invoice) "pay {id}",
  pay_undisputed(id: Invoice) "pay the undisputed part of {id}", ask_deletion "ask for deletion" by customer
action invoice(id: Invoice) "send {id}", final_invoice "send the final invoice", reinstate "reinstate the service",
  delete "delete the content", refund(amount: Real) "refund {amount}" by provider
action give_notice(who: Party) "give notice", complain(who: Party, breach: Breach) "complain of {breach}",
  return_secrets(who: Party) "return the confidential information" by who
action keep_backups(who: Party) "keep backups", disclose(who: Party) "disclose confidential information" by who
action cure(breach: Breach) "the cure of {breach}", incurable(against: Party) "an incurable breach by {against}",
  insolvent(against: Party) "an insolvency of {against}", discharged(against: Party) "the discharge of {against}"
action resolve(id: Invoice) "the resolution of {id}", outage_begins "the start of an outage",
  outage_ends "the end of an outage"
power dispute(id: Invoice) "dispute {id}" by customer
action warn "try to warn of a suspension" by provider
power suspend(could_warn: Bool) "suspend the service" by provider
power terminate(who: Party) "terminate the contract", withdraw(who: Party) "withdraw from the contract" by who

// Notice ends the subscription with the first year that still has 30 days to run.
var noticed: Bool = false on give_notice(_) := true
var last_day: Date = 2027-12-31 on give_notice(_) where (!old(noticed)) := end_of_year(today + 30 days)
var disputed(id: Invoice): Bool = false on dispute(id) := true on resolve(id) := false

define ending := terminate(_) | withdraw(_)
define over := count(ending) > 0 or noticed and today > last_day
define counterpart(p: Party) := if p = customer then provider else customer
define winding_up := O(final_invoice) within 30 days and O(return_secrets(customer)) within 30 days and
  O(return_secrets(provider)) within 30 days

contract subscription {
  clause access "The customer uses the service only during the subscription, and not while it is suspended":
    always (over or count(suspend(_) since reinstate) > 0 => F(use))
  clause restrictions "The customer does not resell, copy, probe or otherwise misuse it":
    always F(misuse)
  clause renewal "It renews each year unless either gives notice 30 days before the year ends. Each year is invoiced in advance":
    [every year from 2027-01-01](!over => O(invoice(_)) within 10 days)
  clause payment "An invoice is paid within 30 days, not counting those of a dispute. 30 days later the provider may suspend":
    always [invoice(?i)](O(pay(i)) within 30 days while (!disputed(i))
      else ([after 30 days]always (P(suspend(_)) and F(reinstate)) ends on pay(i)))
  clause disputes "An invoice may be disputed until it is due. The rest of it is paid on time, and the dispute is resolved within 15 days":
    always [invoice(?i)]let due = today + 30 days in (P(dispute(i)) for 30 days and
      always [dispute(i) where (today <= due)](O(pay_undisputed(i) | pay(i)) by due and O(resolve(i)) within 15 days))
  clause fees "Fees are refunded only after a withdrawal":
    always (count(withdraw(_)) = 0 => F(refund(_)))
  clause suspension "The provider may also suspend for misuse. It reinstates the customer only once the cause is gone":
    always (count(misuse since remedy) > 0 => P(suspend(_)) and F(reinstate))
  clause warning "It tries to warn the customer first, when that is practical":
    always (count(warn since reinstate) = 0 => F(suspend(true)))
  clause breach "Either may terminate if the other has not cured a material breach 30 days after notice":
    always [complain(?p, ?b)]([after 30 days]always P(terminate(p)) ends on cure(b))
  clause failure "Or at once if the breach cannot be cured, or after 60 days of the other's insolvency":
    always [incurable(?p)]always P(terminate(counterpart(p))) and
    always [insolvent(?p)]([after 60 days]always P(terminate(counterpart(p))) ends on discharged(p))
  clause force_majeure "Either may withdraw after 30 days of an outage by force majeure, and the rest of the year is refunded":
    always [outage_begins]([after 30 days]always P(withdraw(_)) ends on outage_ends) and
    always [withdraw(_)]O(refund(yearly_fee / 365 * (end_of_year(today) - today) / 1 day)) within 30 days separately
  clause deletion "After the end, the provider deletes the customer's content within 30 days of a request":
    always [ask_deletion](over => O(delete) within 30 days)
  clause aftermath "After the end, the provider sends a final invoice, and each returns the other's secrets":
    always [ending]winding_up and always [give_notice(_)]([at last_day + 1 day]winding_up ends on ending)
  clause backups "Either may keep such secrets in its backups, where they stay secret":
    always [keep_backups(?p)]always F(disclose(p))
}
