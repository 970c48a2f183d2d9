package repair

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"tfrepair/internal/config"
	"tfrepair/internal/detect"
	"tfrepair/internal/terraform/hcledit"
	"tfrepair/internal/wildcard"
)

// sift applies --only, --ignore and the project's ignore rules. The cause of a
// failed plan can be kept from being fixed, but not from being reported.
func (s *Session) sift(f *Finding, pass *detect.Pass) {
	wanted := len(s.opts.Only) == 0 || slices.ContainsFunc(s.opts.Only, f.matches)
	var attributes []string
	for _, attribute := range f.Attributes {
		attributes = append(attributes, attribute.Name)
	}
	reason, ignored := s.opts.Detect.Project.Ignored(f.Rule, f.ignoreKey(), attributes, pass.Now)
	if slices.ContainsFunc(s.opts.Ignore, f.matches) {
		reason, ignored = "--ignore", true
	}
	f.Excluded = !wanted || ignored
	if wanted && ignored && !failsPlan(f.Finding, pass.Plan) {
		f.Status, f.Reason = StatusIgnored, s.masker.Mask(reason)
	}
}

func (f *Finding) matches(pattern string) bool {
	return wildcard.Match(pattern, f.ID()) || wildcard.Match(pattern, f.Rule) ||
		!f.Address.IsZero() && wildcard.Match(pattern, f.Address.String())
}

// ignoreKey is what an ignore rule's address is matched against.
func (f *Finding) ignoreKey() string { return cmp.Or(f.Address.String(), f.Subject) }

// Ignore adds an ignore rule for a finding to the project's .tfrepair.hcl, making
// one in the root module if there is none. It returns the file that it wrote.
func (s *Session) Ignore(id, reason string) (*Diagnosis, string, error) {
	f := s.finding(id)
	switch {
	case f == nil:
		return nil, "", fmt.Errorf("there is no finding %s", id)
	case failsPlan(f.Finding, s.pass.Plan):
		return nil, "", errors.New("the cause of a failed plan cannot be ignored")
	}
	path := cmp.Or(s.opts.Detect.Project.Path, filepath.Join(s.root.Dir, config.Name))
	if err := s.pass.Editable(path); err != nil {
		return nil, "", err
	}
	source, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	block := hcledit.Ignore{Rule: f.Rule, Address: f.ignoreKey(), Reason: reason}
	for _, attribute := range f.Attributes {
		if f.origin.IgnoredByAttribute {
			block.Attributes = append(block.Attributes, attribute.Name)
		}
	}
	source, err = (hcledit.Append{Blocks: []hcledit.Block{block}}).Apply(source)
	if err != nil {
		return nil, "", err
	}
	project, err := config.Parse(path, source, RuleIDs())
	if err != nil {
		return nil, "", err
	}
	if err := os.WriteFile(path, source, 0o644); err != nil {
		return nil, "", err
	}
	s.opts.Detect.Project = project
	for i := range s.findings {
		s.sift(&s.findings[i], s.pass)
	}
	delete(s.outcomes, id)
	return s.diagnosis(), path, nil
}

func (s *Session) finding(id string) *Finding { return (&Diagnosis{Findings: s.findings}).Finding(id) }
