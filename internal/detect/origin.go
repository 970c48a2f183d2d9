package detect

import (
	"fmt"
	"slices"
	"strings"

	"tfrepair/internal/attr"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/eval"
	"tfrepair/internal/terraform/tfplan"
)

// A Link is one value in the chain from an origin to the object that is destroyed. From and To
// are formatted and masked, and are "" if they are not known.
type Link struct {
	Address   string         `json:"address"`
	Attribute string         `json:"attribute,omitempty"`
	From      string         `json:"from,omitempty"`
	To        string         `json:"to,omitempty"`
	Location  addrs.Location `json:"location,omitzero"`

	sensitive bool
}

func (l Link) String() string {
	text := strings.Trim(l.Address+"."+l.Attribute, ".")
	switch {
	case l.From != "" && l.To != "":
		text += ": " + l.From + " -> " + l.To
	case l.To != "":
		text += " = " + l.To
	}
	if !l.Location.IsZero() {
		text += " (" + l.Location.String() + ")"
	}
	return text
}

// maxValue keeps a script or a policy from filling the report.
const maxValue = 120

func linkOf(address, attribute string, from, to attr.Value, at addrs.Location) Link {
	link := Link{address, attribute, from.String(), to.String(), at, from.IsSensitive() || to.IsSensitive()}
	if from.IsUnknown() {
		link.From = ""
	}
	// A value is never truncated, because the masker could not recognise half of a secret.
	for _, text := range []*string{&link.From, &link.To} {
		if len(*text) > maxValue {
			*text = fmt.Sprintf("(%d characters)", len(*text))
		}
	}
	return link
}

// An OriginKind is a kind of reason for a delete or a replacement.
type OriginKind uint8

const (
	// OriginUnknown means that the plan gives no reason, or that the configuration is not available.
	OriginUnknown OriginKind = iota
	// OriginValue is a value in the configuration, a variable or a default. Source says which.
	OriginValue
	// OriginRemoved is a block that was removed from the configuration.
	OriginRemoved
	// OriginRequest is -replace or -destroy.
	OriginRequest
	// OriginTaint is the taint of Address.
	OriginTaint
	// OriginOutside is drift, or a data source that returns a different result.
	OriginOutside
	// OriginDeferred is a data source that waits for the Pending changes.
	OriginDeferred
	// OriginNew is an object that the plan creates.
	OriginNew
)

// An Origin is the first cause of a delete or a replacement.
type Origin struct {
	Kind OriginKind
	// Key is equal for equal origins, and contains no attribute value.
	Key string
	// Says is a clause of evidence about the origin itself.
	Says  string
	Chain []Link
	// Indirect is set if the chain passes through another object that is replaced or created again.
	Indirect bool
	// alongside has the keys of that replacement's other origins.
	alongside []string

	Source  eval.Source
	Address addrs.Address
	Pending []*tfplan.Change

	downloaded bool // the origin is in a downloaded module
}

// foreign reports whether someone other than the user has removed a key or a block.
func (o Origin) foreign() bool {
	return o.Kind == OriginOutside || o.Kind == OriginRemoved && o.downloaded
}

// then extends the chain. If any link is sensitive, it masks the values of all the links.
func (o Origin) then(links ...Link) Origin {
	o.Chain = slices.Concat(o.Chain, links)
	if slices.ContainsFunc(o.Chain, func(l Link) bool { return l.sensitive }) {
		for i := range o.Chain {
			for _, text := range []*string{&o.Chain[i].From, &o.Chain[i].To} {
				if *text != "" && *text != attr.Unknown().String() {
					*text = attr.String("").AsSensitive().String()
				}
			}
		}
	}
	return o
}

// A Destruction is a planned delete or replacement, with its reasons.
type Destruction struct {
	*tfplan.Change
	// Forcing lists the attributes that cannot be changed in place.
	Forcing []attr.Path
	// Origins is never empty. If Forcing is set, there is one origin for each of its paths.
	Origins []Origin
	// Asked is set if the user asked for exactly this object to be destroyed.
	Asked bool
}

// Group is equal for the destructions that have the same origins.
func (d Destruction) Group() string {
	return strings.Join(d.keys(), ", ")
}

func (d Destruction) keys() []string {
	var keys []string
	for _, origin := range d.Origins {
		keys = append(append(keys, origin.Key), origin.alongside...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Destruction says why the plan deletes or replaces an object.
func (p *Pass) Destruction(change *tfplan.Change) Destruction {
	type key struct{}
	t := Memo(p, key{}, func() *originTracer {
		return &originTracer{Pass: p, destructions: map[*tfplan.Change]Destruction{}, origins: map[string]Origin{}}
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.destruction(change)
}

// AddCause sets Cause and Group in a finding about an object that the plan destroys.
func (p *Pass) AddCause(f *Finding) {
	if change := p.Plan.Change(f.Address); f.Group == "" && change != nil && change.Action.Destroys() {
		d := p.Destruction(change)
		f.Cause, f.Group = d.Origins[0].Chain, d.Group()
	}
}
