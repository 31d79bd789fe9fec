// Each claim holds. It is vacuous just if its name says so.
action a, b, c, submit, begin(n: Int), finish
fact p

contract torn {
  clause x: always F(submit)
  clause y: always [a] O(b)
  clause z: always [a] F(b)
  clause v: always [c] O(b)
  clause w: always [c] F(b)
}
theorem apart_from_conflicts: torn => F(submit)
theorem one_side_of_a_conflict: torn => [c & !a] F(b) or <a>p or F(submit)
theorem vacuous_by_conflict: torn => !<a>p
theorem vacuous_by_second_conflict: torn => F(submit) and !<c>p

model m {
  state s0
  state s1
  s0 -> s1: a
}
theorem vacuous_in_model: m |= <b>true => p
theorem in_model: m |= <a>true => [b]false

procedure never(n: Int) requires n > n ensures false {}
procedure sometimes(n: Int) requires n > 0 {}
theorem vacuous_requires: correct(never)
theorem requires_something: correct(sometimes)

system stuck {
  var x: Int = 0
  on finish when x > 0
}
theorem vacuous_without_steps: stuck |= [finish]x = 7
theorem first_state: stuck |= x = 0

system s {
  var x: Int = 0
  on a { }
  on b { x := 1 }
}
theorem vacuous_fairness: s |= (always eventually done(b)) => eventually x = 99
theorem vacuous_first_premise: s |= x = 5 => always x = 5
theorem vacuous_inner_premise: s |= always (x > 1 => [a]x = 7)
theorem vacuous_for_each: s |= forall n: Int. always (n > 1 and x = n => [a]x = 7)
theorem inner_premise: s |= always (x = 1 => [a]x = 1)
theorem denial: s |= always (x > 1 => false)

system shop {
  component till {
    provided closed(n: Int) requires n > n ensures false from begin(n) to finish
    provided open(n: Int) requires n > 0 from begin(n) to finish
  }
}
theorem vacuous_service: correct(shop.till.closed)
theorem service: correct(shop.till.open)

system bank {
  component debts {
    var total: Int = -1
    invariant total >= 0
    provided get(): Int ensures result >= 0 assignable nothing { return total }
  }
  component dreams {
    var total: Int = 0
    invariant total >= 0
    provided wish() ensures total != total assignable total
  }
}
theorem vacuous_invariant: correct(bank.debts.get)
theorem vacuous_contract: consistent(bank.dreams)
