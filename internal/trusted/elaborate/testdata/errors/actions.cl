action a, b, pay(amount: Real), give(to: Party)
fact p
party client
define check := p?

theorem t1: O(a*)                     // error: * cannot stand under O, P or F
theorem t2: [a* & b]p                 // error: * cannot stand under & or !
theorem t3: [!(a*)]p                  // error: write (!a)*
theorem t4: [!p?]p                    // error: write (!p)?
theorem t5: [!check]p                 // error: write (!p)?
theorem t6: O(a . p?)                 // error: a test needs a step after it
theorem t7: F(!(a . b))               // error: ! of a sequence
theorem t8: [{a} & b]p                // error: list every action inside the braces
theorem t9: cl2007.O(!a & b)          // error: in this semantics a step
theorem t10: cl2007.[any & b]p        // error: ! and any cannot stand under &
theorem t11: O(pay)                   // error: write pay(amount), or pay(_) for any
theorem t12: O(a(1))                  // error: takes no arguments
theorem t13: O(a) (+) P(b)            // error: two obligations or two permissions
theorem t14: F(a) (+) F(b)            // error: two obligations or two permissions
theorem t15: O(a) (+) O(b) else p     // error: write O(a + b) else A
theorem t16: mu Z. !Z                 // error: even number of negations
theorem t17: nu Z. [Z? . a]p          // error: even number of negations
theorem t18: nu Z. Z = p              // error: even number of negations
theorem t19: O((a . b) | a)           // error: | joins single steps
theorem t20: done(a + b)              // error: a single step must stand here
theorem t21: [(a . b) where (p)]p     // error: `where` follows a single step
theorem t22: P(a) else O(b)           // error: takes no `else`
theorem t23: O(a) eventually else p   // error: no deadline to miss
theorem t24: F(a) within 3 days       // error: write F(a) for 30 days
theorem t25: O(a) for 3 days          // error: `for` goes with F and P
theorem t26: F(a) for 3 steps         // error: write a time here
theorem t27: O(a) within 0 steps      // error: from 1 to
theorem t28: O(a) by 3 days           // error: write `within 3 days`
theorem t29: O(a) within (-1) days    // error: cannot be negative
theorem t30: O(pay(?x + 1))           // error: whole argument of an action
theorem t31: [!pay(?x)]O(pay(x))      // error: `x` has no value here
theorem t32: [pay(?x) + a]O(pay(x))   // error: `x` has no value here
theorem t33: O(pay(?x)) else O(pay(x)) // error: `x` has no value here
theorem t34: O(pay(?x) . pay(x))      // error: only in its own step
theorem t35: [pay(?x) . give(?x)]p    // error: of sort Party here and Real before
theorem t36: O(_)                     // error: write `any`
theorem t37:
  p and [a]p and
  [b]O(b*)                            // error: * cannot stand
theorem fine: [(!a)*]O(p? . a) and F(pay(?x) . pay(x))
