// A service-level agreement with tickets and deadlines. It has a conflict: find
// it with `clprove conflicts`. sla_repaired.cl mends it.

party customer, provider
sort Ticket
const fee: Real = 900
var uptime: Real
assume share: 0 <= uptime and uptime <= 100

action report(t: Ticket), freeze by customer
action fix(t: Ticket), credit(amount: Real), close_month by provider

contract sla {
  clause repair "A fault is fixed in eight hours, or a tenth of the fee is credited":
    always [report(?t)](O(fix(t)) within 8 hours else O(credit(fee / 10)) within 30 days)

  clause availability "A month under 99.9% earns a credit of a fifth of the fee":
    always [close_month](uptime < 99.9 => O(credit(fee / 5)) within 30 days)

  clause cap "No credit exceeds a quarter of the fee":
    always F(credit(?x) where (x > fee / 4))

  clause change_freeze "The customer can stop all changes for two days":
    always [freeze]F(fix(_)) for 2 days
}
