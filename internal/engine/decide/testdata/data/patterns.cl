// Actions with arguments.
party buyer, seller
enum Level { low, normal, high }
sort Invoice
const price: Real
const cap: Real
const first: Invoice
var due: Real
var level: Level
var amount(i: Invoice): Real
var paid(i: Invoice): Bool
action pay(sum: Real), refund(sum: Real), order(n: Int), ship(n: Int), lower
action bill(i: Invoice), settle(i: Invoice, sum: Real), accept(p: Party), reject(p: Party), set(l: Level)
conflict accept(?p) # reject(?p)
conflict pay(_) # refund(_)

theorem some_payment: O(pay(5)) => O(pay(_))
refute which_payment: O(pay(_)) => O(pay(5))
theorem no_payment: F(pay(_)) => F(pay(price))
refute one_forbidden: F(pay(5)) => F(pay(_))
theorem weaker_where: O(pay(?x) where (x > 10)) => O(pay(?y) where (y > 5))
refute stronger_where: O(pay(?x) where (x > 5)) => O(pay(?y) where (y > 10))
theorem wider_ban: F(pay(?x) where (x > 5)) => F(pay(?y) where (y > 10))
theorem window: P(pay(?x) where (x > cap)) => !F(pay(?x) where (x >= cap))
theorem squeezed: O(pay(?x) where (x >= 5 and x <= 5)) <=> O(pay(5))
theorem whole_orders: O(order(?n) where (n > 1 and n < 3)) => O(order(2))
satisfy two_different: O(pay(?x) where (x > 10)) and O(pay(?x) where (x < 5)) and F(pay(7))
theorem counted: O(pay(price) & pay(cap)) and price = cap => O(pay(cap) & pay(cap))
refute counted_apart: O(pay(price)) and O(pay(cap)) => O(pay(price) & pay(cap))
theorem apart: O(pay(price)) and O(pay(cap)) and price != cap => O(pay(price) & pay(cap))
theorem exact_step: [{pay(5)}]!done(pay(6))
theorem exact_pattern: [{pay(5)}]!done(pay(?x) where (x > 5))
theorem empty_step: [{}]!done(pay(_))
refute exact_is_not_contained: [{pay(5)}]false => [pay(5)]false
theorem conflict_of_names: O(pay(1)) => F(refund(_))
theorem conflict_by_argument: O(accept(buyer)) => !P(reject(buyer))
satisfy other_argument: O(accept(buyer)) and O(reject(seller))
theorem someone: O(accept(_)) and F(accept(buyer)) => O(accept(seller))
theorem all_levels: F(set(low)) and F(set(normal)) and F(set(high)) => F(set(_))
refute most_levels: F(set(low)) and F(set(high)) => F(set(_))
theorem current_level: level != low and level != normal and O(set(level)) => O(set(high))

theorem instance: [order(?n)]O(ship(n)) => [order(3)]O(ship(3))
theorem computed_instance: [order(?n)]O(pay(n * 10)) => [order(3)]O(pay(30))
refute wrong_instance: [order(?n)]O(ship(n)) => [order(3)]O(ship(4))
theorem renamed: [order(?n)]O(ship(n)) => [order(?m)]P(ship(m))
theorem guarded_match: [order(?n)](n > 10 => O(lower)) => [order(?m) where (m > 20)]O(lower)
refute unguarded_match: [order(?n)](n > 10 => O(lower)) => [order(_)]O(lower)
theorem any_match: [order(?n)]O(ship(n)) => [order(_)]O(ship(_))
theorem match_of_a_variable: due = 5 and [pay(?x)]O(refund(x)) => [pay(due)]O(refund(5))
theorem match_of_any_variable: due > 5 and [pay(?x)]O(refund(x)) => [pay(due)]O(refund(?y) where (y > 5))
refute variable_has_moved: [pay(?x)]O(refund(x)) => [pay(due)]O(refund(due))
theorem chained: always [order(?n)]O(ship(n)) and always [ship(?n)]O(pay(2 * n)) => [order(4)]<ship(4)>O(pay(8))
theorem chained_for_all:
  always [order(?n)]O(ship(n)) and always [ship(?n)]O(pay(2 * n)) => always [order(?k)]<ship(k)>P(pay(k + k))
theorem later: always [order(?n)]O(ship(n)) => [lower][lower][order(7)]P(ship(7))
refute only_now: [order(?n)]O(ship(n)) => [lower][order(7)]P(ship(7))
satisfy standing_rule: always [order(?n)]O(ship(n)) and <order(1) . order(2) & ship(1)>ok
theorem two_orders: [order(?n)]O(ship(n)) => [order(1) & order(2)]O(ship(1) & ship(2))
theorem witness: <order(3)>O(ship(3)) => <order(?n)>O(ship(n))
theorem forget_witness: <order(?n)>O(ship(n)) => <order(_)>O(ship(_))
theorem box_meets_diamond: [order(?n)]O(ship(n)) and <order(?n)>F(ship(n)) => false
refute different_orders: [order(?n)]O(ship(n)) and <order(?n)>F(ship(n + 1)) => false
theorem reparation: (F(pay(?x) where (x > cap)) else O(refund(x - cap))) => [pay(cap + 5)]O(refund(5))
theorem two_arguments: [settle(?i, ?x)](x >= amount(i) => paid(i)) => [settle(first, 10)](amount(first) < 8 => paid(first))
theorem quoted: [bill(?i)]O(settle(i, _)) => [bill("INV-7")]!F(settle("INV-7", _))
refute other_invoice: [bill(?i)]O(settle(i, _)) => [bill("INV-7")]O(settle("INV-8", _))
theorem owed: always [bill(?i)]O(settle(i, amount(i))) => [bill(first)](amount(first) = 9 => O(settle(first, 9)))
theorem pending: always [bill(?i)]O(settle(i, _)) eventually => [bill("a|b)")]O(settle("a|b)", _)) eventually
theorem remembered: [order(?n)]always F(order(n)) => [order(1)][any][any]F(order(1))
refute remembered_only_that: [order(?n)]always F(order(n)) => [order(1)][any]F(order(2))
satisfy never_twice: always [order(?n)]always F(order(n)) and <order(1)>P(order(2))
theorem two_steps: [order(?n) . ship(?m)](m < n => O(refund(n - m))) => [order(5) . ship(3)]O(refund(2))
