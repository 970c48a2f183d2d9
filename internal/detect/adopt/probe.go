package adopt

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"tfrepair/internal/attr"
	"tfrepair/internal/detect"
	"tfrepair/internal/detect/adopt/stateonly"
	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
)

// A probe reads unknown values back from existing objects. It evaluates the configuration with a marker in
// place of each unknown value. An argument such as "logs-${random_pet.x.id}" then becomes a template, and the
// value is the part of the object's attribute that lies where the marker is.
type probe struct {
	context   eval.Context
	evaluator *eval.Evaluator
	markers   []marker
	patterns  map[string]textPattern // by template
}

// A marker is the text that replaces one unknown attribute.
type marker struct {
	output
	form stateonly.Form
	text string
}

// markerStart finds the start of a marker, and its index.
var markerStart = regexp.MustCompile(`tfrepair(\d+)marker`)

// newProbe evaluates with the values of the latest plan, so with all that has been imported or recovered.
func (x *search) newProbe() *probe {
	p := &probe{context: x.Context, patterns: map[string]textPattern{}}
	p.context.Plan, p.context.Assumed = x.latest, map[addrs.Address]attr.Value{}
	p.context.Approximate = true // a plan confirms every value that is read
	return p
}

// mark puts a marker in place of an attribute. All markers must be set before the first template is made.
func (p *probe) mark(at output, form stateonly.Form) {
	object, marked := p.context.Assumed[at.from]
	if !marked {
		object = p.context.Plan.Change(at.from).After()
	}
	// The sample makes a function that would change the real value change the marker too.
	m := marker{at, form, fmt.Sprintf("tfrepair%dmarker%send", len(p.markers), form.Sample)}
	p.markers = append(p.markers, m)
	p.context.Assumed[at.from] = object.With(at.attribute, attr.String(m.text+form.Suffix))
}

// template returns the arguments of a create, with markers. It omits the arguments in ignore_changes,
// because their live values need not come from the configuration.
func (p *probe) template(s *plannedCreate) attr.Value {
	return only(p.settings(s.addr), func(name string) bool { return !s.ignored.Covers(attr.Path{name}) })
}

func (p *probe) settings(addr addrs.Address) attr.Value {
	if p.evaluator == nil {
		p.evaluator = eval.New(p.context)
	}
	return p.evaluator.Configured(addr).Settings
}

// only returns the attributes of an object that keep accepts.
func only(object attr.Value, keep func(name string) bool) attr.Value {
	fields := map[string]attr.Value{}
	for _, name := range lists.Where(object.Keys(), keep) {
		fields[name] = object.Get(name)
	}
	return attr.Object(fields)
}

// A reading is the value that one attribute of an object has in place of a marker.
type reading struct {
	marker
	value string
	// path is the attribute, and context is the fixed text around the markers in it.
	path    attr.Path
	context string
}

// read compares a template with an object, and returns what the object has in place of the markers.
func (p *probe) read(template, live attr.Value, path attr.Path) (readings []reading) {
	for _, name := range template.Keys() {
		readings = append(readings, p.read(template.Get(name), live.Get(name), append(slices.Clip(path), name))...)
	}
	for _, item := range template.Items() {
		// The items of a set have no order, so an item is identified by its other values.
		matching := live.Items()
		if template.Len() > 1 || live.Len() > 1 {
			fixed := withoutMarkers(item)
			matching = lists.Where(matching, func(v attr.Value) bool { return detect.Describes(fixed, v) })
		}
		if len(matching) == 1 {
			readings = append(readings, p.read(item, matching[0], path)...)
		}
	}
	if template.Text() == "" || live.Text() == "" {
		return readings
	}
	if document, err := attr.Parse([]byte(template.Text())); err == nil && document.Len() > 0 {
		return p.read(document, parseDocument(live.Text()), path)
	}
	if decoded := fromBase64(template); hasMarker(decoded) {
		return p.read(decoded, fromBase64(live), path)
	}
	return p.patternOf(template.Text()).read(live.Text(), path)
}

// parseDocument reads JSON or YAML, because the probe's yamlencode gives JSON. It returns null for other text.
func parseDocument(text string) attr.Value {
	if document, err := attr.Parse([]byte(text)); err == nil {
		return document
	}
	converted, _ := yaml.YAMLToJSON([]byte(text))
	document, _ := attr.Parse(converted)
	return document
}

// fromBase64 returns an empty string if the value is not base64.
func fromBase64(encoded attr.Value) attr.Value {
	decoded, err := base64.StdEncoding.DecodeString(encoded.Text())
	if err != nil {
		return attr.String("")
	}
	return attr.String(string(decoded))
}

// withoutMarkers makes each value unknown that has a marker in it or in its key.
func withoutMarkers(template attr.Value) attr.Value {
	if markerStart.MatchString(template.Text()) || hasMarker(fromBase64(template)) {
		return attr.Unknown()
	}
	if template.Kind() == attr.KindList {
		return attr.List(lists.Map(template.Items(), withoutMarkers)...)
	}
	for _, name := range template.Keys() {
		value := withoutMarkers(template.Get(name))
		if markerStart.MatchString(name) {
			value = attr.Unknown()
		}
		template = template.With(name, value)
	}
	return template
}

func hasMarker(template attr.Value) bool { return markerStart.Match(template.Reveal()) }

// A textPattern matches the texts that a template can give. It has one group for each marker.
type textPattern struct {
	// greedy and lazy prefer the longest and the shortest value for each marker. They are nil if the template
	// has no marker, or a function has changed one.
	greedy, lazy *regexp.Regexp
	markers      []marker
	fixed        string
}

func (p *probe) patternOf(template string) textPattern {
	if _, made := p.patterns[template]; !made {
		p.patterns[template] = p.compile(template)
	}
	return p.patterns[template]
}

func (p *probe) compile(rest string) (pattern textPattern) {
	parts := []string{"^"}
	for markerStart.MatchString(rest) {
		m, ok := p.markerAt(markerStart.FindStringSubmatch(rest)[1])
		before, after, intact := strings.Cut(rest, m.text)
		if !ok || !intact {
			return textPattern{}
		}
		parts = append(parts, regexp.QuoteMeta(before), "(", m.form.Pattern, ")")
		pattern.markers, pattern.fixed, rest = append(pattern.markers, m), pattern.fixed+before+m.form.Prefix, after
	}
	if len(pattern.markers) > 0 {
		pattern.fixed += rest
		expression := strings.Join(parts, "") + regexp.QuoteMeta(rest) + "$"
		// The error is for a value of more than 1,000 characters, which is then not read.
		pattern.greedy, _ = regexp.Compile(expression)
		pattern.lazy, _ = regexp.Compile("(?U)" + expression)
	}
	return pattern
}

// read returns nothing if the text can be divided among the markers in several ways.
func (t textPattern) read(text string, path attr.Path) (readings []reading) {
	if t.greedy == nil {
		return nil
	}
	groups := t.greedy.FindStringSubmatch(text)
	if groups != nil && slices.Equal(groups, t.lazy.FindStringSubmatch(text)) {
		for i, m := range t.markers {
			readings = append(readings, reading{m, groups[i+1] + m.form.Suffix, path, t.fixed})
		}
	}
	return readings
}

func (p *probe) isMarked(addr addrs.Address) bool {
	_, marked := p.context.Assumed[addr]
	return marked
}

// marks reports whether a template has a marker of the resource, in a value from which it can be read. A function
// such as substr may have cut the marker.
func (p *probe) marks(template attr.Value, source addrs.Address) bool {
	return slices.ContainsFunc(template.Strings(), func(text string) bool {
		return slices.ContainsFunc(p.patternOf(text).markers, func(m marker) bool { return m.from == source })
	})
}

func (p *probe) markerAt(index string) (marker, bool) {
	i, err := strconv.Atoi(index)
	if err != nil || i >= len(p.markers) {
		return marker{}, false
	}
	return p.markers[i], true
}
