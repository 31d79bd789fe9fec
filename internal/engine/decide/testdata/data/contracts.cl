// Whole contracts, and the questions that their readers ask.
party buyer, seller
enum Plan { basic, plus, premium }
sort Order
const rent: Real
const limit: Real
var plan: Plan
var calls: Int
var strikes: Int
var credit: Real
var placed: Real
var uptime: Real
var total(o: Order): Real
var shipped(o: Order): Bool
action pay(sum: Real), refund(sum: Real), throttle, warn, ban, upgrade, breach, terminate
action order(o: Order), ship(o: Order), cancel(o: Order), invoice(o: Order, sum: Real), borrow(sum: Real), month(n: Int)
conflict ship(?o) # cancel(?o)
assume rent > 0
assume 0 <= uptime and uptime <= 100

define quota := if plan = basic then 1000 else if plan = plus then 10000 else 100000

contract api {
  clause free: always (calls <= quota => F(throttle))
  clause over: always (calls > quota => P(throttle))
  clause excess: always (calls > 2 * quota => O(pay((calls - quota) / 100)))
}
theorem basic_is_throttled: api and plan = basic and calls > 1000 => P(throttle)
theorem small_users_never_are: api => always (calls < 1000 => !P(throttle))
refute plus_is_not_basic: api and calls > 1000 => P(throttle)
theorem excess_is_over_ten: api => always (calls > 200000 => O(pay(?x) where (x > 10)))
satisfy api_is_usable: api and calls = 5000 and <any>calls = 300000

contract sla {
  clause low: always (uptime < 99.9 and uptime >= 99 => O(refund(0.1 * rent)))
  clause lower: always (uptime < 99 and uptime >= 95 => O(refund(0.25 * rent)))
  clause lowest: always (uptime < 95 => O(refund(rent)) else P(terminate))
  clause cap: always F(refund(?x) where (x > rent))
}
theorem every_outage_is_refunded: sla => always (uptime < 99.9 => O(refund(?x) where (x >= rent / 10 and x <= rent)))
refute good_months_too: sla => always (uptime <= 99.9 => O(refund(_)))
satisfy sla_is_usable: sla and uptime = 0 and <!refund(_)><terminate>ok

contract shop {
  clause ships: always [order(?o)]O(ship(o)) within 2 steps else O(refund(total(o)))
  clause bills: always [ship(?o)]O(invoice(o, total(o)))
  clause final: always [ship(?o)]always F(cancel(o))
  clause once: always [cancel(?o)]always F(ship(o))
}
theorem shipped_is_final: shop => always [ship(?o)][any*]!P(cancel(o))
theorem refunded: shop => [order("A")][!ship(_)][!ship(_)]O(refund(_))
refute refunded_early: shop => [order("A")][!ship(_)]O(refund(_))
refute other_orders_stay_open: shop => [ship("A")]F(cancel("B"))
theorem cancelled_orders_trap_the_seller: shop => [order(?o)][cancel(o)]false
satisfy shop_is_usable: shop and <order("A") . ship("A") . invoice("A", 5)>ok

contract three_strikes {
  clause counted: always [breach]done(any where (strikes = old(strikes) + 1))
  clause kept: always [!breach]done(any where (strikes = old(strikes)))
  clause out: always (strikes >= 3 => P(ban))
  clause safe: always (strikes < 3 => F(ban))
}
theorem third_strike: three_strikes and strikes = 0 => [breach . breach . breach]P(ban)
theorem spread_strikes: three_strikes and strikes = 0 => [breach . any* . breach . any* . breach]always P(ban)
theorem two_strikes: three_strikes and strikes = 0 => [(!breach)* . breach . (!breach)* . breach . (!breach)*]F(ban)
refute second_strike: three_strikes and strikes = 0 => [breach . breach]P(ban)
refute never_banned: three_strikes and strikes = 0 => always F(ban)
theorem strikes_stay_counted: three_strikes and strikes = 0 => always strikes >= 0

contract overdraft {
  clause bounded: always [borrow(?x)]done(any where (x > 0 and credit = old(credit) + x and credit <= limit))
  clause otherwise: always [!borrow(_)]done(any where (credit <= old(credit)))
}
theorem within_limit: overdraft and credit <= limit => always credit <= limit
theorem no_large_loan: overdraft and credit >= 0 => [borrow(limit + 1)]false
refute credit_never_grows: overdraft and credit = 0 => always credit <= 0
theorem loans_add_up: overdraft and credit = 0 => [borrow(10) . borrow(20)]credit = 30

contract lease {
  clause due: always [month(?n)](O(pay(rent)) within 5 days else O(pay(1.05 * rent)) within 30 days)
  clause fair: always F(pay(?x) where (x > 1.1 * rent))
}
theorem late_rent: lease => [month(1)](now = 0 => next (now = 7 days and !done(pay(_)) => O(pay(?x) where (x > rent)) within 28 days))
satisfy lease_is_usable: lease and <month(1) . pay(rent)>ok
refute rent_at_once: lease => [month(1)]O(pay(rent))

theorem a_year: (forall n: Int. 1 <= n and n <= 12 => P(month(n))) => P(month(12))
refute thirteen: (forall n: Int. 1 <= n and n <= 12 => P(month(n))) => P(month(13))
satisfy ten_steps: calls = 0 and always next done(any where (calls = old(calls) + 1)) and <any*>calls = 10
theorem withdrawal: always [order(?o)]P(cancel(o)) for 14 days => always [order(?o)]P(cancel(o)) for 7 days
theorem deadline_is_kept: always [order(?o)]O(ship(o)) within 4320 minutes => [order("A")]O(ship("A")) within 72 hours
theorem deadline_weakens_to_a_way: O(pay(5)) within 3 days => <any*><pay(5)>ok
