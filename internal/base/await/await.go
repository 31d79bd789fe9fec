// Package await puts a time limit on work that takes no context, such as elaboration.
package await

import "context"

// Result returns what work does, or the cause if ctx ends first. The work then
// goes on unheeded, so it must not write to anything that the caller still uses.
func Result[T any](ctx context.Context, work func() (T, error)) (T, error) {
	done := make(chan func() (T, error), 1)
	go func() {
		defer func() {
			if fault := recover(); fault != nil {
				done <- func() (T, error) { panic(fault) }
			}
		}()
		value, err := work()
		done <- func() (T, error) { return value, err }
	}()
	select {
	case deliver := <-done:
		return deliver()
	case <-ctx.Done():
		var none T
		return none, context.Cause(ctx)
	}
}
