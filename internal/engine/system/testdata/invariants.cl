// Claims whose invariants, or whose long runs, must be found.
sort RM
action up, down, prepare(r: RM), refuse(r: RM), commit, abort, hearc(r: RM), heara(r: RM)
system s {
  var x, y: Int = 0
  on up { x := x + 2; y := y + 1 }
  on down when y > 0 { x := x - 2; y := y - 1 }
}
theorem lin: s |= always x >= 0
theorem odd: s |= always x != 7
refute far: s |= always x < 200
theorem box: s |= always [down]x >= 0
system tpc {
  machine tm { state init, committed, aborted
    init -> committed: commit when forall r: RM. r@prepared
    init -> aborted: abort }
  machine rm foreach RM { state working, prepared, done, undone
    working -> prepared: prepare(this)
    working -> undone: refuse(this)
    prepared -> done: hearc(this) when tm@committed
    working, prepared -> undone: heara(this) when tm@aborted }
}
theorem agree: tpc |= always forall a, b: RM. !(a@done and b@undone)
action a1, a2, a3, a4, b1, b2, b3, b4, aspin, bspin
system pet {
  machine sh {
    var turn: Int = 0
    on a2 { turn := 1 }
    on b2 { turn := 0 }
  }
  machine p {
    var flag: Bool = false
    state idle, set, wait, cs
    idle -> set: a1 { flag := true }
    set -> wait: a2
    wait -> cs: a3 when !q.flag or sh.turn = 0
    cs -> idle: a4 { flag := false }
  }
  machine q {
    var flag: Bool = false
    state idle, set, wait, cs
    idle -> set: b1 { flag := true }
    set -> wait: b2
    wait -> cs: b3 when !p.flag or sh.turn = 1
    cs -> idle: b4 { flag := false }
  }
}
theorem mutex: pet |= always !(p@cs and q@cs)
theorem live: pet |= always (p@wait => eventually p@cs)
