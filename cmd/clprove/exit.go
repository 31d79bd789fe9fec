package main

import "fmt"

// An exitStatus is what a command tells its caller. Returned as an error, it prints nothing.
type exitStatus int

const (
	exitHolds     exitStatus = 0 // every claim holds
	exitFalse     exitStatus = 1 // a false claim, a bad saved proof, a conflict or a violation
	exitBadInput  exitStatus = 2 // bad input or usage
	exitUndecided exitStatus = 3 // nothing is false, but something is undecided
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// and gives the status of two outcomes together: the graver one.
func (s exitStatus) and(t exitStatus) exitStatus {
	gravity := [...]int{exitHolds: 0, exitUndecided: 1, exitFalse: 2, exitBadInput: 3}
	if gravity[t] > gravity[s] {
		return t
	}
	return s
}
