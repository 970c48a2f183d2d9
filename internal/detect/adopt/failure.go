package adopt

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tfrepair/internal/lists"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/tfdiags"
	"tfrepair/internal/terraform/tfplan"
)

// importErrors holds the errors that a plan's import blocks added to it.
type importErrors struct {
	named   map[addrs.Address]tfdiags.Diagnostics
	unnamed tfdiags.Diagnostics
	tried   []string // the IDs of the plan's candidates
}

// importTarget finds the address in an import's error, which has no field for it.
var importTarget = regexp.MustCompile(`existing object to (".*?[^\\]"), `)

func importErrorsOf(plan, without *tfplan.Plan, trials []*plannedCreate) importErrors {
	f, old := importErrors{named: map[addrs.Address]tfdiags.Diagnostics{}}, map[tfdiags.Diagnostic]bool{}
	f.tried = lists.Map(trials, func(s *plannedCreate) string { return s.trial.name() })
	for _, d := range without.Diagnostics {
		old[d] = true
	}
	for _, d := range plan.Diagnostics.Errors().Where(func(d tfdiags.Diagnostic) bool { return !old[d] }) {
		addr := d.Address
		if quoted := importTarget.FindStringSubmatch(d.Text()); quoted != nil {
			text, _ := strconv.Unquote(quoted[1])
			addr, _ = addrs.ParseAddress(text)
		}
		if addr.IsZero() {
			f.unnamed = append(f.unnamed, d)
		} else {
			f.named[addr] = append(f.named[addr], d)
		}
	}
	return f
}

// of returns why a candidate is not among the plan's imports, or nil if the provider found no such object. An
// error that may be about another candidate never counts as "no such object".
func (f importErrors) of(c *candidate) error {
	own := f.named[c.Address]
	if len(own) == 0 {
		own = f.unnamed.Where(func(d tfdiags.Diagnostic) bool { return f.quotes(d, c.name()) })
	}
	switch {
	case len(own) > 0 && len(own.Where(saysAbsent)) == len(own):
		return nil
	case len(own) > 0:
		return errors.New(own.String())
	case len(f.unnamed) > 0 && len(f.unnamed.Where(refusesImports)) == len(f.unnamed):
		return errNoImporter
	case len(f.unnamed) > 0:
		return errors.New(f.unnamed.String())
	}
	return errors.New("the plan omitted the import without an error")
}

// quotes reports whether an error has an ID, other than as a part of another candidate's longer ID.
func (f importErrors) quotes(d tfdiags.Diagnostic, id string) bool {
	text := d.Summary + "\n" + d.Detail
	return strings.Contains(text, id) && !slices.ContainsFunc(f.tried, func(other string) bool {
		return other != id && strings.Contains(other, id) && strings.Contains(text, other)
	})
}

func (s *plannedCreate) fail(err error) {
	s.attempts, s.trial = append(s.attempts, attempt{*s.trial, err}), nil
}

var (
	absence = regexp.MustCompile(
		`(?i)not ?found|no matching|couldn't find|does not exist|NoSuch|no( \w+){1,3} found|empty result`)
	denial = regexp.MustCompile(`(?i)denied|forbidden|unauthori[sz]ed|not authori[sz]ed|no such host|\b40[13]\b`)
)

// saysAbsent distinguishes "not found" from a failed read, which says nothing about the object.
func saysAbsent(d tfdiags.Diagnostic) bool {
	if d.Summary == "Cannot import non-existent remote object" {
		return true
	}
	return absence.MatchString(d.Text()) && !denial.MatchString(d.Text())
}
