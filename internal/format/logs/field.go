package logs

import (
	"bytes"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A field is a value as a log writes it.
type field struct {
	text []byte
	form form
}

// A form is how a value is written, which limits the sorts that it can have.
type form uint8

const (
	bare      form = iota // as in a contract, without quotes
	quoted                // as in a contract, in quotes
	cell                  // a cell of a table, or a JSON string: of any sort
	number                // a JSON number
	truth                 // JSON's true or false
	structure             // a JSON array or object
	localCell             // a cell between semicolons, whose number may have a decimal comma
)

// as reads the field as a value of a sort. The error continues a sentence.
func (f field) as(sort *logic.Sort) (monitor.Value, error) {
	switch {
	case f.form == localCell:
		return f.local(sort)
	case f.form == structure:
	case sort.Kind == logic.Opaque && f.form == bare:
		return monitor.Value{}, fmt.Errorf("`%s` has no quotes; write \"%[1]s\"", short(f.text))
	case sort.Kind == logic.Opaque && f.form != truth:
		return monitor.Text(syntax.Plain(string(f.text))), nil
	case sort.Kind == logic.Enumerated:
		return f.member(sort)
	case sort == logic.Bool && f.form != quoted && f.form != number:
		switch text := strings.ToLower(string(f.text)); {
		case text == "true" || f.form == cell && (text == "yes" || text == "1"):
			return monitor.Truth(true), nil
		case text == "false" || f.form == cell && (text == "no" || text == "0"):
			return monitor.Truth(false), nil
		}
		return monitor.Value{}, fmt.Errorf("`%s` is neither true nor false", short(f.text))
	case sort.Numeric() && f.form != quoted:
		value, ok := parseNumber(f.text)
		switch {
		case !ok && bytes.ContainsAny(f.text, ",'’ \u00a0\u202f") && bytes.ContainsAny(f.text, "0123456789"):
			return value, fmt.Errorf("`%s` is not a plain number; write a point for decimals, and no unit or separator of thousands", short(f.text))
		case !ok:
			return value, fmt.Errorf("`%s` is not a number", short(f.text))
		case sort == logic.Int && !value.IsWhole():
			return value, fmt.Errorf("`%s` is not a whole number", short(f.text))
		}
		return value, nil
	}
	kind := [...]string{quoted: "a text", number: "a number", truth: "a truth value", structure: "not a single value"}[f.form]
	return monitor.Value{}, fmt.Errorf("`%s` is %s", short(f.text), kind)
}

// local reads a cell as spreadsheets write it where the comma marks decimals, and the point may mark thousands.
func (f field) local(sort *logic.Sort) (monitor.Value, error) {
	if sort.Numeric() {
		if mayBeThousands().Match(f.text) {
			return monitor.Value{}, fmt.Errorf("`%s` is ambiguous between semicolons; write thousands with no separator, or add a 0 to the decimals", f.text)
		}
		if pointed := bytes.Replace(f.text, []byte(","), []byte("."), 1); anyNumber().Match(pointed) {
			f.text = pointed
		}
	}
	return field{f.text, cell}.as(sort)
}

var mayBeThousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[-+]?[1-9]\d{0,2}[.,]\d{3}$`) })

func (f field) member(sort *logic.Sort) (monitor.Value, error) {
	text := norm.NFC.Bytes(f.text)
	for _, member := range sort.Members {
		if member.Name == string(text) {
			return monitor.Text(member.Name), nil
		}
	}
	var names []string
	for _, member := range sort.Members {
		names = append(names, member.Name)
	}
	return monitor.Value{}, fmt.Errorf("`%s` is not one of %s", short(f.text), short([]byte(strings.Join(names, ", "))))
}

// smallDigits is how many decimal digits always fit an int64.
const smallDigits = 18

// parseNumber reads a decimal, with or without an exponent, or a fraction.
func parseNumber(text []byte) (monitor.Value, bool) {
	digits, negative := bytes.CutPrefix(text, []byte("-"))
	if len(digits) == 0 || len(digits) > smallDigits {
		return parseLargeNumber(text)
	}
	num, den, point := int64(0), int64(1), false
	for i, c := range digits {
		switch {
		case c == '.' && !point && 0 < i && i < len(digits)-1:
			point = true
		case c < '0' || c > '9':
			return parseLargeNumber(text)
		default:
			num = num*10 + int64(c-'0')
			if point {
				den *= 10
			}
		}
	}
	if negative {
		num = -num
	}
	return monitor.Fraction(num, den), true
}

// anyNumber bounds the digits and the exponent, so that no entry takes long to
// read. A part of a fraction has no leading zero, which package big reads as octal.
var anyNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?((\d{1,400}(\.\d{1,400})?|\.\d{1,400})([eE][-+]?\d{1,3})?|(0|[1-9]\d{0,399})/[1-9]\d{0,399})$`)
})

func parseLargeNumber(text []byte) (monitor.Value, bool) {
	if !anyNumber().Match(text) {
		return monitor.Value{}, false
	}
	r, _ := new(big.Rat).SetString(string(text))
	return monitor.Number(r), true
}
