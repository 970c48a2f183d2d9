package runlog

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	encodings "golang.org/x/text/encoding/unicode"

	"tfrepair/internal/refusal"
)

// The reasons for which a file is not read as a log.
const (
	ErrZipped     refusal.Reason = "the log is a zip archive"
	ErrCompressed refusal.Reason = "the log is compressed"
	ErrNotText    refusal.Reason = "the log is not text"
)

// decode returns the input as UTF-8. PowerShell's > writes UTF-16, and the byte-order mark may be missing if the start
// of the log was cut off.
func decode(r io.Reader) (io.Reader, error) {
	in := bufio.NewReaderSize(r, 64<<10)
	head, err := in.Peek(256)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("reading the log: %w", err)
	}
	var zeros [2]int // at even and at odd offsets
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case bytes.HasPrefix(head, []byte("\xff\xfe")), zeros[0] == 0 && zeros[1] > len(head)/4:
		return encodings.UTF16(encodings.LittleEndian, encodings.UseBOM).NewDecoder().Reader(in), nil
	case bytes.HasPrefix(head, []byte("\xfe\xff")), zeros[1] == 0 && zeros[0] > len(head)/4:
		return encodings.UTF16(encodings.BigEndian, encodings.UseBOM).NewDecoder().Reader(in), nil
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return nil, ErrZipped.Errorf(
			"the log is a zip archive: unpack it, or pass it with --plan if it is a saved plan")
	case bytes.HasPrefix(head, []byte("\x1f\x8b")):
		return nil, ErrCompressed.Errorf("the log is compressed: unpack it with gunzip")
	case zeros[0]+zeros[1] > len(head)/8:
		return nil, ErrNotText.Errorf("the log is not text: it must be the output of terraform plan or terraform apply")
	}
	return in, nil
}

// A lineSplitter splits at LF, CR and CRLF, and skips lines over MaxLine.
type lineSplitter struct {
	afterCR  bool
	overlong bool // in the middle of such a line
	skipped  bool
}

// next is a bufio.SplitFunc.
func (s *lineSplitter) next(data []byte, atEOF bool) (advance int, line []byte, err error) {
	for advance < len(data) {
		rest := data[advance:]
		end := bytes.IndexAny(rest, "\r\n")
		if end < 0 && len(rest) > MaxLine {
			s.overlong, s.skipped, s.afterCR = true, true, false
			return len(data), nil, nil
		}
		if end < 0 {
			if atEOF && !s.overlong {
				return len(data), rest, nil
			}
			break
		}
		if s.afterCR && string(rest) == "\r" && !atEOF {
			break // the next byte decides
		}
		// CR CR LF, which results from converting line endings twice, ends only one line.
		sameBreak := s.afterCR && (rest[0] == '\n' || bytes.HasPrefix(rest, []byte("\r\n")))
		dropped := s.overlong || end > MaxLine || sameBreak
		s.skipped = s.skipped || end > MaxLine
		s.overlong, s.afterCR = false, rest[end] == '\r'
		advance += end + 1
		if !dropped {
			return advance, rest[:end], nil
		}
	}
	return advance, nil, nil
}

// printable removes terminal escapes and other characters that do not print.
func printable(s string) string {
	s = strings.ToValidUTF8(s, "\ufffd")
	if strings.ContainsRune(s, ansi.ESC) {
		s = ansi.Strip(s)
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\u00a0': // web pages use non-breaking spaces for indentation
			return ' '
		case r == '\ufeff', unicode.IsControl(r) && r != '\n' && r != '\t':
			return -1
		}
		return r
	}, s)
}

// keep returns a trimmed, printable copy of at most limit bytes.
func keep(s string, limit int) string {
	s = strings.TrimSpace(printable(s))
	return strings.Clone(strings.ToValidUTF8(s[:min(len(s), limit)], ""))
}
