package logs

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/trusted/monitor"
	"github.com/clprove/clprove/internal/trusted/spec"
	"github.com/clprove/clprove/logic"
	"github.com/clprove/clprove/syntax"
)

// A field is a value as a log writes it, without the space around it.
type field struct {
	text []byte
	form form
}

// A form is how a value is written, which limits the sorts that it can have.
type form uint8

const (
	loose   form = iota // a cell of a table, or a string: of any sort, as people write it
	bare                // as in a contract, without quotes
	quoted              // as in a contract, in quotes
	number              // a number by the rules of its format
	truth               // true or false by the rules of its format
	noValue             // a JSON array or object, or the error of a spreadsheet
)

// conventions are the ways in which one log writes what could be read in two.
type conventions struct {
	timeReader
	numberReader
}

func newConventions(format Format) conventions {
	return conventions{newTimeReader(format), numberReader{given: format.Decimal}}
}

// value reads a field as a value of a sort. The error continues a sentence.
func (v *vocabulary) value(f field, sort *logic.Sort) (monitor.Value, error) {
	switch {
	case f.form == noValue:
	case sort == logic.Date && f.form != truth:
		return v.day(f.text)
	case sort == logic.Time && f.form != truth:
		return v.instant(f.text)
	case (sort == logic.Int || sort == logic.Real) && f.form != quoted:
		return v.number(f, sort == logic.Int)
	case sort.Kind == logic.Opaque && f.form == bare:
		return monitor.Value{}, fmt.Errorf("`%s` has no quotes; write \"%[1]s\"", short(f.text))
	case sort.Kind == logic.Opaque && f.form != truth:
		return monitor.Text(v.text(f.text, sort)), nil
	case sort.Kind == logic.Enumerated:
		return v.member(f.text, sort)
	case sort == logic.Bool && f.form != quoted:
		switch strings.ToLower(v.mapped(string(f.text))) {
		case "true", "yes", "y", "on", "1", "1.0":
			return monitor.Truth(true), nil
		case "false", "no", "n", "off", "0", "0.0":
			return monitor.Truth(false), nil
		}
		return monitor.Value{}, fmt.Errorf("`%s` is neither true nor false; say which with --map %s", short(f.text), shellWord(short(f.text)+"=true"))
	}
	kind := [...]string{quoted: "a text", truth: "a truth value", noValue: "not a single value"}[f.form]
	return monitor.Value{}, fmt.Errorf("`%s` is %s", short(f.text), kind)
}

func (v *vocabulary) member(text []byte, sort *logic.Sort) (monitor.Value, error) {
	for _, member := range sort.Members {
		if member.Name == string(text) && len(v.renamed) == 0 {
			return monitor.Text(member.Name), nil
		}
	}
	if v.texts.members == nil {
		v.texts.members = map[*logic.Sort]*names{}
	}
	if v.texts.members[sort] == nil {
		v.texts.members[sort] = newNames(sort.Members)
	}
	for _, name := range []string{v.mapped(string(text)), string(text)} {
		if member := v.texts.members[sort].find(name); member != nil {
			return monitor.Text(member.Name), nil
		}
	}
	var all []string
	for _, member := range sort.Members {
		all = append(all, member.Name)
	}
	return monitor.Value{}, fmt.Errorf("`%s` is not one of %s; say which it means with --map", short(text), short(strings.Join(all, ", ")))
}

// recentTexts is how many values of opaque sorts are remembered, to share their memory and to compare their case.
const recentTexts = 1 << 13

// texts are the values of a log that are no numbers.
type texts struct {
	module  *spec.Module
	recent  []recentText // by the hash of the loose form
	members map[*logic.Sort]*names
}

type recentText struct {
	text    string
	sort    *logic.Sort
	hash    uint32
	written bool // the module has it, so it is never forgotten
}

// slot returns the place of a text, which is also that of the texts that differ from it only in case, width or a final point.
func (t *texts) slot(text []byte) (*recentText, uint32) {
	hash, high := uint32(0), byte(0)
	for _, c := range bytes.TrimSuffix(text, []byte(".")) {
		hash, high = hash*31+uint32(c|0x20), high|c
	}
	if high >= utf8.RuneSelf {
		hash = 0
		for _, c := range []byte(caseless(string(text))) {
			hash = hash*31 + uint32(c|0x20)
		}
	}
	return &t.recent[hash*0x9E3779B1>>16%recentTexts], hash
}

func caseless(text string) string {
	return strings.TrimSuffix(strings.ToLower(norm.NFKC.String(text)), ".")
}

// start remembers the texts that the contracts have in quotes.
func (t *texts) start() {
	t.recent = make([]recentText, recentTexts)
	var formulas []*logic.Expr
	for _, contract := range t.module.Contracts {
		formulas = append(formulas, contract.Formula())
	}
	for _, law := range t.module.Laws {
		formulas = append(formulas, law.Formula)
	}
	for e := range logic.Subexprs(formulas...) {
		if e.Op() == logic.OpText {
			slot, hash := t.slot([]byte(e.Head().Text))
			*slot = recentText{e.Head().Text, e.Sort(), hash, true}
		}
	}
}

// text reads a value of an opaque sort. Case tells such values apart, so two that differ in no more are a doubt.
func (v *vocabulary) text(written []byte, sort *logic.Sort) string {
	if v.texts.recent == nil {
		v.texts.start()
	}
	if meant, is := v.format.Map[string(written)]; is && (v.actions.exact[meant] == nil || caseless(meant) == caseless(string(written))) {
		written = []byte(meant)
	}
	slot, hash := v.texts.slot(written)
	if slot.text == string(written) {
		return slot.text
	}
	text := syntax.Plain(string(written))
	if slot.hash == hash && slot.sort == sort && slot.text != text && caseless(slot.text) == caseless(text) && !v.ignores(sort.Name, true) {
		v.doubts.tell(" case "+sort.Name, "`%s`, in %s, and `%s` count as two values of %s; make them one with --map %s, or give --ignore %[4]s if they are two",
			short(text), v.here(), short(slot.text), sort.Name, shellWord(short(text)+"="+short(slot.text)))
	}
	if !slot.written {
		*slot = recentText{text, sort, hash, false}
	}
	return text
}

// trim drops the space around a text, at no cost if there is plainly none.
func trim(text []byte) []byte {
	if n := len(text); n > 0 && int8(text[0]) > ' ' && int8(text[n-1]) > ' ' {
		return text
	}
	return bytes.TrimSpace(text)
}
