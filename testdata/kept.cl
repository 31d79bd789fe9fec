// What the prover knows of kept variables, deadlines and overrides.

sort Person
const principal: Real
action pay(amount: Real), grant(p: Person), withdraw(p: Person), tick, a, alarm, erase, stop

var debt: Real = principal on pay(?x) := debt - x
var consent(p: Person): Bool = false on grant(p) := true on withdraw(p) := false
var n: Int = 0 on tick := 2 * n + 1

contract loan {
  clause positive: always F(pay(?x) where (x < 0))
}

theorem once: debt = 100 => [{pay(30)}]debt = 70
theorem twice: debt = 100 => [{pay(30), pay(30)}]debt = 40
theorem in_turn: n = 1 => [{tick, tick}]n = 7
theorem unchanged: debt = 100 => [!pay(_)]debt = 100
theorem first_value: loan => debt = principal
refute only_at_the_start: debt = principal
theorem falls: loan => [any](ok => debt <= principal)
theorem granted: [grant(?p) & !withdraw(_)]consent(p)
refute withdrawn_too: [grant(?p)]consent(p)
refute may_tick_twice: n = 0 => [tick]n = 1

theorem ended: (O(a) within 72 hours ends on stop) => [stop where (now > old(now) + 72 hours)]!ok
theorem clash: O(erase) within 30 days and F(erase) for 365 days => false

contract emergency {
  clause ban: always F(a)
  clause must overrides ban: always [alarm]O(a)
}

satisfy consistent: emergency and <alarm>true
theorem otherwise_banned: emergency => always [!alarm]F(a)
refute not_after_an_alarm: emergency => [alarm]F(a)

contract retention {
  clause erasure initially: O(erase) within 30 days
  clause keeping initially overrides erasure: F(erase) for 365 days
}

satisfy no_clash: retention
