// What holds of common pricing rules, for all amounts: late fees, caps, tiers,
// rounding and instalments. Each `refute` is a near miss that is often believed.

define min(x: Real, y: Real) := if x < y then x else y
define max(x: Real, y: Real) := if x < y then y else x
define abs(x: Real) := max(x, -x)
define cents(x: Real) := round(x, 2)

const amount: Real
const larger: Real
const cap: Real
const floor: Real
const rate: Real
const days_late: Int
const more_days_late: Int
const total_cents: Int
const parts: Int
var usage: Real
var balance: Real
action pay(sum: Real), refund(sum: Real), order(sum: Real), remind

// Late fees: five days of grace, then 0.1% a day, and never more than a tenth of the debt.

define late_fee(debt: Real, late: Int) := min(debt / 10, debt * max(0, late - 5) / 1000)

theorem no_fee_in_grace: amount >= 0 and days_late <= 5 => late_fee(amount, days_late) = 0
theorem fee_after_grace: amount > 0 and days_late > 5 => late_fee(amount, days_late) > 0
theorem fee_is_bounded: amount >= 0 => late_fee(amount, days_late) <= amount / 10
theorem fee_stops_growing: amount >= 0 and days_late >= 105 => late_fee(amount, days_late) = amount / 10
theorem delay_never_pays:
  amount >= 0 and days_late <= more_days_late => late_fee(amount, days_late) <= late_fee(amount, more_days_late)
refute delay_always_costs:
  amount > 0 and days_late < more_days_late => late_fee(amount, days_late) < late_fee(amount, more_days_late)
theorem compounding_costs_more: amount > 0 and rate > 0 => amount * (1 + rate) * (1 + rate) > amount * (1 + 2 * rate)

// Caps and floors.

define clamped(x: Real) := max(floor, min(cap, x))

theorem clamped_in_range: floor <= cap => floor <= clamped(amount) and clamped(amount) <= cap
refute clamped_in_any_range: clamped(amount) <= cap
theorem clamping_twice: clamped(clamped(amount)) = clamped(amount)
theorem clamping_keeps_order: amount <= larger => clamped(amount) <= clamped(larger)
theorem one_cap_is_cheaper_than_two:
  cap >= 0 and amount >= 0 and larger >= 0 => min(cap, amount + larger) <= min(cap, amount) + min(cap, larger)
refute discount_commutes_with_cap: cap > 0 and amount > 0 => min(cap, 0.9 * amount) = 0.9 * min(cap, amount)

// Tiers. A graduated tariff prices each unit by its own tier; a volume tariff prices all by the last.

define graduated(units: Real) := 0.30 * min(units, 100) + 0.20 * max(0, min(units, 500) - 100) + 0.10 * max(0, units - 500)
define volume(units: Real) := if units <= 100 then 0.30 * units else if units <= 500 then 0.20 * units else 0.10 * units

theorem graduated_is_monotone: amount < larger => graduated(amount) < graduated(larger)
theorem graduated_has_no_jump: amount <= larger => graduated(larger) - graduated(amount) <= 0.30 * (larger - amount)
theorem splitting_never_pays: amount >= 0 and larger >= 0 => graduated(amount + larger) <= graduated(amount) + graduated(larger)
theorem every_budget_can_be_spent: forall budget: Real. exists units: Real. graduated(units) = budget
refute volume_is_monotone: 0 <= amount and amount <= larger => volume(amount) <= volume(larger)
theorem volume_is_cheaper: amount >= 0 => volume(amount) <= graduated(amount)

// Rounding.

theorem rounding_error: abs(cents(amount) - amount) <= 0.005
theorem rounding_keeps_order: amount <= larger => cents(amount) <= cents(larger)
theorem rounding_twice: cents(cents(amount)) = cents(amount)
theorem refunds_round_alike: cents(-amount) = -cents(amount)
theorem lines_and_total_differ_by_a_cent: abs(cents(amount) + cents(larger) - cents(amount + larger)) <= 0.01
refute lines_add_up_to_total: cents(amount) + cents(larger) = cents(amount + larger)
refute rounding_in_stages: round(cents(amount), 1) = round(amount, 1)

// Instalments, in whole cents: equal parts, with the remainder added to the last.

theorem instalments_add_up: parts > 0 => parts * (total_cents div parts) + total_cents mod parts = total_cents
theorem last_instalment_is_close: 0 <= total_cents mod 12 and total_cents mod 12 < 12
refute equal_instalments_add_up: 3 * (total_cents div 3) = total_cents

// The same rules under norms.

theorem capped_bill_respects_cap: O(pay(min(cap, graduated(usage)))) => O(pay(?x) where (x <= cap))
theorem duty_above_cap_is_a_conflict: O(pay(amount)) and F(pay(?x) where (x > cap)) => amount <= cap
theorem reparation_covers_the_debt:
  amount >= 0 and (O(pay(amount)) else O(pay(amount + late_fee(amount, days_late))))
  => [!pay(amount)]O(pay(?x) where (amount <= x and x <= 1.1 * amount))
theorem every_order_is_billed: always [order(?n)]O(pay(graduated(n))) => always [order(600)]O(pay(120))
theorem payments_never_raise_the_balance:
  balance <= cap and always [any]done(any where (balance <= old(balance))) => always balance <= cap
refute two_halves_are_not_the_whole: O(pay(amount / 2) & pay(amount / 2)) => O(pay(amount))
