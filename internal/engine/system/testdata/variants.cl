// A variant replaces transitions event by event, even those written with `|`.

action a, b

system base {
  var x: Int = 0
  on a | b { x := 1 }
}

system first extends base { on a { x := 0 } }
system second extends base { on b { x := 0 } }
system both extends first { on a | b { x := 2 } }

theorem first_replaced: first |= [a]x = 0 and <b>x = 1
theorem second_replaced: second |= <a>x = 1 and [b]x = 0
theorem both_replaced: both |= [a]x = 2 and [b]x = 2
refute still_moves: first |= always x = 0
