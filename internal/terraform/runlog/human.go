package runlog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The parts of a resource address. A name may contain a CI system's mask.
const (
	namePattern    = `[\pL_*][\pL\pN_*-]*`
	keyPattern     = `\[(?:[\d*]+|""?(?:[^"\\]|\\.)*""?)\]`
	modulePattern  = `(?:module\.` + namePattern + `(?:` + keyPattern + `)?\.)*`
	blockPattern   = `(?:data\.|ephemeral\.)?` + namePattern + `\.` + namePattern
	addressPattern = modulePattern + blockPattern + `(?:` + keyPattern + `|\.\d+)?`
)

var (
	headline = regexp.MustCompile(`^(?:##\[error\]|::error::)?(Error|Warning): (.*)`)
	// Terraform 0.11 listed its errors.
	listedError = regexp.MustCompile(`^\* (` + addressPattern + `): (.*)`)
	listHeading = regexp.MustCompile(`^\d+ error(?:\(s\)|s)? occurred:$`)

	progressLine = regexp.MustCompile(`(?:^|\s)(` + addressPattern + `)(?: \([^)]*\))?: ` +
		`(Creating\.\.\.|Still creating\.\.\.|Creation complete|` +
		`Destroying\.\.\.|Still destroying\.\.\.|Destruction complete|` +
		`Modifying\.\.\.|Still modifying\.\.\.|Modifications complete|` +
		`Importing from ID|Refreshing state\.\.\.|Reading\.\.\.|Read complete)(.*)`)
	shownID     = regexp.MustCompile(`\[id=(.*)\]$|\(ID: (.*)\)$`)
	outcomeLine = regexp.MustCompile(
		`^(?:Plan: \d+ to |No changes\. |Apply complete!|Destroy complete!|Planning failed\.)`)

	// debugLine matches a line that may appear inside a diagnostic but is not part of it.
	debugLine = regexp.MustCompile(`^(?:\[(?:TRACE|DEBUG|INFO|WARN|ERROR)\] +(?:[\w./-]+:|plugin)|` +
		`\[(?:TRACE|DEBUG)\]|At \S+:\d+ char:\d+|\+ (?:~+|CategoryInfo|FullyQualifiedErrorId|terraform |tofu ))`)
	// afterword matches a line that ends a diagnostic that is not in a box.
	afterword = regexp.MustCompile(`^(?:Releasing state lock|exit status \d+$|(?:ERROR|WARN|INFO) +\S|##\[|::\w+|` +
		`Stack trace from|goroutine \d+ |\* Failed to execute|` +
		`(?:Error: )?(?:Process completed with exit code|(?:Terraform|OpenTofu) exited with code))`)
)

type step struct {
	action action
	status status
}

var steps = map[string]step{
	"Creating...":          {create, started},
	"Still creating...":    {create, started},
	"Creation complete":    {create, completed},
	"Destroying...":        {destroy, started},
	"Still destroying...":  {destroy, started},
	"Destruction complete": {destroy, completed},
	"Importing from ID":    {importCommand, started},
}

// cues are a fast filter: every relevant line outside a diagnostic contains one of them. Most lines of a long log
// contain none, so the regular expressions need not run on them.
var cues = []string{"Error", "Warning", "...", "complete", "Plan", "No changes", "panic: ", "* ", "╷", "╖", "À", "·"}

// A humanParser reads the output that Terraform writes for people.
type humanParser struct {
	log      *builder
	inBox    bool
	draft    *draft
	prefixes int // before the draft's headline
}

func (p *humanParser) read(line string) {
	inLine := func(cue string) bool { return strings.Contains(line, cue) }
	if p.draft == nil && !p.inBox && !slices.ContainsFunc(cues, inLine) {
		return
	}
	text, e, prefixes := unwrap(line[:min(len(line), maxText)])
	trimmed := strings.TrimSpace(text)
	switch {
	case e == top || e == bottom:
		p.flush()
		p.inBox = e == top
	case e == side && p.inBox && p.draft != nil:
		p.draft.add(text, e) // even if it says "Error:", as a provisioner's output may
	case debugLine.MatchString(trimmed):
	case p.begin(trimmed, e):
		p.prefixes = len(prefixes)
	case e == noEdge && (p.progress(trimmed) || afterword.MatchString(trimmed)):
		if !p.inBox { // lines from stdout may interrupt a box on stderr
			p.flush()
		}
	case p.draft != nil:
		// Prefixes that the headline did not have are part of the text: a wrapped line may begin with a time.
		p.draft.add(strings.Join(prefixes[min(p.prefixes, len(prefixes)):], "")+text, e)
	}
}

// begin reports whether the line starts a diagnostic.
func (p *humanParser) begin(line string, e edge) bool {
	var d Diagnostic
	if m := headline.FindStringSubmatch(line); m != nil && !afterword.MatchString(m[1]+": "+m[2]) {
		if p.draft != nil && p.draft.continuedBy(e) {
			return false
		}
		d = Diagnostic{Severity: Severity(strings.ToLower(m[1])), Summary: m[2]}
	} else if m := listedError.FindStringSubmatch(line); m != nil && e == noEdge && strings.Contains(m[1], "_") {
		if listHeading.MatchString(m[2]) {
			return true
		}
		d = Diagnostic{Severity: Error, Summary: m[2], Address: normalAddress(m[1])}
	} else if e == noEdge && strings.HasPrefix(line, "panic: ") {
		d = Diagnostic{Severity: Error, Summary: line}
	} else {
		return false
	}
	p.flush()
	p.inBox = p.inBox && e == side
	p.draft = &draft{Diagnostic: d, boxed: e == side}
	return true
}

// progress records a line that reports the run's progress, and reports whether the line was one.
func (p *humanParser) progress(line string) bool {
	m := progressLine.FindStringSubmatch(line)
	if m == nil && !outcomeLine.MatchString(line) {
		return false
	}
	p.log.recognised = true
	if m == nil {
		return true
	}
	if s, ok := steps[m[2]]; ok {
		var id string
		// The "Still" lines shorten the ID.
		if shown := shownID.FindStringSubmatch(m[3]); shown != nil && !strings.HasPrefix(m[2], "Still") {
			id = cmp.Or(shown[1], shown[2])
		}
		p.log.addProgress(normalAddress(m[1]), s.action, s.status, id)
	}
	return true
}

func (p *humanParser) flush() {
	if p.draft != nil {
		p.log.addDiagnostic(p.draft.diagnostic())
		p.draft = nil
	}
}

var (
	doubledQuotes = regexp.MustCompile(`\[""([^"]+)""\]`)
	dottedIndex   = regexp.MustCompile(`\.(\d+)$`)
)

// normalAddress undoes the quoting of a CSV export, and the a.b.0 of Terraform 0.11.
func normalAddress(address string) string {
	return dottedIndex.ReplaceAllString(doubledQuotes.ReplaceAllString(address, `["$1"]`), "[$1]")
}
