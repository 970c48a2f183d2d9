package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	tfjson "github.com/hashicorp/terraform-json"

	"tfrepair/internal/progress"
	"tfrepair/internal/terraform/tfdiags"
)

// A stream reads a command's output as it arrives: -json events, or plain text.
type stream struct {
	report progress.Listener
	echo   bool          // report each line as Output
	total  *atomic.Int64 // resources in state, once that is known; nil for no Refresh events

	partial     []byte
	diagnostics tfdiags.Diagnostics
	text        strings.Builder // the lines that were not events
	outline     planOutline
	refreshed   int
	refreshing  []refresh // oldest first
}

type refresh struct {
	address string
	since   time.Time
}

type eventJSON struct {
	Type       string            `json:"type"`
	Message    string            `json:"@message"`
	Diagnostic tfjson.Diagnostic `json:"diagnostic"`
	Outputs    map[string]struct {
		Sensitive bool
		Action    string
	} `json:"outputs"`
	Change struct {
		Action    string
		Resource  struct{ Addr string }
		Previous  struct{ Addr string } `json:"previous_resource"`
		Importing *struct{}
	} `json:"change"`
	Hook struct {
		Resource struct{ Addr string }
	} `json:"hook"`
}

func newStream(ctx context.Context) *stream {
	return &stream{report: func(event progress.Event) { progress.Report(ctx, event) }}
}

// Write implements io.Writer.
func (s *stream) Write(data []byte) (int, error) {
	s.partial = append(s.partial, data...)
	for {
		line, rest, whole := bytes.Cut(s.partial, []byte("\n"))
		if !whole {
			s.count()
			return len(data), nil
		}
		s.line(line)
		s.partial = rest
	}
}

// follow reads a file while a command writes it, until stop is called. Polling twenty times a second costs much
// less than waking for each line of a pipe.
func (s *stream) follow(path string) (stop func(), err error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		buffer := make([]byte, 256<<10)
		for last := false; !last; {
			select {
			case <-stopping:
				last = true
			case <-time.After(50 * time.Millisecond):
			}
			for n, _ := file.Read(buffer); n > 0; n, _ = file.Read(buffer) {
				_, _ = s.Write(buffer[:n])
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
		_ = file.Close()
		s.flush()
	}, nil
}

// flush reads a last line that has no newline.
func (s *stream) flush() {
	s.line(s.partial)
	s.partial = nil
}

var targetingWarning = regexp.MustCompile(`targeting is in effect|changes may be incomplete`)

func (s *stream) line(line []byte) {
	var event eventJSON
	if json.Unmarshal(line, &event) != nil || event.Type == "" {
		event.Message = string(line)
		s.text.WriteString(event.Message + "\n")
	}
	if len(line) > 0 {
		s.outline.add(&event)
	}
	switch address := event.Hook.Resource.Addr; event.Type {
	case "version", "outputs":
		return
	case "diagnostic":
		s.diagnostics = append(s.diagnostics, tfdiags.FromJSON(event.Diagnostic))
		if targetingWarning.MatchString(event.Message) {
			return // a repair uses -target deliberately
		}
	case "refresh_start":
		s.refreshing = append(s.refreshing, refresh{address, time.Now()})
	case "refresh_complete":
		s.refreshing = slices.DeleteFunc(s.refreshing, func(r refresh) bool { return r.address == address })
		s.refreshed++
	}
	if s.echo && strings.TrimSpace(event.Message) != "" {
		s.report(progress.Event{Kind: progress.Output, Text: event.Message})
	}
}

func (s *stream) count() {
	if s.total == nil || s.refreshed+len(s.refreshing) == 0 {
		return
	}
	event := progress.Event{Kind: progress.Refresh, Done: s.refreshed, Total: int(s.total.Load())}
	if len(s.refreshing) > 0 {
		event.Text, event.Since = s.refreshing[0].address, s.refreshing[0].since
	}
	s.report(event)
}
