sort Door
action open(d: Door), close(d: Door), key(d: Door, code: Int)

system building {
  machine lock foreach Door {
    var secret: Int
    var unlocked: Bool = false
    var misses: Int = 0
    on key(this, ?code) {
      if code = secret { unlocked := true; misses := 0 } else { misses := misses + 1 }
    }
    on open(this) when unlocked
    on close(this) { unlocked := false }
  }

  signal alarm

  automaton guard foreach Door {
    timer ajar
    state shut, wide
    bad state left_open
    shut -> wide: open(this) { reset ajar }
    wide -> shut: close(this)
    wide -> left_open: ajar reaches 2 minutes sends alarm

    triple counts in shut: { c != this.secret } key(this, ?c) { this.misses = old(this.misses) + 1 }
    triple opens in shut: { true } key(this, _) { this.unlocked }
  }

  automaton siren {
    state quiet, ringing
    quiet -> ringing: alarm
  }
}

theorem counts: building |= counts
theorem open_means_unlocked: building |= always forall d: Door. d@wide => d.unlocked
theorem siren_when_bad: building |= always (bad <=> siren@ringing)
theorem in_time: building |= always forall d: Door. d@wide => d.ajar < 120
refute opens: building |= opens
refute never_rings: building |= always siren@quiet

// In a machine's guard, old(…) is the state that the step leaves, like all else.
system latch {
  var n: Int = 0
  on open(_) when old(n) = 0 { n := n + 1 }
}

refute latches: latch |= always n = 0
theorem once: latch |= always n <= 1
