// Package logic holds the terms, actions and formulas of CL, and their
// translation into Cμ. It is trusted, and has neither a parser nor a printer.
//
// All three are values of one hash-consed type, [Expr], so equal expressions
// are the same pointer. Binders are nameless: a variable counts the binders
// between itself and its own.
//
// An Expr keeps the form that the user wrote. [Translate] gives its meaning as
// a core formula, which is what the kernel, the search and the evaluator read.
package logic
