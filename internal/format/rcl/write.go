package rcl

import (
	"fmt"
	"strings"

	"github.com/clprove/clprove/syntax"
)

// lineWidth is the length past which a conjunction is spread over several lines.
const lineWidth = 100

// Import returns an RCL contract as the text of a .cl file.
func Import(source *syntax.Source) (string, error) {
	file, err := Parse(source)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *syntax.PartyDecl:
			names := make([]string, len(d.Names))
			for i, name := range d.Names {
				names[i] = name.Text
			}
			fmt.Fprintf(&out, "party %s\n\n", strings.Join(names, ", "))
		case *syntax.ActionDecl:
			a := d.Actions[0]
			fmt.Fprintf(&out, "action %s", a.Name.Text)
			if len(a.Params) > 0 {
				fmt.Fprintf(&out, "(%s: Party, %s: Party) by %[1]s", a.By.Text, a.Params[1].Name.Text)
			}
			out.WriteString("\n")
		case *syntax.ConflictDecl:
			fmt.Fprintf(&out, "conflict %s # %s\n", d.Actions[0], d.Actions[1])
		case *syntax.ContractDecl:
			fmt.Fprintf(&out, "\ncontract %s {\n", d.Name.Text)
			for _, clause := range d.Clauses {
				fmt.Fprintf(&out, "  clause %s initially:\n    %s\n", clause.Name.Text, layout(clause.Body, "    "))
			}
			out.WriteString("}\n")
		}
	}
	return syntax.Format(syntax.NewSource(source.Name, out.String()))
}

// layout prints a formula whose first line is already indented, with one conjunct a line where it is long.
func layout(e *syntax.Expr, indent string) string {
	flat := e.String()
	if len(indent)+len(flat) <= lineWidth {
		return flat
	}
	nested := func(body *syntax.Expr) string {
		return "(\n" + indent + "  " + layout(body, indent+"  ") + "\n" + indent + ")"
	}
	switch e.Op {
	case syntax.Box:
		return "[" + e.Args[0].String() + "] " + nested(e.Args[1])
	case syntax.Always:
		return "always " + nested(e.Args[0])
	case syntax.Else:
		return e.Args[0].String() + " else " + nested(e.Args[1])
	case syntax.And:
		lines := make([]string, len(e.Args))
		for i, arg := range e.Args {
			lines[i] = layout(arg, indent)
			if arg.Op == syntax.Or {
				lines[i] = "(" + lines[i] + ")"
			}
		}
		return strings.Join(lines, "\n"+indent+"and ")
	}
	return flat
}
