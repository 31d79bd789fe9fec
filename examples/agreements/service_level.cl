// A service level for the year 2027, after Common Paper's Service Level Agreement.

calendar {
  zone "America/New_York"
  hours 09:00 to 17:00
  holidays "US"
}

party customer, provider
sort Ticket

const yearly_fee: Real = 36500
const credit_each: Real = 1000
const cap: Real = 8% * yearly_fee
const last_day: Date = 2027-12-31

action outage(minutes: Real) "an outage of {minutes} minutes", excluded(minutes: Real) "an excluded downtime of {minutes} minutes"
action request(id: Ticket) "open {id}" by customer
action acknowledge(id: Ticket) "acknowledge {id}", credit(amount: Real) "give a credit of {amount}",
  cash_out "pay a credit out", refund(amount: Real) "refund {amount}" by provider
power claim_uptime(month: Date) "claim a credit for {month}", claim_response(id: Ticket) "claim a credit for {id}",
  terminate "terminate the contract" by customer

define available := (today - (today - 1 month)) / 1 minute - sum(m for excluded(?m) in previous month)
define missed_uptime := sum(m for outage(?m) in previous month) > 0.1% * available
define claimed(month: Date) := count(claim_uptime(month)) > 0
define credited := sum(x for credit(?x))
define capped := credit(_) where (credited >= cap)

contract service_level {
  clause uptime "A month in which the service is up for less than 99.9% earns a credit, if it is claimed within 7 days of its end":
    [every month from 2027-02-01 to last_day + 1 day]
      (missed_uptime => (P(claim_uptime(today - 1 month)) for 6 days ends on claim_uptime(_)))
    ends on terminate
  clause response "A request is acknowledged within 8 business hours, or earns a credit that is claimed within 7 days of the month's end":
    always [request(?t)](O(acknowledge(t)) within 8 business hours
      else let lapses = end_of_month(today) + 7 days in (always (today <= lapses => P(claim_response(t))) ends on claim_response(t)))
    ends on terminate
  clause credits "Each claim is credited within 30 days, as far as the cap allows. Credits lapse on termination":
    always [claim_uptime(_) | claim_response(_)]
      (credited < cap => O(credit(?x) where (x = credit_each or credited = cap)) within 30 days separately ends on capped)
    ends on terminate
  clause limit "Credits come to at most 8% of the year's fee, and are never paid out":
    always F(credit(?x) where (x <= 0 or credited > cap)) and always F(cash_out)
  clause termination "The customer may terminate after claims for two months out of three":
    always [claim_uptime(?m)](claimed(m - 1 month) or claimed(m - 2 months) => always P(terminate))
    ends on terminate
  clause refunding "The provider then refunds the fee for the rest of the year":
    always [terminate](today < last_day => O(refund(yearly_fee / 365 * (last_day - today) / 1 day)) within 30 days separately)
}

theorem consistent: conflict_free(service_level)
theorem bounded_cost: service_level refines always F(credit(?x) where (x > 2920 and credited > 2920))
refute same_day: service_level refines always [request(?t)]O(acknowledge(t)) within 8 hours
