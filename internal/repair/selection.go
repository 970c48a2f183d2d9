package repair

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/disk"
	"tfrepair/internal/terraform/addrs"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/wildcard"
)

// applySelection applies --only, --ignore and the project's ignore blocks to a finding. If the finding causes the
// plan to fail, they can prevent its fix, but the finding is still reported.
func (s *Session) applySelection(f *Finding, pass *detect.Pass) {
	wanted := s.wants(f.Finding, pass)
	reason, ignored := s.ignores(f.Finding, pass)
	f.Excluded = !wanted || ignored
	if wanted && ignored && !failsPlan(f.Finding, pass.Plan) {
		f.Status, f.Reason = StatusIgnored, s.masker.Mask(reason)
	}
}

// hides reports whether --only, --ignore or an ignore block prevents a finding from counting as a problem.
func (s *Session) hides(f detect.Finding, pass *detect.Pass) bool {
	_, ignored := s.ignores(f, pass)
	return (ignored || !s.wants(f, pass)) && !failsPlan(f, pass.Plan)
}

func (s *Session) wants(f detect.Finding, pass *detect.Pass) bool {
	return len(s.opts.Only) == 0 || s.matchesAny(s.opts.Only, f, pass)
}

func (s *Session) ignores(f detect.Finding, pass *detect.Pass) (reason string, ignored bool) {
	if s.matchesAny(s.opts.Ignore, f, pass) {
		return "--ignore", true
	}
	project := s.opts.Detect.Project.WithExact(func(pattern string) bool { return s.isExact(pattern, pass) })
	return project.Ignored(f.Rule, ignoreKey(f), attributeNames(f), pass.Now)
}

func (s *Session) matchesAny(patterns []string, f detect.Finding, pass *detect.Pass) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return slices.ContainsFunc(namesOf(f), func(name string) bool {
			return name == pattern || wildcard.Match(pattern, name) && !s.isExact(pattern, pass)
		})
	})
}

// namesOf lists the names by which a pattern can select a finding.
func namesOf(f detect.Finding) []string {
	names := []string{f.ID(), f.Rule}
	if !f.Address.IsZero() {
		names = append(names, f.Address.String())
	}
	if f.Scope != "" {
		names = append(names, f.Scope)
	}
	return names
}

// isExact reports whether a pattern has no wildcard. A star that is part of an object's key, as in
// dns["*.example.com"], is not a wildcard. isExact looks for that object in the state and the plan, not in the
// findings, and remembers the answer: a pattern must not become a wildcard after its finding is fixed.
func (s *Session) isExact(pattern string, pass *detect.Pass) bool {
	if !wildcard.Has(pattern) || slices.Contains(s.exactPatterns, pattern) {
		return true
	}
	addr, err := addrs.ParseAddress(pattern)
	if rule, subject, _ := strings.Cut(pattern, ":"); err != nil && !wildcard.Has(rule) {
		addr, err = addrs.ParseAddress(subject)
	}
	if err != nil || pass.State.Object(addr) == nil && pass.Plan.Change(addr) == nil {
		return false
	}
	s.exactPatterns = append(s.exactPatterns, pattern)
	return true
}

// ignoreKey returns the text that the address of an ignore block is matched against.
func ignoreKey(f detect.Finding) string { return cmp.Or(f.Address.String(), f.Subject) }

// Ignore adds an ignore block for a finding to the project's .tfrepair.hcl. If there is no such file, it creates
// one in the root module. It returns the path of the file that it wrote.
func (s *Session) Ignore(id, reason string) (*Diagnosis, string, error) {
	f := s.finding(id)
	switch {
	case f == nil:
		return nil, "", fmt.Errorf("there is no finding %s", id)
	case failsPlan(f.Finding, s.pass.Plan):
		return nil, "", errors.New("the cause of a failed plan cannot be ignored")
	}
	path := cmp.Or(s.opts.Detect.Project.Path, filepath.Join(cmp.Or(s.root.TerragruntUnit, s.root.Dir), config.Name))
	if err := s.pass.Editable(path); err != nil {
		return nil, "", err
	}
	source, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	block := hcledit.Ignore{Rule: f.Rule, Address: ignoreKey(f.Finding), Reason: reason}
	if f.origin.IgnoredByAttribute {
		block.Attributes = attributeNames(f.Finding)
	}
	source, err = (hcledit.Append{Blocks: []hcledit.Block{block}}).Apply(source)
	if err != nil {
		return nil, "", err
	}
	project, err := config.Parse(path, source, RuleIDs())
	if err != nil {
		return nil, "", err
	}
	if err := disk.Replace(path, source, 0o644); err != nil {
		return nil, "", err
	}
	s.opts.Detect.Project = project
	s.conclude(s.pass, s.found)
	delete(s.outcomes, id)
	return s.diagnosis(), path, nil
}

func (s *Session) finding(id string) *Finding { return (&Diagnosis{Findings: s.findings}).Finding(id) }
