package runlog

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// An entry is one line of Terragrunt's --log-format json. Its message may have many lines.
type entry struct {
	Level   string `json:"level"`
	Unit    string `json:"working-dir"`
	Engine  string `json:"tf-path"`
	Message string `json:"msg"`
}

// entryIn returns the entry that a line contains after any prefix.
func entryIn(line string) (e entry, ok bool) {
	start := strings.Index(line, `{"time":`)
	if start < 0 {
		return e, false
	}
	if text, edge, _ := unwrap(line[:start] + "{"); text != "{" || edge != noEdge {
		return e, false // a provisioner or an error quotes it
	}
	return e, json.NewDecoder(strings.NewReader(line[start:])).Decode(&e) == nil && e.Level != ""
}

// isTerragrunts distinguishes Terragrunt's entries from those of other programs that log in the same format.
func (e entry) isTerragrunts() bool {
	return e.Engine != "" || strings.Contains(e.Message, failureCue) || strings.HasPrefix(e.Message, listingCue)
}

func (e entry) isEngineOutput() bool { return e.Level == "stdout" || e.Level == "stderr" }

func (e entry) lines() []string {
	lines := strings.Split(e.Message, "\n")
	if last := len(lines) - 1; last > 0 && printable(lines[last]) == "" {
		return lines[:last]
	}
	return lines
}

const (
	failureCue = "* Failed to execute "
	listingCue = "- Unit "
	// maxHead is how many bytes at the start of a line are searched for Terragrunt's prefix.
	maxHead = 512
)

var (
	levels      = []string{"STDOUT", "STDERR", "INFO ", "WARN ", "ERROR "}
	levelPrefix = regexp.MustCompile(`\d\d:\d\d:\d\d\.\d{3} (STDOUT|STDERR|INFO|WARN|ERROR) +(?:\[([^\]]+)\] )?`)
	// At the end of a run, Terragrunt repeats the errors of each unit between these two lines.
	failureStart = regexp.MustCompile(`^\* Failed to execute ".*" in (.+)$`)
	failureEnd   = regexp.MustCompile(`^exit status \d+$`)
	listing      = regexp.MustCompile(`(?:^|INFO +)- Unit (\S+)`)
)

// prefixOf returns the level and the unit of a line in Terragrunt's default format, as an entry with no message.
func prefixOf(line string) (e entry, ok bool) {
	head := line[:min(len(line), maxHead)]
	if !slices.ContainsFunc(levels, func(level string) bool { return strings.Contains(head, level) }) {
		return e, false
	}
	m := levelPrefix.FindStringSubmatch(colourRemains.ReplaceAllString(printable(head), ""))
	if m == nil {
		return e, false
	}
	return entry{Level: strings.ToLower(m[1]), Unit: m[2]}, true
}

// match applies a pattern to a line without its prefixes, if the line contains the cue.
func match(pattern *regexp.Regexp, cue, line string) []string {
	if !strings.Contains(line, cue) {
		return nil
	}
	text, edge, _ := unwrap(line[:min(len(line), maxText)])
	if edge != noEdge {
		return nil
	}
	return pattern.FindStringSubmatch(strings.TrimSpace(text))
}
