package runlog

import (
	"encoding/json"
	"strings"
)

// An event is one line of a -json stream.
type event struct {
	Type       string `json:"type"`
	Diagnostic struct {
		Severity Severity `json:"severity"`
		Summary  string   `json:"summary"`
		Detail   string   `json:"detail"`
		Address  string   `json:"address"`
		Range    struct {
			Filename string `json:"filename"`
			Start    struct {
				Line int `json:"line"`
			} `json:"start"`
		} `json:"range"`
		Snippet struct {
			Context string `json:"context"`
		} `json:"snippet"`
	} `json:"diagnostic"`
	Hook struct {
		Resource struct {
			Addr string `json:"addr"`
		} `json:"resource"`
		Action string `json:"action"`
		ID     string `json:"id_value"`
	} `json:"hook"`
}

var (
	eventActions  = map[string]action{"create": create, "delete": destroy}
	eventStatuses = map[string]status{
		"apply_start": started, "apply_progress": started, "apply_complete": completed, "apply_errored": failed,
	}
)

// readEvent reports whether the line, after any prefix, was an event.
func (b *builder) readEvent(line string) bool {
	before, _, ok := strings.Cut(line, `"@level"`)
	if !ok {
		return false
	}
	start := strings.IndexByte(before, '{')
	var e event
	if start < 0 || json.NewDecoder(strings.NewReader(line[start:])).Decode(&e) != nil || e.Type == "" {
		return false
	}
	b.recognised = true
	if a, s := eventActions[e.Hook.Action], eventStatuses[e.Type]; a != 0 && s != 0 {
		b.addProgress(e.Hook.Resource.Addr, a, s, e.Hook.ID)
	}
	if in := e.Diagnostic; in.Severity == Error || in.Severity == Warning {
		d := Diagnostic{
			Severity: in.Severity, Summary: in.Summary, Detail: in.Detail, Address: in.Address,
			File: in.Range.Filename, Line: in.Range.Start.Line,
		}
		d.placeInBlock(in.Snippet.Context)
		b.addDiagnostic(d)
	}
	return true
}
