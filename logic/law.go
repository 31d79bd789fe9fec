package logic

// LawKind says where a law comes from.
type LawKind uint8

// The kinds of law.
const (
	Conflict   LawKind = iota // conflict a # b, or one pair of an `exclusive`: !done(a) or !done(b), for all arguments
	Assumption                // assume
	Evolution                 // how `now` or a kept variable changes along a step; it reads the previous state
)

// A Law is a formula without modalities that holds in every state of every
// model that counts. A goal is valid when it follows from the laws.
type Law struct {
	Name    string
	Kind    LawKind
	Formula *Expr
	Span    Place // nil if it is not written
	// Complete is nil if Formula says all there is to say. Otherwise Formula is
	// still true, but a state at which Complete is false may obey it and yet not be real.
	Complete *Expr
}

// A Place is a part of a source file.
type Place interface{ Location() string }

// An Assignment gives a variable, applied to its arguments, or a mark its value.
type Assignment struct{ Target, Value *Expr }
