// Liveness under fairness, with no invariant given.
sort Th
action work, spin, flip, take(t: Th), enter(t: Th), leave(t: Th)
system a { var n: Int = 3 var up: Bool = false
  on work when n > 0 { n := n - 1 }
  on spin {}
}
system b extends a { weakly fair work }
system c extends a {
  on flip { up := !up }
  on work when n > 0 and up { n := n - 1 }
  weakly fair work, flip }
system d extends c { strongly fair work }
refute unfair: a |= eventually n = 0
theorem fair: b |= eventually n = 0
theorem owed: b |= O(work) eventually
theorem nothing_else_is_left: b |= O(spin) eventually
refute weak_is_not_enough: c |= eventually n = 0
theorem again_and_again: c |= always eventually up
theorem strong_is: d |= eventually n = 0
theorem so_for_until: d |= n >= 0 until n = 0
system lock {
  machine g {
    var nxt, serving: Int = 0
    on take(_) { nxt := nxt + 1 }
    on leave(_) { serving := serving + 1 }
  }
  machine th foreach Th {
    var my: Int = 0
    state idle, wait, cs
    idle -> wait: take(this) { my := g.nxt }
    wait -> cs: enter(this) when my = g.serving
    cs -> idle: leave(this)
  }
  weakly fair enter, leave
}
theorem every_ticket_is_served: lock |= always forall t: Th. t@wait => eventually t@cs
theorem mutex: lock |= always forall s, t: Th. s@cs and t@cs => s = t

system sem {
  machine g { var free: Bool = true
    on enter(_) when free { free := false }
    on leave(_) { free := true } }
  machine th foreach Th {
    state idle, wait, cs
    idle -> wait: take(this)
    wait -> cs: enter(this)
    cs -> idle: leave(this)
  }
  weakly fair enter, leave
}
system turns extends sem { strongly fair enter }
refute starves: sem |= always forall t: Th. t@wait => eventually t@cs
theorem is_served: turns |= always forall t: Th. t@wait => eventually t@cs
