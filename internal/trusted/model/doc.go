// Package model evaluates formulas on finite models. It is trusted: a goal is
// called refuted only on the word of [Refutes], and a model is said to satisfy a
// formula only on that of a [Checker].
//
// A formula is read at a transition, since done, ok and old speak of the step
// by which a state is reached. Truth has three values. What divides by zero, or
// quantifies over more numbers than can be tried, is undefined, and a verdict is
// given only if it is the same whatever the undefined parts are.
//
// The packages beneath this one are not trusted. They find, shrink and explain
// models, and come back here to have them checked.
package model
