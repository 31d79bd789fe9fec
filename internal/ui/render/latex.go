package render

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/clprove/clprove/syntax"
)

// A derivation is cut into parts of at most this many levels and about this many characters across, so that each fits a page.
const (
	partHeight = 12
	partWidth  = 100
)

// LaTeX writes a finished proof as a document that needs only fontenc, amsmath, amssymb, geometry and graphicx.
func LaTeX(w io.Writer, title string, outline Outline) {
	t := &typesetter{
		Outline: outline, shared: outline.shared(), numbers: map[int]int{},
		token: regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\pL_][\pL\pM\pN_']*|<=>|=>| [<>]=? |!=|\(\+\)|(?s:.)`),
	}
	io.WriteString(w, `\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage{amsmath,amssymb,graphicx}
\usepackage[margin=2cm]{geometry}
\newcommand{\fit}[1]{\sbox0{$\displaystyle #1$}\ifdim\wd0>\linewidth\resizebox{\linewidth}{!}{\usebox0}\else\usebox0\fi}
\newenvironment{steps}{\begin{array}[b]{@{}c@{\,}l@{}}}{\end{array}}
\newcommand{\step}[2]{\\\cline{1-1}\rule{0pt}{2.6ex}#2&\raisebox{1.9ex}[0pt]{\scriptsize #1}}
\begin{document}
`)
	fmt.Fprintf(w, "\\section*{%s}\n", latexText(title))
	for _, a := range outline.Abbreviations {
		fmt.Fprintf(w, "\\[\\fit{%s := %s}\\]\n", t.formula(a.Name), t.formula(a.Formula))
	}
	t.name(len(outline.Steps) - 1)
	for n := 0; n < len(t.parts); n++ {
		fmt.Fprintf(w, "\\[\\fit{\\mathcal{D}_{%d}:\\quad\n%s}\\]\n", n+1, t.derivation(t.parts[n], partHeight, partWidth))
	}
	io.WriteString(w, "\\end{document}\n")
}

type typesetter struct {
	Outline
	shared  []int
	parts   []int       // the steps that have a display of their own
	numbers map[int]int // of those displays, by step
	token   *regexp.Regexp
}

func (t *typesetter) name(i int) string {
	if t.numbers[i] == 0 {
		t.parts = append(t.parts, i)
		t.numbers[i] = len(t.parts)
	}
	return fmt.Sprintf(`\mathcal{D}_{%d}`, t.numbers[i])
}

func (t *typesetter) derivation(i, height, width int) string {
	return "\\begin{steps}" + t.rows(i, height, width) + "\n\\end{steps}"
}

// rows writes a step beneath its premises. A lone premise shares its table, so that their reasons stand in one column.
func (t *typesetter) rows(i, height, width int) string {
	step := t.Steps[i]
	side := func(formulas []string) string { return t.formula(strings.Join(formulas, ", ")) }
	var premises []string
	for _, from := range step.From {
		switch room := width / len(step.From); {
		case height == 1 || t.shared[from-1] > 0 || len(step.From) > 1 && len([]rune(t.Steps[from-1].Sequent())) > room:
			premises = append(premises, t.name(from-1))
		case len(step.From) == 1:
			premises = append(premises, t.rows(from-1, height-1, room))
		default:
			premises = append(premises, t.derivation(from-1, height-1, room))
		}
	}
	return fmt.Sprintf("%s\n\\step{%s}{%s \\vdash %s}", strings.Join(premises, ` \qquad `), latexText(step.Rule), side(step.Left), side(step.Right))
}

func (t *typesetter) formula(text string) string {
	return t.token.ReplaceAllStringFunc(text, func(token string) string {
		switch symbol := latexSymbol(token); {
		case symbol != "":
			return symbol + " "
		case len(token) == 1 && !strings.ContainsAny(token, latexSpecial) && syntax.Printable(token) == token:
			return token
		case syntax.IsName(token) && !slices.Contains([]string{"ends", "on", "where", "within", "by", "for", "div", "mod"}, token), token == "any":
			return `\textit{` + latexText(token) + `}`
		case syntax.IsReserved(token) || syntax.IsName(token):
			return `\textsf{ ` + latexText(token) + ` }`
		}
		return `\text{` + latexText(token) + `}`
	})
}

// latexSymbol returns the mathematical sign for an operator or a Greek letter, or "".
func latexSymbol(token string) string {
	signs := [...][2]string{
		{"<=>", `\leftrightarrow`}, {"=>", `\rightarrow`}, {" <= ", `\le`}, {" >= ", `\ge`}, {" < ", "<"}, {" > ", ">"}, {"!=", `\ne`},
		{"<", `\langle`}, {">", `\rangle`}, {"!", `\neg`}, {"and", `\wedge`}, {"or", `\vee`}, {"(+)", `\oplus`},
		{"true", `\top`}, {"false", `\bot`}, {"always", `\Box`}, {"eventually", `\Diamond`}, {"next", `\bigcirc`},
		{"forall", `\forall`}, {"exists", `\exists`}, {"mu", `\mu`}, {"nu", `\nu`}, {"&", `\mathbin{\&}`}, {"|", `\mid`},
		{"{", `\{`}, {"}", `\}`}, {"⟦", `[\![`}, {"⟧", `]\!]`}, {"…", `\dots`},
		{"≤", `\le`}, {"≥", `\ge`}, {"≠", `\ne`},
	}
	for _, sign := range signs {
		if sign[0] == token {
			return sign[1]
		}
	}
	const letters = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
	if runes := []rune(token); len(runes) == 1 {
		if i := slices.Index([]rune(letters), runes[0]); i >= 0 {
			return `\` + strings.Fields(`alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau
				upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega`)[i]
		}
	}
	return ""
}

const latexSpecial = `#$%&_{}\^~"`

// latexText keeps text as text, whatever it holds.
func latexText(text string) string {
	var out strings.Builder
	for _, r := range syntax.Printable(text) {
		switch symbol := latexSymbol(string(r)); {
		case strings.ContainsRune(latexSpecial+"<>|", r):
			fmt.Fprintf(&out, `{\ttfamily\char%d}`, r)
		case r > '~' && symbol != "":
			out.WriteString(`\ensuremath{` + symbol + `}`)
		case r > '~' && !inT1(r):
			fmt.Fprintf(&out, `{\ttfamily[%U]}`, r)
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// inT1 reports whether LaTeX can set a letter beyond ASCII in the font encoding T1. Any other would stop it.
func inT1(r rune) bool {
	return 'À' <= r && r <= 'ž' && !strings.ContainsRune("×÷ĦħĸĿŀŉŦŧ", r)
}
