// Variables that only their updates change.
sort Person
const principal: Real
var debt: Real = principal on pay(?x) := debt - x on charge(?x) := debt + x
var count: Int = 0 on order := count + 1
var consent(p: Person): Bool = false on give(p) := true on revoke(p) := false
action pay(x: Real), charge(x: Real), order, reward, give(p: Person), revoke(p: Person), mail(p: Person)

contract loan {
  clause real_payments: always F(pay(?x) where (x <= 0))
  clause no_overpaying: always F(pay(_) where (debt < 0))
  clause no_charges: always F(charge(_))
}
theorem two_payments: debt = 100 => [{pay(30)}][{pay(20)}]debt = 50
refute a_step_may_hold_more: debt = 100 => [pay(30)]debt = 70
theorem from_the_start: loan => [{pay(10)}]debt = principal - 10
theorem never_negative: loan => [{pay(10)}](ok => debt >= 0)
theorem never_grows: loan => [(any where (ok))*]debt <= principal
satisfy paid_off: loan and principal = 100 and <pay(40)><pay(60)>(ok and debt = 0)

contract loyalty { clause third: always (count >= 3 => P(reward)) }
theorem counted: [order]count > old(count)
theorem never_below_zero: count = 0 => always count >= 0
theorem third_order: loyalty => [order . order . order]P(reward)
refute second_order: loyalty => [order . order]P(reward)

contract privacy { clause opt_in: always forall p: Person. !consent(p) => F(mail(p)) }
theorem at_first: privacy => F(mail("ann"))
theorem revoked: privacy => always [{revoke(?p)}]F(mail(p))
refute given: privacy => [give("ann")]F(mail("ann"))
theorem given_by_another: privacy => [{give("bob")}]F(mail("ann"))
theorem never_given: privacy => [(!give(_))*]F(mail("ann"))
satisfy may_mail: privacy and <give("ann")>P(mail("ann"))
