action a, b, pay(amount: Real)
fact p
var x: Int
const k: Int

assume modal: [a]p               // error: a condition on one state
assume fine: done(a) => x > k
assume okay: ok                  // error: a condition on one state
assume past: x > old(x)          // error: a condition on one state
const moving: Int = x + 1        // error: cannot depend on the state
const loop: Int = loop + 1       // error: defined in terms of itself
var start: Int = 5               // error: needs updates
var debt: Real on pay(?n) := n   // error: needs its first value
var count: Int = 0 on pay(?n) := n // error: expected a value of sort Int
var twice: Int = 0 on a . b := 1 // error: takes a single step
var some: Int = 0 on pay(_) | a := 1 // error: write one `on` for each side
conflict a # a                   // error: would forbid `a` altogether
conflict a . b # b               // error: between single steps
define ping := pong
define pong := [a]ping           // error: defined in terms of itself
define b := p                    // error: already an action
define once(g: Step) := O(g)
define broken := nothing         // error: unknown name
theorem t1: once(a . b)          // error: must be a single Step
theorem t2: once                 // error: write once(g)
theorem quiet: broken and ping
contract c {
  clause one overrides two: O(a)
  clause two overrides one: O(b) // error: would override itself
  clause three overrides tow: p  // error: did you mean `c.two`?
  clause one: p                  // error: already declared
}
contract d {
  clause self: [a]d              // error: names its own contract
}
model m {
  state s { p, p }               // error: a value twice
  state s                        // error: two states named
  state t { k = 1 }              // error: same in every state
  state u { ok }                 // error: mark that step `violation`
  state v { x = x + 1 }          // error: cannot depend on a var
  state w { x > 1 }              // error: lists facts and values
  state idle { cl2007.O_a, cl2007.F_a } // error: no state has both
  s -> idel: a                   // error: did you mean `idle`?
  s -> t: a + b                  // error: the exact actions of one step
  s -> t: pay(_)                 // error: the exact actions of one step
}
model empty { }                  // error: needs a state
