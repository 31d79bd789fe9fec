// Quantifiers, with and without modalities beneath them.
party buyer, seller
enum Level { low, normal, high }
sort Person
const alice: Person
const limit: Int
var stock: Int
var consent(p: Person): Bool
var boss(p: Person): Person
var signed(p: Party): Bool
var fee(l: Level): Real
action mail(p: Person), sign(p: Party), pay(sum: Real), order(n: Int), set(l: Level)
assume fees_are_positive: forall l: Level. fee(l) > 0

theorem parity: forall x: Int. exists y: Int. x = 2 * y or x = 2 * y + 1
refute all_even: forall x: Int. exists y: Int. x = 2 * y
theorem dense: forall x, y: Real. x < y => exists z: Real. x < z and z < y
refute dense_integers: forall x, y: Int. x < y => exists z: Int. x < z and z < y
theorem coins: forall n: Int. n >= 8 => exists a, b: Int. a >= 0 and b >= 0 and n = 3 * a + 5 * b
theorem not_empty: exists p: Person. consent(p) or !consent(p)
theorem drinker: exists p: Person. consent(p) => forall q: Person. consent(q)
refute some_is_not_all: consent(alice) => forall p: Person. consent(p)
satisfy one_person: forall p: Person. p = alice
satisfy everyone_consents: (forall p: Person. consent(p)) and alice != boss(alice)
satisfy no_one_is_their_own_boss: forall p: Person. boss(p) != p
theorem both_parties: signed(buyer) and signed(seller) <=> forall p: Party. signed(p)
theorem assumed: always fee(high) + fee(low) > 0
refute not_assumed: fee(high) > fee(low)

theorem each_party: (forall p: Party. O(sign(p))) => O(sign(buyer) & sign(seller))
theorem all_parties: O(sign(buyer)) and O(sign(seller)) => forall p: Party. O(sign(p))
refute one_party: O(sign(buyer)) => forall p: Party. O(sign(p))
theorem some_party: (exists p: Party. O(sign(p))) and F(sign(buyer)) => O(sign(seller))
satisfy all_levels_offered: forall l: Level. P(set(l))
theorem privacy: always (forall p: Person. !consent(p) => F(mail(p))) => always (!consent(alice) => !O(mail(alice)))
theorem privacy_for_all: always (forall p: Person. !consent(p) => F(mail(p))) => always forall q: Person. O(mail(q)) => consent(q)
theorem privacy_of_a_boss: (forall p: Person. !consent(p) => F(mail(p))) and O(mail(boss(alice))) => consent(boss(alice))
refute privacy_is_not_a_duty: always (forall p: Person. !consent(p) => F(mail(p))) => (consent(alice) => O(mail(alice)))
theorem barcan: (forall n: Int. next stock != n) => next false
theorem converse_barcan: next (forall n: Int. n > limit => stock != n) => forall n: Int. n > limit => next stock != n
theorem bounded_ban: (forall n: Int. n > limit => F(order(n))) => F(order(limit + 1))
theorem ban_as_pattern: (forall n: Int. n > limit => F(order(n))) <=> F(order(?n) where (n > limit))
refute ban_at_the_limit: (forall n: Int. n > limit => F(order(n))) => F(order(limit))
theorem some_amount: O(pay(5)) => exists x: Real. x > 4 and O(pay(x))
theorem some_amount_now: stock > 0 and O(pay(stock)) => exists x: Real. x > 0 and O(pay(x))
theorem fixed_amount: (exists x: Real. O(pay(x))) => O(pay(_))
theorem frozen: (forall n: Int. stock = n => next stock > n) and stock = 3 => next stock >= 4
theorem growing: always (forall n: Int. stock = n => next stock >= n) and stock > 0 => always stock > 0
refute not_strictly: always (forall n: Int. stock = n => next stock >= n) and stock = 1 => next stock > 1
theorem free_choice_of_amount: (forall x: Real. x > 0 => P(pay(x))) => P(pay(0.01))
refute needs_a_witness: forall n: Int. n > limit + 5 => O(order(n))
theorem solved_for_a_sum: (forall n: Int. P(order(n + 1))) => P(order(100))
theorem solved_for_a_product: (forall n: Int. P(order(3 * n + 1))) => P(order(100))
theorem solved_for_a_share: (forall x: Real. x > 0 => P(pay(2 * x))) => P(pay(5))
