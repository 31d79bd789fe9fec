package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clprove/clprove/internal/base/await"
)

// minReadingTime lets an ordinary file be read under any --timeout, so that each of its claims is reported.
const minReadingTime = time.Second

// errSlowReading says that the input was not elaborated in its time.
var errSlowReading = errors.New("out of time while reading the input")

// readWithin gives the reading of the input as long as one claim has, since a short
// text can stand for a huge formula.
func readWithin[T any](limit timeLimit, read func() (T, error)) (T, error) {
	if limit == noTimeLimit {
		return read()
	}
	allowed := max(time.Duration(limit), minReadingTime)
	ctx, cancel := context.WithTimeoutCause(context.Background(), allowed, fmt.Errorf("%w, after %v", errSlowReading, allowed))
	defer cancel()
	return await.Result(ctx, read)
}
