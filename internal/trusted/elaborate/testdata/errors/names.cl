party client
enum Level { low, high }
sort Invoice
var traffic: Int
var level: Level
fact busy
action notify, pay(amount: Real) by client
contract isp { clause delayed: O(notify) }
model shop { state idle }

theorem t1: O(notfiy)            // error: did you mean `notify`?
theorem t2: trafic > 1           // error: did you mean `traffic`?
theorem t3: Busy and             // error: did you mean `busy`?
  late and                       // error: declare it, as in `fact late`
  [wait]busy                     // error: declare it with `action wait`
theorem t4: isp.delyed           // error: did you mean `isp.delayed`?
theorem t5: cl2008.O(notify)     // error: did you mean `cl2007`?
theorem t6: cl2007.oblig(notify, busy) // error: did you mean `oblige`?
theorem t7: notify               // error: write done(notify)
theorem t8: O(busy)              // error: write busy? to test
theorem t9: traffic              // error: expected a formula, but this is a value of sort Int
theorem t10: level = 1           // error: expected a value of sort Level
theorem t11: level = "hihg"      // error: did you mean `high`?
theorem t12: traffic div 0.5 = 1 // error: expected a value of sort Int
theorem t13: O(pay("x"))         // error: this is a string
theorem t14: O_notify            // error: standard has no marks
theorem t15: shop                // error: write shop |= A
theorem t16: shpo |= busy        // error: did you mean `shop`?
satisfy t17: shop |= busy        // error: takes a formula
theorem t18(x: Int, x: Int): busy // error: two parameters named `x`
theorem t19: forall α: Action. busy // error: only a define or a claim
theorem t20: forall n: Itn. busy // error: did you mean `Int`?
theorem t21: (if O(notify) then 1 else 2) = 1 // error: a term cannot hold a modality
theorem t1: busy                 // error: already declared
fact traffic                     // error: already declared
fact ok                          // error: built in
sort Real                        // error: built in
action refund by provider        // error: declare it with `party provider`
action raise by low              // error: not a party
action tip(n: Int) by n          // error: names no party
semantics standard               // error: first in the file
