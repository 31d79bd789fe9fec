package report

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/clprove/clprove"
)

// maxConflicts is how many conflicts of a contract a page draws.
const maxConflicts = 20

// Analyse looks for the conflicts of a contract.
func Analyse(ctx context.Context, module *clprove.Module, contract *clprove.Contract, options clprove.Options) Contract {
	found, refused := clprove.Conflicts(ctx, module, contract, clprove.ConflictOptions{Options: options, Limit: maxConflicts})
	found.Contract = contract
	return Contract{Report: found, Refused: refused, Traps: clprove.Traps(module, contract)}
}

// Follow checks a log, which was asked for with some flags. If that is interrupted, it returns what was found by then.
func Follow(ctx context.Context, watch clprove.Watch, flags []string) (*Log, error) {
	var names []string
	for _, input := range watch.Log.Inputs {
		names = append(names, filepath.Base(input.Name))
	}
	log := &Log{name: strings.Join(names, ", "), settings: flags}
	log.observe(&watch.Observer)
	run, err := clprove.Monitor(ctx, watch)
	if run == nil {
		return nil, err
	}
	log.monitor, log.Stopped = run.Monitor, err
	return log, nil
}
