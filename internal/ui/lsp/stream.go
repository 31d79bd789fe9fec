package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/clprove/clprove/syntax"
)

// A stream carries messages. It answers one that is not JSON-RPC with an error and goes on, where the library's would hang up.
type stream struct {
	in      *textproto.Reader
	out     io.Writer
	writing sync.Mutex
}

func newStream(in io.Reader, out io.Writer) *stream {
	return &stream{in: textproto.NewReader(bufio.NewReader(in)), out: out}
}

// maxMessage leaves room for the largest file with every character escaped.
const maxMessage = 8 * syntax.MaxFileSize

func (s *stream) ReadObject(message any) error {
	for {
		header, err := s.in.ReadMIMEHeader()
		if err != nil {
			return err
		}
		length, err := strconv.ParseInt(header.Get("Content-Length"), 10, 64)
		if err != nil || length > maxMessage {
			return fmt.Errorf("a message has no Content-Length, or one above %d", maxMessage)
		}
		body, err := io.ReadAll(io.LimitReader(s.in.R, length))
		if err != nil {
			return err
		}
		mistake := json.Unmarshal(body, message)
		if mistake == nil {
			return nil
		}
		code := jsonrpc2.CodeParseError
		if json.Valid(body) {
			code = jsonrpc2.CodeInvalidRequest
		}
		reply := map[string]any{"jsonrpc": "2.0", "id": nil, "error": jsonrpc2.Error{Code: int64(code), Message: mistake.Error()}}
		if err := s.WriteObject(reply); err != nil {
			return err
		}
	}
}

func (s *stream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return jsonrpc2.VSCodeObjectCodec{}.WriteObject(s.out, message)
}

func (*stream) Close() error { return nil }
