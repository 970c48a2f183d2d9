package adopt

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"tfrepair/internal/terraform"
)

// caused reports whether an error names the candidate. Those of an import have no
// address, but most quote it.
func (c *candidate) caused(d terraform.Diagnostic) bool {
	return d.Address == c.Address || strings.Contains(d.Detail, `"`+c.Address.String()+`"`) || strings.Contains(d.Detail, strconv.Quote(c.Address.String()))
}

// failure returns why the candidate is not among a plan's imports, or nil if the
// provider found no such object. An error that may be another's never says so.
func (c *candidate) failure(own, all terraform.Diagnostics) error {
	unnamed := all.Where(func(d terraform.Diagnostic) bool { return d.Summary != nonExistent })
	if len(own) == 0 {
		own = unnamed.Mentioning(c.name())
	}
	switch {
	case len(own) > 0 && len(own.Where(saysAbsent)) == len(own):
		return nil
	case len(own) > 0:
		return errors.New(own.String())
	case len(unnamed) > 0:
		return errors.New(unnamed.String())
	}
	return errors.New("the plan left it out, and gave no reason")
}

func (s *suspect) fail(err error) {
	s.attempts, s.trial = append(s.attempts, attempt{*s.trial, err}), nil
}

const nonExistent = "Cannot import non-existent remote object"

var (
	absence = regexp.MustCompile(`(?i)not ?found|no matching|couldn't find|does not exist|NoSuch|no \w+ found|empty result`)
	denial  = regexp.MustCompile(`(?i)denied|forbidden|unauthori[sz]ed|not authori[sz]ed|no such host|\b40[13]\b`)
)

// saysAbsent tells "not found" from a read that failed, which is no answer at all.
func saysAbsent(d terraform.Diagnostic) bool {
	return d.Summary == nonExistent || absence.MatchString(d.Text()) && !denial.MatchString(d.Text())
}
