sort Card
action go, pay(n: Int), ping(c: Card)
var outside: Int

procedure a(n: Int) { n := 1 } // error: a parameter keeps its value
procedure b(n: Int): Int { if n > 0 { return 1 } } // error: may come to its end without a result
procedure c { break } // error: `break` stands in a loop
procedure d { d() } // error: give it a contract with `decreases n`
procedure ping { pong() }
procedure pong decreases 1 { ping() } // error: call each other
procedure turn(x, y: array of Int) decreases 1 { turn(y, x) } // error: write `x` here
procedure idle(n: Int) decreases n // error: has no body, so it needs no measure
procedure two(x, y: array of Int) { x[0] := y[0] }
procedure e(x: array of Int) { two(x, x) } // error: by two names
procedure f(x: array of Bool, y: array of Int) { two(x, y) } // error: expected array of Int, but this is array of Bool
procedure g(x: array of Int) ensures x.size > 0 // error: has no `size`
procedure h(n: Int) requires old(outside) > n // error: is a variable of the file
procedure i(n: Int) ensures always n > 0 // error: no action, modality, norm
procedure j(s: set of Card, k: Card) { s[k] := true } // error: write s.add(x)

system base {
  component server {
    required log(n: Int)
    provided serve(n: Int): Bool needs log
    provided plain(n: Int): Bool
  }
  component client {
    required ask(n: Int): Bool
    required other_sort(n: Real): Bool
    required viewed(n: Int): Bool virtual full: Bool
  }
}

system k extends base { link l: client.other_sort -> server.plain } // error: the signatures do not match
system l extends base { link l: client.ask -> server.serve } // error: needs the service `log`, and no link provides it
system m extends base { link l: client.viewed -> server.plain } // error: no meaning to the virtual variable `full`
system n extends base { link l: client.ask -> server.log } // error: has no provided service `log`
system o extends base { link l: client.aks -> server.plain } // error: did you mean `ask`?

system p { state idle  idle -> idel: go } // error: did you mean `idle`?
system q { machine one { var x: Int } machine another { on go { one.x := 1 } } } // error: only its owner changes
system r { automaton w { var x: Int } on go when w.x > 0 } // error: belongs to an automaton
system s { timer t } // error: only an automaton has timers
system t { on pay } // error: takes 1 argument
system u { var n: Int  on pay(?n) } // error: would hide the variable
system v { lifecycle Card { var n: Int  on ping(?c) { c.n := 1 } } } // error: only its owner changes

assume silent: !done(go)
system w { on go }
theorem pruned: w |= always <go>true // error: may rule out steps or states
theorem nothing: correct(base.server.plain) // error: has no body to verify
