package await

import (
	"context"
	"errors"
	"io"
	"testing"
)

func TestResultComesThrough(t *testing.T) {
	if n, err := Result(t.Context(), func() (int, error) { return 7, io.EOF }); n != 7 || err != io.EOF {
		t.Errorf("got %d, %v", n, err)
	}
}

func TestStuckWorkIsLeftBehind(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cause := errors.New("enough")
	_, err := Result(ctx, func() (int, error) {
		cancel(cause)
		<-t.Context().Done()
		return 0, nil
	})
	if err != cause {
		t.Errorf("got %v", err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if fault := recover(); fault != "fault" {
			t.Errorf("recovered %v", fault)
		}
	}()
	Result(t.Context(), func() (int, error) { panic("fault") })
}
