// t.clproof is what the first release saved for this file. Do not renew it.
action pay, fee, login, erase, up
var seen: Real = 0 on login := now
system s {
  var x: Int = 0
  on up when x < 3 { x := x + 1 }
}

theorem changed_deadline: O(erase) within 3 days and F(erase) for 30 days => false
refute changed_model: O(pay) within 4 days => O(pay) within 3 days
theorem changed_update: [login](seen <= now or now < old(now))
theorem changed_complies: s complies always F(pay)
theorem changed_citation: O(erase) within 3 days and F(erase) for 30 days => false
proof
  use changed_deadline
  auto
qed
theorem same_invariant: s |= always x <= 3
refute same_run: s |= always x < 3
theorem same_norm: O(pay) => P(pay)
