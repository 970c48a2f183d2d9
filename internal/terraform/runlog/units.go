package runlog

import (
	"maps"
	"path"
	"slices"
	"strings"

	"tfrepair/internal/words"
)

// A Unit selects the part of a log that belongs to one Terragrunt unit. The zero Unit selects the whole log.
type Unit struct {
	// Dir is absolute. Terragrunt names a unit by its path relative to the directory of the run, which is a suffix of
	// Dir.
	Dir string
	// InRepository is Dir relative to the repository's top directory. This path is the same on the machine that wrote
	// the log.
	InRepository string
}

// The stream names that are not a suffix of a unit's directory.
const (
	unnamed  = "." // Terragrunt does not name the unit in which it was run
	absolute = "/"
)

const maxUnits = 10_000

// A stream is the lines that are labelled with one unit name. Each stream has a separate parser, because another unit's
// lines may appear in the middle of an error.
type stream struct{ humanParser }

// read does nothing on a nil stream, which represents every unit that is not wanted.
func (s *stream) read(line string) {
	switch {
	case s == nil:
	case s.log.readEvent(line):
		s.flush()
	default:
		s.humanParser.read(line)
	}
}

// A sorter passes each line of a log to the stream of its unit.
type sorter struct {
	want    Unit
	streams map[string]*stream // the streams that may belong to the wanted unit
	units   map[string]bool    // every unit that ran, except those outside the directory of the run
	json    bool               // the log is in Terragrunt's JSON
	failed  string             // the unit whose errors are being repeated, or ""
}

func newSorter(want Unit) *sorter {
	want.Dir, want.InRepository = slashed(want.Dir), slashed(want.InRepository)
	s := &sorter{want: want, streams: map[string]*stream{}, units: map[string]bool{}}
	s.stream(unnamed)
	return s
}

func slashed(dir string) string { return path.Clean(strings.ReplaceAll(dir, `\`, "/")) }

func isAbsolute(dir string) bool { return strings.HasPrefix(dir, "/") || strings.Contains(dir, ":/") }

func (s *sorter) read(line string) {
	if e, ok := entryIn(line); ok && (s.json || e.isTerragrunts()) {
		s.json = true
		s.begin(e)
		if own := s.stream(e.Unit); own != nil && !e.isEngineOutput() {
			own.flush()
		}
		for _, line := range e.lines() {
			s.route(line, e.Unit)
		}
		return
	}
	e, ok := prefixOf(line)
	if ok {
		s.begin(e)
	}
	s.route(line, e.Unit)
}

func (s *sorter) begin(e entry) {
	s.failed = ""
	if e.Unit != "" || e.isEngineOutput() {
		s.note(e.Unit)
	}
}

func (s *sorter) route(line, unit string) {
	if m := match(listing, listingCue, line); m != nil {
		s.note(m[1])
	}
	if m := match(failureStart, failureCue, line); m != nil {
		dir, _, cached := strings.Cut(m[1], ".terragrunt-cache")
		s.failed = slashed(dir)
		if cached { // otherwise download_dir is set, and dir may not be a unit's directory
			s.note(dir)
		}
	}
	if s.failed == "" {
		s.stream(unit).read(line)
		return
	}
	s.stream(s.failed).read(line)
	if match(failureEnd, "exit status ", line) != nil {
		s.failed = ""
	}
}

// note records that a unit ran.
func (s *sorter) note(unit string) {
	unit = slashed(unit)
	s.stream(unit)
	if !isAbsolute(unit) && !strings.HasPrefix(unit, "../") && len(s.units) < maxUnits && !s.units[unit] {
		s.units[keep(unit, maxName)] = true
	}
}

// stream returns nil for a name that cannot be the wanted unit's.
func (s *sorter) stream(name string) *stream {
	if name == "" || s.want.Dir == "." {
		name = unnamed
	}
	switch name = slashed(name); {
	case name == unnamed:
	case name == s.want.Dir, isAbsolute(name) && strings.HasSuffix(name, "/"+s.want.InRepository):
		name = absolute
	case isAbsolute(name), !strings.HasSuffix(s.want.Dir, "/"+name):
		return nil
	}
	if s.streams[name] == nil {
		s.streams[strings.Clone(name)] = &stream{humanParser{log: newBuilder()}}
	}
	return s.streams[name]
}

// finish joins the streams that belong to the wanted unit.
func (s *sorter) finish() *builder {
	own := unnamed
	for name, stream := range s.streams {
		stream.flush()
		// If both "app" and "prod/app" match, the longer name is the wanted unit.
		if name != unnamed && name != absolute && (own == unnamed || len(name) > len(own)) {
			own = name
		}
	}
	log, rest := s.streams[own].log, s.streams[unnamed].log
	others := slices.DeleteFunc(slices.Sorted(maps.Keys(s.units)), func(unit string) bool { return unit == own })
	switch {
	case s.want.Dir == ".", own == unnamed && (len(others) == 0 || s.units[unnamed]):
	case own == unnamed:
		log = newBuilder()
		log.recognised = true
		log.omit("the log is the output of other Terragrunt units: " + words.Few(others, 3))
	case len(others) == 0:
		log.join(rest)
	case !s.units[unnamed] && len(rest.diagnostics)+len(rest.operations) > 0:
		log.recognised = true
		log.omit("lines that do not say which Terragrunt unit they are from")
	}
	if named := s.streams[absolute]; named != nil {
		log.join(named.log)
	}
	return log
}
