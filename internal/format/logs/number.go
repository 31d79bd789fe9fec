package logs

import (
	"bytes"
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/text/currency"
	"golang.org/x/text/unicode/norm"

	"github.com/clprove/clprove/internal/trusted/monitor"
)

// A Decimal says which mark stands before the decimals of a number. The other may group thousands.
type Decimal string

// The marks. Without one, 1,250 is read as the other numbers of its log show, or else refused.
const (
	Point Decimal = "point"
	Comma Decimal = "comma"
)

// A numberReader knows how the numbers of one log are written.
type numberReader struct {
	given        Decimal
	point, comma bool   // some number has shown this to be the mark
	semicolons   bool   // stand between the cells, so the mark may well be a comma
	commas       bool   // stand between the cells, so it is hardly the mark
	presumed     string // a number such as 1.250, taken to have a decimal point
	currency     string
}

// number reads a field as an Int or a Real.
func (v *vocabulary) number(f field, whole bool) (value monitor.Value, err error) {
	value, plain := parseNumber(f.text)
	if f.form == loose && (!plain || !v.acceptsPoint(f.text)) {
		value, err = v.amount(f.text, whole)
	} else if !plain {
		err = fmt.Errorf("`%s` is not a number", short(f.text))
	}
	if err == nil && whole && !value.IsWhole() {
		err = fmt.Errorf("`%s` is not a whole number", short(f.text))
	}
	return value, err
}

// acceptsPoint reports whether any point in a plain number is surely the decimal mark.
func (v *vocabulary) acceptsPoint(text []byte) bool {
	point := bytes.IndexByte(text, '.')
	if point < 0 || v.given == Point {
		return true
	}
	sure := v.given == "" && len(text)-point != len(".000")
	v.point = v.point || sure
	return sure
}

// lazily compiles a pattern when it is first used, which spares every other command the time.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const currencySign = `([A-Z]{0,2}\p{Sc}|[A-Z]{3}|kr\.?|zł|Kč|Fr\.|円|元)?`

var (
	// dressed takes apart a number with its sign and its currency, which may each stand on either side.
	dressed = lazily(`^([-+(]?) ?` + currencySign + ` ?([-(]?)([\d.,](?:[\d.,' ]*\d)?(?:[eE][-+]?\d+)?)([-)]?) ?(%?)` + currencySign + `([-)]?)$`)
	// pointed matches digits whose decimal mark is a point, in any groups of thousands or of lakhs.
	pointed   = lazily(`^(\d*|[1-9]\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?([eE].*)?$`)
	signs     = strings.NewReplacer("−", "-", "–", "-", "’", "'")
	swapMarks = strings.NewReplacer(".", ",", ",", ".")
	ungroup   = strings.NewReplacer(",", "", " ", "", "'", "")
)

// amount reads a number as a spreadsheet shows it: -$1,250.00, (1.250,00 €) or 2%.
func (v *vocabulary) amount(text []byte, whole bool) (monitor.Value, error) {
	notNumber := fmt.Errorf("`%s` is not a number", short(text))
	parts := dressed().FindStringSubmatch(signs.Replace(norm.NFKC.String(string(text))))
	if parts == nil || parts[2] != "" && parts[7] != "" || !isCurrency(parts[2]+parts[7]) {
		return monitor.Value{}, notNumber
	}
	sign, currency, digits := parts[1]+parts[3]+parts[5]+parts[8], parts[2]+parts[7], parts[4]
	if sign != "" && sign != "+" && sign != "-" && sign != "()" {
		return monitor.Value{}, notNumber
	}
	read := func(digits string) (monitor.Value, bool) {
		value, ok := parseNumber([]byte(ungroup.Replace(digits)))
		return value, ok && pointed().MatchString(digits)
	}
	value, byPoint := read(digits)
	other, byComma := read(swapMarks.Replace(digits))
	mark := v.given
	switch {
	case !byPoint && !byComma:
		return value, notNumber
	case mark == Point && !byPoint || mark == Comma && !byComma:
		return value, fmt.Errorf("`%s` does not go with --decimal %s", short(text), mark)
	case mark != "" || byPoint && byComma && value == other:
	case !byComma:
		mark, v.point = Point, true
	case !byPoint:
		mark, v.comma = Comma, true
	default:
		if mark = v.likelyMark(digits, currency, whole && !value.IsWhole(), whole && !other.IsWhole()); mark == "" {
			return value, fmt.Errorf("`%s` is ambiguous; say with --decimal point or --decimal comma which mark stands before decimals", short(text))
		}
	}
	if mark == Comma {
		value = other
	}
	v.doubtAmount(text, currency)
	r := value.Rat()
	if sign == "-" || sign == "()" {
		r.Neg(r)
	}
	if parts[6] == "%" {
		r.Quo(r, big.NewRat(100, 1))
	}
	return monitor.Number(r), nil
}

// isCurrency tells the code of a currency from a unit or a multiplier, such as MIO.
func isCurrency(sign string) bool {
	_, err := currency.ParseISO(sign)
	return err == nil || len(sign) != len("EUR") || strings.ContainsFunc(sign, func(r rune) bool { return r < 'A' || r > 'Z' })
}

// likelyMark settles digits such as 1.250 or 1,250, if anything does.
func (v *vocabulary) likelyMark(digits, currency string, notPoint, notComma bool) Decimal {
	if strings.Contains(digits, ".") && !v.comma && !v.semicolons && (v.commas || v.order != DayFirst) && currency != "€" {
		v.presumed = digits
		return Point
	}
	if !v.point && !v.comma {
		v.lookAhead()
	}
	switch {
	case v.point && v.comma:
	case v.point:
		return Point
	case v.comma, notPoint:
		return Comma
	case notComma, v.commas && (currency == "$" || currency == "£"), v.surveying:
		return Point
	}
	return ""
}

func (v *vocabulary) doubtAmount(text []byte, currency string) {
	if v.comma && v.presumed != "" {
		v.doubts.tell(" decimal", "`%s`, in %s, has a decimal comma, but `%s` was read with a decimal point; give --decimal comma",
			short(text), v.here(), v.presumed)
	}
	if v.currency == "" {
		v.currency = currency
	} else if currency != "" && currency != v.currency && !v.ignores(currency, false) {
		v.doubts.tell(currency, "`%s`, in %s, is not in %s as earlier amounts are; give --ignore %s if they may be compared as they stand",
			short(text), v.here(), v.currency, shellWord(currency))
	}
}

// smallDigits is how many decimal digits always fit an int64.
const smallDigits = 18

// leadingInteger returns the small number with which a text starts, after any one space, and how many bytes that takes.
func leadingInteger(text []byte) (n int64, size int) {
	start := 0
	if len(text) > 0 && text[0] == ' ' {
		start = 1
	}
	for i := start; i < len(text) && i < smallDigits && text[i]-'0' <= 9; i++ {
		n, size = n*10+int64(text[i]-'0'), i+1
	}
	return n, size
}

// parseNumber reads a decimal, with or without an exponent, or a fraction.
func parseNumber(text []byte) (monitor.Value, bool) {
	digits, negative := text, len(text) > 0 && text[0] == '-'
	if negative {
		digits = text[1:]
	}
	if len(digits) == 0 || len(digits) > smallDigits {
		return parseLargeNumber(text)
	}
	num, den, point := int64(0), int64(1), false
	for i, c := range digits {
		switch {
		case c-'0' <= 9:
			num = num*10 + int64(c-'0')
			if point {
				den *= 10
			}
		case c == '.' && !point && 0 < i && i < len(digits)-1:
			point = true
		default:
			return parseLargeNumber(text)
		}
	}
	if negative {
		num = -num
	}
	if !point {
		return monitor.Integer(num), true
	}
	return monitor.Fraction(num, den), true
}

// anyNumber bounds the exponent, and longestNumber the digits, so that no entry takes long to
// read. A part of a fraction has no leading zero, which package big reads as octal.
var anyNumber = lazily(`^[-+]?((\d+(\.\d+)?|\.\d+)([eE][-+]?\d{1,3})?|(0|[1-9]\d*)/[1-9]\d*)$`)

const longestNumber = 800

func parseLargeNumber(text []byte) (monitor.Value, bool) {
	if len(text) > longestNumber || !anyNumber().Match(text) {
		return monitor.Value{}, false
	}
	r, _ := new(big.Rat).SetString(string(text))
	return monitor.Number(r), true
}
