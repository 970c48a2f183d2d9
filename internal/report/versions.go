package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"tfrepair/internal/lists"
	"tfrepair/internal/secret"
	"tfrepair/internal/words"
)

// Versions is the stored versions of one state, newest first.
type Versions struct {
	FormatVersion string `json:"format_version"`
	Dir           string `json:"dir"`
	Workspace     string `json:"workspace"`
	// Address is set if only the versions that changed this address are listed.
	Address  string         `json:"address,omitempty"`
	Stored   int            `json:"stored"`
	Read     int            `json:"read"`
	Versions []StateVersion `json:"versions"`
	Notes    []string       `json:"notes"`
}

// A StateVersion is one stored version of a state. Its changes are known only if Read is set.
type StateVersion struct {
	ID        string    `json:"id"`
	Time      time.Time `json:"time,omitzero"`
	Size      int64     `json:"size,omitempty"`
	Current   bool      `json:"current"`
	Deletion  bool      `json:"deletion"`
	Read      bool      `json:"read"`
	Serial    uint64    `json:"serial,omitempty"`
	Lineage   string    `json:"lineage,omitempty"`
	Who       string    `json:"who,omitempty"`
	Operation string    `json:"operation,omitempty"`
	Run       string    `json:"run,omitempty"`
	Commit    string    `json:"commit,omitempty"`
	Error     string    `json:"error,omitempty"`
	Changes   []Change  `json:"changes"`
}

// Write writes the versions as Text or JSON.
func (v Versions) Write(w io.Writer, format Format, style Style) error {
	if format == JSON {
		v.FormatVersion, v.Notes = FormatVersion, list(v.Notes)
		v.Versions = lists.Map(v.Versions, func(version StateVersion) StateVersion {
			version.Changes = lists.Map(version.Changes, Change.withLists)
			return version
		})
		return writeJSON(w, v)
	}
	p := &page{Style: style}
	read := lists.Where(v.Versions, func(version StateVersion) bool { return version.Read })
	for _, version := range read {
		p.gap()
		p.stateVersion(version, v.Address != "")
	}
	p.gap()
	if older := len(v.Versions) - len(read); older > 0 {
		p.prose("", "", "Not shown: "+words.Count(older, "older version")+
			". Give an address to search the older versions, or list them with --format json.")
	} else if len(read) == 0 && v.Stored > 0 {
		p.prose("", "", "None of the versions that tfrepair read changed "+secret.Clean(v.Address)+".")
	}
	for _, note := range v.Notes {
		p.prose(p.paint(yellow, "note")+": ", "  ", note)
	}
	return writeString(w, Defuse(p.String()))
}

var entrySigns = map[string]struct {
	sign string
	tint tint
}{"added": {"+", green}, "changed": {"~", yellow}, "removed": {"-", red}}

func (p *page) stateVersion(v StateVersion, inFull bool) {
	heading := p.paint(bold, cmp.Or(secret.Clean(v.ID), "(no state)"))
	if v.Current {
		heading += "  " + p.paint(green, "current")
	}
	p.verbatim("", heading)
	var facts []string
	if !v.Time.IsZero() {
		facts = append(facts, v.Time.UTC().Format("2006-01-02 15:04:05 MST"))
	}
	if v.Deletion {
		facts = append(facts, "no state is stored")
	} else if v.Lineage != "" {
		facts = append(facts, fmt.Sprintf("serial %d", v.Serial))
	}
	if v.Who != "" || v.Operation != "" {
		facts = append(facts, cmp.Or(v.Operation, "written")+" by "+cmp.Or(v.Who, "someone"))
	}
	if v.Run != "" {
		facts = append(facts, "in "+v.Run)
	}
	if v.Commit != "" {
		facts = append(facts, "commit "+v.Commit)
	}
	p.prose("  ", "  ", strings.Join(facts, ", "))
	if v.Error != "" {
		p.prose("  "+p.paint(red, "error")+": ", "    ", v.Error)
	}
	const most = 10
	for i, change := range v.Changes {
		if i == most && !inFull {
			p.verbatim("  ", fmt.Sprintf("and %d more", len(v.Changes)-most))
			break
		}
		mark := entrySigns[change.Action]
		line, names := p.paint(mark.tint, mark.sign)+" "+secret.Clean(change.Subject), []string{}
		for _, a := range change.Attributes {
			names = append(names, a.Name)
			if inFull {
				line += "\n    " + a.Name + ": " + a.Before + " → " + a.After
			}
		}
		if len(names) > 0 && !inFull {
			line += p.paint(faint, " ("+words.Few(names, 3)+")")
		}
		p.verbatim("  ", line)
	}
}
