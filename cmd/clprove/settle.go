package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/clprove/clprove"
	"github.com/clprove/clprove/internal/ui/render"
	"github.com/clprove/clprove/syntax"
)

// libraryFlags are shared by check and replay.
type libraryFlags struct {
	Quiet bool      `short:"q" help:"List only the claims that do not hold."`
	Jobs  uint16    `short:"j" placeholder:"N" help:"Claims to work on at once (default: one for each core)."`
	Shard shardFlag `placeholder:"I/N" help:"Take only part I of N of the claims. I may count from 0 or from 1."`
	JUnit string    `name:"junit" placeholder:"FILE" help:"Also write the results as a JUnit XML report."`
	claimFlags
}

type shardFlag clprove.Shard

// UnmarshalText reads the value of --shard.
func (s *shardFlag) UnmarshalText(text []byte) error {
	index, count, _ := strings.Cut(string(text), "/")
	i, badIndex := strconv.ParseUint(index, 10, 30)
	n, badCount := strconv.ParseUint(count, 10, 30)
	if badIndex != nil || badCount != nil || n == 0 || i > n {
		return errors.New("expected I/N with I at most N, such as 2/4")
	}
	*s = shardFlag{Index: int(i), Count: int(n)}
	return nil
}

// settle runs check or replay, and prints each result as it comes.
func (f libraryFlags) settle(term *terminal, files []*clprove.File, method func(clprove.Options) ([]clprove.Result, error)) error {
	if f.JUnit == "-" {
		return errors.New("--junit needs the name of a file")
	}
	var inputs []string
	for _, file := range files {
		inputs = append(inputs, file.Path, file.ProofPath)
	}
	if err := refuseOverwriting(f.JUnit, inputs...); err != nil {
		return err
	}
	options := f.options()
	options.Workers, options.Shard = int(f.Jobs), clprove.Shard(f.Shard)
	options.LeaveWitnesses = !f.Show && !f.JSON
	claims, inShard := 0, 0
	for _, file := range files {
		claims, inShard = claims+len(file.Claims), inShard+len(options.Shard.Claims(file))
		term.warnAll(file.Module)
	}
	if claims == 0 {
		return errors.New("there is nothing to check: no .cl file here has a theorem, a refute or a satisfy; to examine a contract, try `clprove conflicts` or `clprove lint`")
	}

	progress := term.startProgress(inShard)
	var heading *clprove.File
	options.OnResult = func(r clprove.Result) {
		progress.advance(func(w io.Writer) {
			if f.JSON || r.Skipped || f.Quiet && r.Status == clprove.Holds {
				return
			}
			if r.File.Path == "" {
				fmt.Fprintln(w, term.style.Strong(syntax.Printable(r.File.ProofPath+": "+r.File.Describe())))
			} else if r.File != heading && len(files) > 1 {
				fmt.Fprintln(w, term.style.Strong(syntax.Printable(r.File.Path)))
			}
			heading = r.File
			term.style.Claim(w, r, f.detail())
		})
	}
	results, err := method(options)
	err = errors.Join(err, progress.stop())

	for _, r := range results {
		term.warnOfVacuity(r)
	}
	if f.JSON {
		err = errors.Join(err, render.ResultsJSON(term.stdout, results, f.detail()))
	} else {
		fmt.Fprintln(term.stdout, term.style.Summary(results))
	}
	if f.JUnit != "" {
		err = errors.Join(err, term.writeTo(f.JUnit, func(w io.Writer) error { return render.JUnit(w, results) }))
	}
	if err != nil {
		return err
	}
	return statusOf(results)
}

// unreadable returns the error for files that could not be read. It is in the JUnit report too, so that no earlier report stands.
func (f libraryFlags) unreadable(term *terminal, paths []string, mistake error) error {
	if f.JUnit == "" || f.JUnit == "-" || refuseOverwriting(f.JUnit, paths...) != nil {
		return mistake
	}
	return errors.Join(mistake, term.writeTo(f.JUnit, func(w io.Writer) error { return render.JUnitMistake(w, mistake) }))
}

func statusOf(results []clprove.Result) (status exitStatus) {
	statuses := [...]exitStatus{clprove.Undecided: exitUndecided, clprove.Holds: exitHolds, clprove.Fails: exitFalse}
	for _, r := range results {
		status = status.and(statuses[r.Sealed.Status()])
	}
	return status
}

func (t *terminal) warnOfVacuity(r clprove.Result) {
	switch {
	case r.Vacuous == "":
	case r.File.Path == "":
		t.warnf("the goal is vacuous: %s", r.Vacuous)
	default:
		t.warnf("%s: %s is vacuous: %s", r.Claim.Span.Location(), r.Claim.Name, r.Vacuous)
	}
}
