// Package bailout lets a deep recursion give up by a panic, which the exported
// function at its top turns back into an error. It is trusted.
package bailout

import "fmt"

type bailout struct{ err error }

// With abandons the work up to the nearest [Catch].
func With(err error) { panic(Of(err)) }

// Of returns what [With] panics with, for a place where the compiler must see the panic.
func Of(err error) any { return bailout{err} }

// Errorf is [With] for a new error.
func Errorf(format string, args ...any) { With(fmt.Errorf(format, args...)) }

// Must returns the value, or bails out with the error.
func Must[T any](value T, err error) T {
	if err != nil {
		With(err)
	}
	return value
}

// Catch, when deferred, stores the error of a bailout. Any other panic goes on.
func Catch(err *error) {
	if b, caught := only[bailout](recover()); caught {
		*err = b.err
	}
}

// CatchValue, when deferred, stores the value of a panic of type T. Any other panic goes on.
func CatchValue[T any](to *T) {
	if value, caught := only[T](recover()); caught {
		*to = value
	}
}

func only[T any](recovered any) (T, bool) {
	value, ok := recovered.(T)
	if !ok && recovered != nil {
		panic(recovered)
	}
	return value, ok
}

// Contain, when deferred, hands any panic to report as an [Internal] error, so that a fault in one job leaves the others unharmed.
func Contain(report func(error)) {
	switch fault := recover().(type) {
	case nil:
	case bailout:
		report(Internal(fault.err))
	default:
		report(Internal(fault))
	}
}

// Internal returns the error for a fault of clprove's own.
func Internal(fault any) error { return fmt.Errorf("internal error, please report it: %v", fault) }
