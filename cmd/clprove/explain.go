package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/clprove/clprove/internal/ui/english"
	"github.com/clprove/clprove/internal/ui/render"
)

type explainCmd struct {
	File     string `arg:"" help:"A .cl or .rcl file."`
	Contract string `placeholder:"NAME" help:"Read only this contract of the file."`
	judgeFlags
}

func (explainCmd) Help() string {
	return "The sentences come from the formulas alone. Compare them with the wording.\n\nExamples:\n\n\tclprove explain examples/sale.cl"
}

type explainedClause struct {
	Contract string          `json:"contract"`
	Name     string          `json:"clause"`
	Wording  string          `json:"wording,omitempty"`
	Reads    english.Passage `json:"reads"`
}

func (c *explainCmd) Run(_ context.Context, term *terminal) error {
	module, contracts, err := analysisFlags{Contract: c.Contract, judgeFlags: c.judgeFlags}.load(term, c.File)
	if err != nil {
		return err
	}
	reader, clauses := english.NewReader(module), []explainedClause{}
	for _, contract := range contracts {
		for _, clause := range contract.Clauses {
			clauses = append(clauses, explainedClause{contract.Name, clause.Name, clause.Text, reader.Clause(clause)})
		}
	}
	terms := reader.Terms()
	if c.JSON {
		return render.JSON(term.stdout, struct {
			Clauses []explainedClause `json:"clauses"`
			Terms   []english.Passage `json:"terms,omitempty"`
		}{clauses, terms})
	}
	return term.print(func(w io.Writer) {
		indented := func(text string) { render.Lines(w, "  "+strings.ReplaceAll(text, "\n", "\n  ")) }
		for i, clause := range clauses {
			if i > 0 {
				fmt.Fprintln(w)
			}
			heading := clause.Name
			if len(contracts) > 1 {
				heading = clause.Contract + "." + heading
			}
			if heading = term.style.Strong(render.Harmless(heading)); clause.Wording != "" {
				heading += " " + term.style.Faint(`"`+render.Harmless(clause.Wording)+`"`)
			}
			fmt.Fprintln(w, heading)
			indented(clause.Reads.String())
		}
		if terms != nil {
			fmt.Fprintf(w, "\n%s\n", term.style.Strong("where"))
		}
		for _, passage := range terms {
			indented(passage.String())
		}
	})
}
