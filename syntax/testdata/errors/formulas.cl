theorem a: p <=> q <=> r        // error: `<=>` does not chain
theorem b: 1 < x <= 3           // error: `<=` does not chain
theorem c: x > 5.               // error: write 5.0
theorem d: x > .5               // error: write 0.5
theorem e: O(a and b)           // error: write a & b
theorem f: [a or b]p            // error: write a + b
theorem g: (p and q             // error: expected `)`, found `theorem`
theorem h: p and                // error: expected a formula or a term, found `theorem`
theorem i: O(a) within 3        // error: expected a unit
theorem j: O(a) within 2 fortnights // error: expected a unit
theorem k: (O(a)) else O(b)     // error: `else` comes straight after a norm
theorem l: p else O(b)          // error: `else` comes straight after a norm
theorem m: p, q                 // error: expected `|-`
theorem n: forall x. p          // error: as in `x: Int`
theorem o: mu O. p              // error: `O` is reserved
theorem p: O(pay(?x) where x)   // error: stands in brackets
theorem q: p q                  // error: expected an operator or a new declaration
theorem r: p $ q                // error: unexpected character U+0024
theorem s: name = “Ann”         // error: straight double quotes
theorem t: x – 1 > 0            // error: write a plain -
theorem u: name = "a\q"         // error: unknown escape
theorem v: name = "Ann          // error: no closing
theorem w: O(a) ends on b and p // error: write (A ends on g) and
theorem x: if p then O(a) else O(b) else O(c) // error: put each branch in brackets
theorem y: O()                  // error: expected an action
theorem z: f(a* + , p)          // error: expected an action
theorem fine: true
/* theorem last: p              // error: no closing
