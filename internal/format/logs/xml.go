package logs

import (
	"bytes"
	"io"

	"github.com/orisano/gosax"
)

// An xmlReader reads the tags and texts of a document. It expands no entities but the five of XML.
type xmlReader struct {
	sax   *gosax.Reader
	limit bounded
	lines int // that have been read to their end

	kind       uint8  // of the last event: a start, an end or a text
	name, rest []byte // of a tag: without its namespace, and its attributes; of a text, rest is all
	depth      int    // of the tag, from 1
	closing    bool   // the tag ends itself
}

func newXMLReader(text io.Reader) *xmlReader {
	x := &xmlReader{limit: bounded{input: text}}
	x.sax = gosax.NewReaderSize(&x.limit, 2*bufferSize)
	return x
}

// next reads a start tag, an end tag or a text, or returns [io.EOF] after the last end tag.
func (x *xmlReader) next() error {
	if x.kind == gosax.EventEnd {
		x.depth--
	} else if x.closing {
		x.kind, x.closing = gosax.EventEnd, false
		return nil
	}
	for {
		x.limit.used = 0
		event, err := x.sax.Event()
		x.kind, x.rest = event.Type(), event.Bytes
		x.lines += bytes.Count(x.rest, []byte("\n"))
		switch {
		case err == io.EOF || x.kind == gosax.EventEOF && x.depth != 0:
			return io.ErrUnexpectedEOF
		case err != nil && (isDamage(err) || x.limit.err == err):
			return err
		case err != nil:
			return invalidXML(err)
		case x.kind == gosax.EventEOF:
			return io.EOF
		case x.kind == gosax.EventStart:
			x.depth, x.closing = x.depth+1, bytes.HasSuffix(x.rest, []byte("/>"))
			fallthrough
		case x.kind == gosax.EventEnd:
			x.name, x.rest = gosax.Name(x.rest)
			x.name = x.name[bytes.IndexByte(x.name, ':')+1:]
			return nil
		case x.kind == gosax.EventText || x.kind == gosax.EventCData:
			return nil
		}
	}
}

func (x *xmlReader) starts(name string) bool {
	return x.kind == gosax.EventStart && string(x.name) == name
}

func (x *xmlReader) ends(name string) bool { return x.kind == gosax.EventEnd && string(x.name) == name }

// attributes appends the values of two attributes of the start tag to a buffer, and returns it and them.
func (x *xmlReader) attributes(buffer []byte, one, other string) (_, first, second []byte, err error) {
	for rest := x.rest; len(rest) > 0 && err == nil; {
		var a gosax.Attribute
		if a, rest, err = gosax.NextAttribute(rest); err != nil || len(a.Key) > 0 && len(a.Value) < len(`""`) {
			return buffer, nil, nil, mistakef(nil, "this is not valid XML: the attribute `%s` has no value in quotes", short(a.Key))
		}
		if len(a.Key) == 0 {
			break
		} else if string(a.Key) == one {
			buffer, first, err = unescape(buffer, a.Value[1:len(a.Value)-1])
		} else if string(a.Key) == other {
			buffer, second, err = unescape(buffer, a.Value[1:len(a.Value)-1])
		}
	}
	return buffer, first, second, err
}

// appendText appends the text that has just been read, if that is what it was.
func (x *xmlReader) appendText(buffer []byte) (_ []byte, err error) {
	if x.kind == gosax.EventCData {
		buffer = append(buffer, bytes.TrimSuffix(bytes.TrimPrefix(x.rest, []byte("<![CDATA[")), []byte("]]>"))...)
	} else if x.kind == gosax.EventText {
		buffer, _, err = unescape(buffer, x.rest)
	}
	return buffer, err
}

func unescape(buffer, text []byte) (_, plain []byte, err error) {
	start := len(buffer)
	buffer = append(buffer, text...)
	if plain, err = gosax.Unescape(buffer[start:]); err != nil {
		return buffer, nil, invalidXML(err)
	}
	return buffer[:start+len(plain)], plain, checkEncoding(plain)
}

func invalidXML(err error) error { return mistakef(nil, "this is not valid XML: %v", err) }

// declaredEncoding returns what the declaration at the head of a document says, or "".
func declaredEncoding(head []byte) string {
	declaration, _, _ := bytes.Cut(head[len("<?xml"):], []byte("?>"))
	_, name, _, _ := (&xmlReader{rest: declaration}).attributes(nil, "encoding", "")
	if bytes.HasPrefix(bytes.ToLower(name), []byte("utf")) { // it has just been read as ASCII, so it is not UTF-16
		return ""
	}
	return string(name)
}
