package parse

import (
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
)

func (p *parser) number() *Expr {
	text := strings.ToLower(p.next().text)
	first := p.at - 1
	e, bits := p.node(first, Number, ""), 32
	e.Type = &Type{Name: "int"}
	if digits, long := strings.CutSuffix(text, "l"); long {
		text, bits, e.Type.Name = digits, 64, "long"
	}
	n, whole := new(big.Int).SetString(strings.ReplaceAll(text, "_", ""), 0)
	switch decimal := text[0] != '0'; {
	case !whole && strings.ContainsAny(text, ".efdp"):
		return p.node(first, Refused, "floating-point numbers")
	case !whole:
		fail(e.Span, "this is no number")
	case !decimal && n.BitLen() == bits:
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(bits)))
	case n.BitLen() < bits || n.BitLen() == bits && n.TrailingZeroBits() == uint(bits-1) && p.token(first-1).text == "-":
	case p.token(first).jml:
		e.Type.Name = `\bigint`
	default:
		fail(e.Span, "this number is too large for %s", e.Type.Name)
	}
	e.Value = n
	return e
}

func (p *parser) quoted() *Expr {
	text := p.next().text
	first := p.at - 1
	e := p.node(first, String, "")
	if strings.HasPrefix(text, `"""`) {
		return p.node(first, Refused, "a text block")
	}
	for rest := []rune(text[1 : len(text)-1]); len(rest) > 0; {
		c, length := rest[0], 1
		if c == '\\' {
			if c, length = escape(string(rest[1:min(len(rest), 12)])); length == 0 {
				fail(e.Span, "this literal has an escape that cannot be read")
			}
			e.Chars = append(e.Chars, uint16(c))
		} else {
			e.Chars = utf16.AppendRune(e.Chars, c)
		}
		rest = rest[length:]
	}
	if text[0] == '\'' {
		if len(e.Chars) != 1 {
			fail(e.Span, "a char holds one character")
		}
		e.Kind, e.Type, e.Value = Number, &Type{Name: "char"}, big.NewInt(int64(e.Chars[0]))
	}
	return e
}

// escape reads what follows a backslash, and returns the length with that, or 0.
func escape(s string) (c rune, length int) {
	if i := strings.IndexByte(`btnfrs"'\`, s[0]); i >= 0 {
		return rune("\b\t\n\f\r \"'\\"[i]), 2
	}
	if hex := strings.TrimLeft(s, "u"); hex != s && len(hex) >= 4 {
		if n, err := strconv.ParseUint(hex[:4], 16, 16); err == nil && n != '\\' && n != '"' { // Java reads those as syntax
			return rune(n), len(s) - len(hex) + 5
		}
	}
	for digits := min(3, len(s)); digits > 0; digits-- {
		if n, err := strconv.ParseUint(s[:digits], 8, 8); err == nil {
			return rune(n), digits + 1
		}
	}
	return 0, 0
}
