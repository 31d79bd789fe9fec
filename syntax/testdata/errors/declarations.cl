action a, b,                    // error: expected a name, found `fact`
fact p, O_q                     // error: `O_q` is reserved
action other                    // error: `other` is reserved
action until                    // error: `until` is reserved
var x                           // error: expected `:` and a sort
import common                   // error: expected a string
conflict a, b                   // error: expected `#`
define f(x: Int) = x            // error: expected `:=`
fact q
clause stray: O(a)              // error: stands inside a contract
contract c {
  clause one: O({a} and b)      // error: joins formulas
  clause two: O(a)
  clause three O(a)             // error: expected `:`
  clause four: p and            // error: found `clause`
  clause five: O(b)
}
axioms l: p                     // error: expected a declaration
model m {
  state s { p q }               // error: expected `,` or `}`
  s -> s                        // error: or {} for none
  state t
}
contract open {
  clause one: O(a)              // error: expected `}`, found `theorem`
theorem after: p p              // error: expected an operator
semantics mine {
  steps loose                   // error: expected `contain` or `exact`
  O(α) = true                   // error: expected `:=`
}
