// Variables along runs, deadlines and division.
const cap: Int
const start: Real
const share: Real
var stock: Int
var users: Int
var cost: Real
fact open
action sell, restock, pay(sum: Real), deliver, cancel, order, fine

theorem one_sale: stock = 5 and [sell]done(any where (stock = old(stock) - 1)) => [sell]stock = 4
theorem two_sales: stock = 5 and always [sell]done(any where (stock = old(stock) - 1)) => [sell . sell]stock = 3
refute three_sales: stock = 5 and always [sell]done(any where (stock = old(stock) - 1)) => [sell . sell . sell]stock > 2
theorem never_more: stock <= cap and always next done(any where (stock <= old(stock))) => always stock <= cap
refute runs_out: stock = 3 and always next done(any where (stock = old(stock) - 1)) => always stock > 0
theorem stays_even: stock = 0 and always next done(any where (stock = old(stock) + 2)) => always stock mod 2 = 0
theorem weaker_invariant: stock = 5 and always next done(any where (stock >= old(stock))) => always stock > 0
theorem guarded_sales:
  stock >= 0 and always (stock = 0 => [sell]false) and always [sell]done(any where (stock = old(stock) - 1))
  and always [!sell]done(any where (stock >= old(stock))) => always stock >= 0
theorem reaches_zero:
  stock = 3 and always (<any>true and next done(any where (stock = old(stock) - 1))) => eventually stock = 0
satisfy alternates: stock = 0 and always (<any>true and next done(any where (stock = 1 - old(stock))))
satisfy pays_what_it_has: always O(pay(stock)) and stock = 1 and <any>stock = 2
theorem until_weakens: (stock > 5 until stock = 0) => (stock > 0 until stock < 1)
refute until_strengthens: (stock > 0 until stock < 1) => (stock > 5 until stock < 1)
theorem eventually_weakens: eventually stock > cap + 1 => eventually stock > cap
theorem never_reached: always stock < cap and eventually stock > cap => false
theorem constants_cross_states: <any>(stock = cap and stock > 3) => always cap > 3
theorem constants_cross_runs: eventually (stock > 5 and stock < cap) and always <any>true => <any>cap > 6 or cap > 6
satisfy different_branches: <sell>(stock > cap) and <sell>(stock < cap) and always stock > 0
theorem steps_deadline: O(pay(5)) within 2 steps => [!pay(_)]O(pay(2 + 3))

theorem time_moves_on: now > start => always now > start
refute time_may_stand: next now > old(now)
theorem same_deadline: O(deliver) within 4320 minutes <=> O(deliver) within 72 hours
refute days_last_to_midnight: O(deliver) within 3 days => O(deliver) within 72 hours
theorem deadline_by_date: now = start and O(deliver) within 24 hours => O(deliver) by start + 24 hours
theorem late_is_a_violation: now = 0 and O(deliver) within 10 seconds => next (now > 10 => !ok)
theorem late_starts_the_reparation: now = 0 and (O(deliver) within 10 seconds else O(fine) within 50 seconds) => next (now = 20 and !done(fine) => O(fine) within 40 seconds)
theorem late_after_a_wait: now = 0 and (O(deliver) within 10 seconds else O(fine) within 50 seconds) => [!deliver](now < 5 => next (now = 20 and !done(fine) => O(fine) within 40 seconds))
refute in_time_is_no_violation: now = 0 and O(deliver) within 10 seconds => next (now > 5 => !ok)
satisfy deadline_can_be_met: O(deliver) within 30 days
satisfy standing_deadline: always [order]O(deliver) within 30 days and <order><deliver>ok
theorem deadline_needs_a_way: O(deliver) within 30 days and always F(deliver) => false
theorem shorter_ban: F(cancel) for 30 days => F(cancel) for 10 days
refute longer_ban: F(cancel) for 10 days => F(cancel) for 30 days
theorem shorter_right: P(cancel) for 14 days => P(cancel) for 7 days
theorem right_starts_now: P(cancel) for 14 days => P(cancel)
refute shorter_deadline: O(deliver) within 30 days => O(deliver) within 15 days

theorem halves: cost / 2 + cost / 2 = cost
theorem guarded_division: users > 0 => cost / users * users = cost
theorem guarded_under_a_norm: users > 0 and cost > 0 and O(pay(cost / users)) => O(pay(?x) where (x > 0))
theorem guarded_by_if: (if users = 0 then 0 else cost / users) * users = (if users = 0 then 0 else cost)
refute division_is_not_exact: users > 0 => (stock div users) * users = stock
theorem squares: share * share >= 0
refute square_is_larger: share * share >= share

refute duty_is_no_deadline: always O(sell) => O(deliver) within 10 seconds
theorem reparation_adds: (O(deliver) within 10 days else O(fine)) => O(deliver) within 10 days
theorem ban_holds_throughout: F(cancel) for 10 days and now = 0 => [any* . cancel](now <= 5 days => !ok)
theorem shorter_ban_ends_alike: (F(cancel) for 10 days ends on order) => F(cancel) for 5 days ends on order
satisfy deadline_missed: always [order](O(pay(5)) within 30 days else O(fine)) and <order><any><any>(!ok and O(fine))
