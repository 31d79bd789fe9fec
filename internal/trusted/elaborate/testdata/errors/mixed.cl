// A syntax error hides neither the other errors, nor draws more of its own.
action a, b(n Int)               // error: expected `:`
fact busy
theorem quiet: O(a)
theorem loud: bsuy               // error: did you mean `busy`?
