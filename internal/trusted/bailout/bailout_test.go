package bailout_test

import (
	"io"
	"testing"

	"github.com/clprove/clprove/internal/trusted/bailout"
)

func TestOnlyABailoutBecomesAnError(t *testing.T) {
	try := func(work func()) (caught, fault error) {
		defer bailout.Contain(func(err error) { fault = err })
		defer bailout.Catch(&caught)
		work()
		return nil, nil
	}
	if caught, fault := try(func() { bailout.Must(0, io.EOF) }); caught != io.EOF || fault != nil {
		t.Errorf("a bailout gave %v and %v", caught, fault)
	}
	if caught, fault := try(func() { panic(io.EOF) }); caught != nil || fault == nil {
		t.Errorf("a fault gave %v and %v", caught, fault)
	}
}
