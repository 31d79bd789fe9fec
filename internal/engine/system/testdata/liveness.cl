// What comes about in the end, and what is overridden.

sort Worker
const N: Int
action tick, stop, reset, go, a, b, put(n: Int), work(p: Worker), rest(p: Worker)

system nest {
  var i, j: Int = 0
  state outer, inner, halt
  outer -> inner: go when i < N { j := 0 }
  inner -> inner: tick when j < i { j := j + 1 }
  inner -> outer: reset when j >= i { i := i + 1 }
  outer -> halt: stop when i >= N
}
theorem nested: nest |= eventually nest@halt
theorem duty: nest |= O(stop) eventually
theorem dn: nest |= eventually done(stop)
theorem unt: nest |= i >= 0 until nest@halt
theorem ea: nest |= eventually always nest@halt
theorem terminates: nest |= mu Z. [any]Z
refute stuck: nest |= always eventually nest@outer
refute gone: nest |= always <any*>nest@outer

system lex {
  var x, y: Int
  initially x >= 0 and y >= 0
  on put(?n) when x > 0 and n >= 0 { x := x - 1; y := n }
  on tick when y > 0 { y := y - 1 }
}
theorem lexi: lex |= eventually (x = 0 and y = 0)

system req {
  var n: Int = 0
  state idle, busy, served
  idle -> idle: tick
  idle -> busy: put(?k) when k >= 0 { n := k }
  busy -> busy: a when n > 0 { n := n - 1 }
  busy -> served: b when n = 0
  served -> idle: reset
}
theorem resp: req |= always (req@busy => eventually req@served)
theorem resp2: req |= always [put(_)]O(b) eventually
theorem can: req |= always <any*>req@served
theorem two: req |= always (req@busy => <a*.b>true)
refute lazy: req |= eventually req@served
refute alt: req |= mu Y. nu Z. [tick]Y and [!tick]Z
theorem alt2: req |= nu Y. mu Z. [a]Z and [!a]Y

system many {
  machine w foreach Worker {
    var left: Int = 3
    state on_duty, off
    on_duty -> on_duty: work(this) when left > 0 { left := left - 1 }
    on_duty -> off: rest(this) when left = 0
    off -> on_duty: work(this) { left := 3 }
  }
}
theorem each: many |= always forall p: Worker. <any*>p@off
refute starve: many |= forall p: Worker. eventually p@off

system trap {
  state s, t
  s -> t: go
  t -> t: a | b
}
refute back: trap |= always <any*>trap@s

system count {
  var x: Int = 0
  on tick { x := x + 1 }
}
theorem ten: count |= eventually x = 10
theorem even: count |= <(tick.tick)*>x > 9

system drift {
  var x, y: Int = 30
  on a when x > 0 { x := x - 2; y := y + 1 }
  on b when y > 0 { y := y - 2; x := x + 1 }
  invariant x >= -1 and y >= -1
  decreases x + y
}
theorem stated: drift |= eventually (x <= 0 and y <= 0)

system pool {
  machine m foreach Worker {
    var x, y: Int = 30
    on work(this) when x > 0 { x := x - 2; y := y + 1 }
    on rest(this) when y > 0 { y := y - 2; x := x + 1 }
    invariant x >= -1 and y >= -1
    decreases x + y
  }
}
theorem stated_for_each: pool |= forall p: Worker. <any*>(p.x <= 0 and p.y <= 0)

system door {
  state shut, open
  shut -> open: go
  open -> shut: a
}
system ajar extends door { open -> open: a }
contract vault {
  clause closed: always F(a)
  clause rescue overrides closed: always [go]P(a)
}
theorem excused: door complies vault
refute not_twice: ajar complies vault

// No step has to take time.
system timed {
  on a
  automaton clock {
    timer t
    state early, late
    early -> late: t reaches 5 seconds
  }
}
refute zeno: timed |= eventually clock@late
